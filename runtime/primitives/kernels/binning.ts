import { bitcastToF32, i32, type f32, type u32, type vec3u } from '../../lang/index.js';

export const BINNINGS = { shift: 0, integer: 1, float: 2 } as const;

/** How a word of the input finds its bin. The host works all of it out. */
export interface Binning {
  kind: i32;
  /** The lowest value that is counted, and how far above it the highest lies. Floats go by their ordinals. */
  lowest: i32;
  reach: u32;
  /** `shift`: the bins start at `lowest`, and their width is 2 to this power. */
  shift: i32;
  /** `integer`: the bin is `slope * (x - lowest) + offset`. Each has a whole part in x, and 64 bits of fraction in y and z. */
  slope: vec3u;
  offset: vec3u;
  /** `float`: the bins start at `min`. */
  min: f32;
  range: f32;
  binsPerUnit: f32;
}

export const NO_BIN = -1;

/** Numbers the floats in order, with 0 for both zeros. Unlike a float comparison, it cannot flush tiny values. */
export function ordinalOf(word: u32): i32 {
  return (word | 0) < 0 ? -(word & 0x7fffffff) : word | 0;
}

/** The upper word of `a * b + c + d`. */
function upperWord(a: u32, b: u32, c: u32, d: u32): u32 {
  const low = (x: u32): u32 => (x & 0xffff) >>> 0;
  const first = low(a) * low(b) + low(c) + low(d);
  const second = (a >>> 16) * low(b) + (first >>> 16) + (c >>> 16);
  const third = low(a) * (b >>> 16) + low(second) + (d >>> 16);
  return (a >>> 16) * (b >>> 16) + (second >>> 16) + (third >>> 16);
}

function binOfFloat(x: f32, binning: Binning, bins: i32): i32 {
  const above = x - binning.min;
  // The quotient can round across an edge, as 41 * (1 / 41) does; the products around it settle which side x is on.
  const guess = Math.floor(above * binning.binsPerUnit);
  const scaled = above * bins;
  const step = scaled < guess * binning.range ? -1 : scaled >= (guess + 1) * binning.range ? 1 : 0;
  return Math.min(Math.max((i32(guess) + step) | 0, 0), bins - 1);
}

function binOfInteger(above: u32, { slope, offset }: Binning): i32 {
  return (above * slope.x + offset.x + upperWord(above, slope.y, offset.y, upperWord(above, slope.z, offset.z, 0))) | 0;
}

/** `kind` is `binning.kind`, which a caller may know at build time. */
export function binOf(word: u32, kind: i32, binning: Binning, bins: i32): i32 {
  const ordinal = kind === BINNINGS.float ? ordinalOf(word) : word | 0;
  const above = (ordinal - binning.lowest) >>> 0;
  let bin = (above >>> binning.shift) | 0;
  if (kind === BINNINGS.float) bin = binOfFloat(bitcastToF32(word), binning, bins);
  if (kind === BINNINGS.integer) bin = binOfInteger(above, binning);
  return above > binning.reach ? NO_BIN : bin;
}
