import {
  array,
  copy,
  globalId,
  i16,
  i8,
  kernel,
  localIndex,
  shared,
  storageBarrier,
  struct,
  u16,
  u8,
  workgroupBarrier,
  workgroupId,
  workgroupUniformLoad,
} from 'typekernel';
import type { Atomic, Columns, Const, f16, f32, f64, FixedArray, i32, vec3f, vec3h } from 'typekernel';

export const mapBytes = kernel((from: readonly u8[], to: u8[]) => {
  to[globalId.x] = from[globalId.x] * 3 + 1;
});

export const everyWidth = kernel((a: readonly i8[], b: u16[], c: i16[], d: i8[], count: i32) => {
  const i = globalId.x;
  if (i >= count) return;
  c[i] = a[i] * 300 - b[i];
  b[i] += 40000;
  if (b[i] > 30000) d[i] = a[i + 1] + a[i - 1];
});

export const saturates = kernel((x: readonly f32[], out: i32[]) => {
  const i = globalId.x;
  out[4 * i] = u8(x[i]);
  out[4 * i + 1] = i8(x[i]);
  out[4 * i + 2] = u16(x[i]);
  out[4 * i + 3] = i16(x[i]);
});

export const reverses = kernel((from: readonly i16[], bytes: u8[], shorts: i16[]) => {
  const at = from.length - 1 - globalId.x;
  bytes[at] = from[globalId.x];
  shorts[at] = from[globalId.x] + bytes[at];
});

/** Threads that store the same byte leave that byte. */
export const marks = kernel((seen: u8[]) => {
  seen[(globalId.x * globalId.x) % 11] = 7;
});

export const shades = kernel((grey: readonly u8[], out: u8[], width: i32, height: i32) => {
  const { x, y } = globalId;
  if (x >= width || y >= height) return;
  out[y * width + x] = grey[y * width + x] + y;
});

/** Neighbouring rows share words, or even overlap, but no two threads share a byte. */
export const interleavesRows = kernel((out: u8[], pitch: i32, base: i32) => {
  const { x, y } = globalId;
  if (x % 3 === 0) out[base + y * pitch - x] += 10 * y + x;
});

export const turns = kernel((from: readonly u8[], bytes: u8[], shorts: i16[], width: i32, height: i32) => {
  const { x, y } = globalId;
  if (x >= width || y >= height) return;
  bytes[x * height + y] = from[y * width + x];
  shorts[x * height + height - 1 - y] = -from[y * width + x];
});

export const spreads = kernel((grey: readonly u8[], rgb: u8[], pairs: u8[]) => {
  const i = globalId.x;
  for (let c = 0; c < 3; c++) rgb[3 * i + c] = grey[i] + c;
  pairs[2 * i + 1] = ~grey[i];
});

export const sumsRows = kernel((cells: readonly i8[], sums: i16[], width: i32) => {
  let sum = 0;
  for (let k = 0; k < width; k++) sum += cells[globalId.x * width + k] * cells[k];
  sums[globalId.x] = sum;
});

export const smooths = kernel((from: readonly i8[], shorts: readonly u16[], out: i32[]) => {
  const i = globalId.x;
  let sum = 0;
  for (let k = -2; k <= 3; k++) sum += from[i + k] * (k + 5);
  out[i] =
    sum + shorts[3 * i] - shorts[3 * i + 2] * 2 + (i > 3 ? shorts[3 * i - 9] : shorts[3 * i + 1]) + shorts[3 * i + 1];
});

export interface Rgb {
  r: u8;
  g: u8;
  b: i8;
}
export const Rgb = struct<Rgb>();

export const swaps = kernel((pixels: Rgb[], others: Rgb[], tint: Rgb) => {
  const i = globalId.x;
  const { r, g, b } = pixels[i];
  pixels[i] = { r: g + tint.r, g: r * tint.g, b: b + tint.b };
  others[pixels.length - 1 - i] = copy(pixels[i]);
});

export interface Unit {
  team: u8;
  colour: Rgb;
  at: vec3f;
  health: i16;
  alive: boolean;
  items: FixedArray<u8, 5>;
}
export const Unit = struct<Unit>();

export const fights = kernel((units: Unit[], spare: Unit[], leader: Unit) => {
  const i = globalId.x;
  spare[i] = copy(units[i]);
  const unit = units[i];
  unit.health -= leader.items[i] * 200 + leader.colour.b;
  unit.items[i] += unit.team;
  unit.colour.g = unit.items[i];
  unit.alive = unit.health > leader.at.y;
});

export interface Tally {
  low: u8;
  high: u8;
  least: Atomic<i32>;
}
export const Tally = struct<Tally>();

/** Two threads have a field each, in one word. */
export const sharesWord = kernel((tallies: Tally[]) => {
  const tally = tallies[globalId.x >> 1];
  if (globalId.x & 1) tally.high = globalId.x;
  else tally.low += 250;
  tally.least.min(-globalId.x);
});

