// Comparisons of doubles, and tests of their kind.
import { vec2u } from '../vectors.js';
import { INFINITE, NOT_A_NUMBER, ONE, signOf, sizeOf } from './double-parts.js';
import { and64, equal64, lessI64, signMask64, xor64 } from './integers.js';

export function isNaNF64(a: vec2u): boolean {
  return sizeOf(a) > INFINITE;
}

export function isFiniteF64(a: vec2u): boolean {
  return (a.y & INFINITE) !== INFINITE;
}

export function isTruthyF64(a: vec2u): boolean {
  return sizeOf(a) !== 0 && !isNaNF64(a);
}

const areOrdered = (a: vec2u, b: vec2u): boolean => Math.max(sizeOf(a), sizeOf(b)) <= INFINITE;
const areZeros = (a: vec2u, b: vec2u): boolean => (sizeOf(a) | sizeOf(b)) === 0;

/** Like `<`, but −0 comes before 0. Doubles are ordered as their bits are, unless both are negative. */
function comesBefore(a: vec2u, b: vec2u): boolean {
  const flip = signMask64(and64(a, b));
  return lessI64(xor64(a, flip), xor64(b, flip));
}

export function equalF64(a: vec2u, b: vec2u): boolean {
  return areOrdered(a, b) && (equal64(a, b) || areZeros(a, b));
}

export function lessF64(a: vec2u, b: vec2u): boolean {
  return areOrdered(a, b) && comesBefore(a, b) && !areZeros(a, b);
}

export function lessEqualF64(a: vec2u, b: vec2u): boolean {
  return areOrdered(a, b) && (!comesBefore(b, a) || areZeros(a, b));
}

export function minF64(a: vec2u, b: vec2u): vec2u {
  return areOrdered(a, b) ? (comesBefore(a, b) ? a : b) : vec2u(0, NOT_A_NUMBER);
}

export function maxF64(a: vec2u, b: vec2u): vec2u {
  return areOrdered(a, b) ? (comesBefore(a, b) ? b : a) : vec2u(0, NOT_A_NUMBER);
}

export function signF64(a: vec2u): vec2u {
  return isTruthyF64(a) ? vec2u(0, signOf(a) | ONE) : a;
}
