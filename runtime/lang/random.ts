// A permuted congruential generator (PCG, RXS-M-XS on 32 bits). Integer steps only, so every target gives the same bits.
import type { f32, i32, u32 } from './scalars.js';

/** A stream of random numbers. Drawing from it changes it; it may be kept in a buffer between runs. */
export interface Random {
  state: u32;
  increment: u32;
}

const MULTIPLIER = 747796405;

function permute(state: u32): u32 {
  const word = Math.imul((state >>> ((state >>> 28) + 4)) ^ state, 277803737);
  return ((word >>> 22) ^ word) >>> 0;
}

/** Scrambles 32 bits. No two inputs give the same output. */
export function hashU32(x: u32): u32 {
  return permute((Math.imul(x, MULTIPLIER) + 0x2c564b05) >>> 0);
}

/** Starts a stream. Give each thread its own `stream` number, such as its id. */
export function createRandom(seed: u32, stream: u32 = 0): Random {
  const key = hashU32(stream);
  return { state: hashU32((hashU32(seed) + Math.imul(key, MULTIPLIER)) >>> 0), increment: (key | 1) >>> 0 };
}

/** The next 32 random bits. */
export function randomU32(random: Random): u32 {
  random.state = (Math.imul(random.state, MULTIPLIER) + (random.increment | 0)) >>> 0;
  return permute(random.state);
}

/** The next float from 0 up to, but not including, 1: a multiple of 2⁻²⁴. */
export function randomFloat(random: Random): f32 {
  return (randomU32(random) >>> 8) * 2 ** -24;
}

/** The next integer from 0 up to, but not including, a positive `count`. */
export function randomInt(random: Random, count: i32): i32 {
  return (randomU32(random) % (count >>> 0)) | 0;
}