export type Token = { kind: 'run'; length: u8; value: i8 } | { kind: 'jump'; distance: u16 };
export interface Row {
  flag: u8 | undefined;
  pair: [i8, i8];
  price: f64;
  token: Token;
  tint: vec3h;
  last: u8;
}
export const Row = struct<Row>();

export const mixesKinds = kernel((rows: Row[], given: Row) => {
  const row = rows[globalId.x];
  const { token } = row;
  row.flag = row.flag === undefined ? given.last + 100 : undefined;
  row.pair[1] = token.kind === 'run' ? token.length * token.value : token.distance;
  row.price += row.last + given.price;
  row.tint = row.tint.add(given.tint);
  row.token = globalId.x ? { kind: 'run', length: 300, value: 200 } : given.token;
});

export interface Wide {
  a: u8;
  b: u8;
  c: u8;
  d: u8;
  e: u8;
  f: i8;
  g: i8;
  h: u16;
  i: u16;
  j: f32;
}
export const Wide = struct<Wide>();

/** It has more columns than there are bindings. */
export const mergesColumns = kernel((rows: Columns<Wide>) => {
  const row = rows[globalId.x];
  row.a += row.b + row.c;
  row.d = row.e + row.f;
  row.g = row.h + row.i;
  row.j += row.a;
});

export interface Line {
  text: FixedArray<u8, 70>;
  length: u8;
}
export const Line = struct<Line>();

export const shiftsLines = kernel((from: readonly Line[], to: Line[]) => {
  const line = copy(from[globalId.x]);
  line.text[line.length] = 255;
  to[globalId.x] = line;
});

export const recolours = kernel((pixels: Columns<Rgb>) => {
  const pixel = pixels[globalId.x];
  pixel.r += pixel.g;
  pixel.b = -pixel.r;
});

export const mirrorsTile = kernel({ workgroupSize: 8 }, (data: i32[]) => {
  const bytes = shared<i8>(8);
  const colours = shared<Rgb>(8);
  bytes[localIndex] = data[localIndex];
  colours[localIndex] = { r: data[localIndex], g: 1, b: 200 };
  const first = workgroupUniformLoad(bytes, 0);
  data[localIndex] = bytes[7 - localIndex] * 1000 + colours[7 - localIndex].r + colours[0].b + first;
});

/** With a word for each byte, it would not fit. */
export const fillsLargeTile = kernel({ workgroupSize: 8 }, (data: i32[]) => {
  const bytes = shared<u8>(16000);
  bytes[15990 + localIndex] = data[localIndex];
  workgroupBarrier();
  data[localIndex] = bytes[15998 - localIndex];
});

export const sizedTile = kernel({ workgroupSize: 8 }, (size: Const<i32>, data: i32[]) => {
  const bytes = shared<i8>(size);
  const own = array<u8>(size);
  own[size - 1] = data[localIndex] & 255;
  bytes[localIndex] = own[size - 1];
  workgroupBarrier();
  data[localIndex] = bytes[7 - localIndex];
});

const LEVELS = Uint8Array.from({ length: 300 }, (_, k) => k * 7);
const STEPS: readonly i8[] = [-1, 0, 1];

export const looksUp = kernel((keys: readonly u16[], out: i16[]) => {
  const key = keys[globalId.x];
  out[globalId.x] = LEVELS[key] * STEPS[key % 3];
});

export const fillsStretches = kernel((out: u8[], size: i32, pitch: i32) => {
  for (let k = 0; k < size; k++) {
    if (k === globalId.x + 2) return;
    out[globalId.x * pitch + k] += out[globalId.x * pitch] + k;
  }
});

/** Its second loop reads what other threads stored in the first. */
export const mirrorsRows = kernel({ workgroupSize: 8 }, (rows: u8[], mirrored: i16[], width: i32) => {
  const row = workgroupId.x * width;
  for (let x = localIndex; x < width; x += 8) rows[row + x] += x;
  storageBarrier();
  for (let x = localIndex; x < width; x += 8) mirrored[row + x] = -rows[row + width - 1 - x];
});

export const centresTiles = kernel({ workgroupSize: 8 }, (bytes: u8[], halves: f16[], count: i32) => {
  const tile = shared<i32>(8);
  tile[localIndex] = bytes[globalId.x];
  workgroupBarrier();
  if (globalId.x >= count) return;
  bytes[globalId.x] -= tile[0];
  halves[globalId.x] = tile[7 - localIndex] / 4;
});

export const splitsVolume = kernel((from: readonly u8[], low: u8[], negated: i16[], width: i32, height: i32) => {
  const { x, y, z } = globalId;
  if (x >= width) return;
  const i = (z * height + y) * width + x;
  low[i] = from[i] & 15;
  negated[i] = -from[i];
});
