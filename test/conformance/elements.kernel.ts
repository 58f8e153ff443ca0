// Kernels whose structs may move as whole rows, or whose threads may share an invocation, and ones where they must not.
import {
  copy,
  globalId,
  kernel,
  struct,
  vec2i,
  vec3f,
  type Atomic,
  type f32,
  type FixedArray,
  type i32,
  type vec2f,
} from 'typekernel';

export interface Mote {
  pos: vec3f;
  spin: vec2f;
  age: i32;
  marks: FixedArray<i32, 3>;
  mass: f32;
}
export const Mote = struct<Mote>();

export interface Quad {
  a: i32;
  b: i32;
  c: i32;
  d: i32;
}
export const Quad = struct<Quad>();

export const leavesEarly = kernel((motes: Mote[]) => {
  const mote = motes[globalId.x];
  if (mote.age === 1) return;
  mote.mass += 1;
  for (let k = 0; k < 3; k++) {
    if (mote.age === k + 2) return;
    mote.marks[k] = -mote.marks[k];
  }
  mote.marks[mote.age - 5] = 77;
  mote.pos = vec3f(mote.spin, mote.mass);
});

export const missingElementStaysZero = kernel((quads: Quad[], seen: i32[]) => {
  const i = globalId.x;
  quads[i].b = 5;
  seen[i] = 1 + quads[i].b + quads[i].c;
});

export const storesCopyBack = kernel((quads: Quad[]) => {
  const changed = copy(quads[globalId.x]);
  if (changed.a > 1) changed.c = -1;
  quads[globalId.x] = changed;
});

export const crossesFields = kernel((quads: Quad[]) => {
  const { a, b, c, d } = quads[globalId.x];
  quads[globalId.x] = { a: b, b: a, c, d };
});

export const restoresField = kernel((quads: Quad[], seen: i32[]) => {
  const quad = quads[globalId.x];
  const before = quad.d;
  quad.d = 9;
  seen[globalId.x] = quad.d;
  quad.d = before;
});

export const takesFromAnother = kernel((from: readonly Quad[], to: Quad[]) => {
  to[globalId.x].b = from[globalId.x].b;
});

export const rowsShareAnElement = kernel((quads: Quad[]) => {
  if (globalId.y === 0) quads[globalId.x].a = -1;
  else quads[globalId.x].b = -2;
});

export const neighboursShareAnElement = kernel((quads: Quad[]) => {
  const i = globalId.x;
  quads[i].a = -1;
  quads[i + 1].b = -2;
});

export const addsUnequalLengths = kernel((a: readonly i32[], b: readonly i32[], sum: i32[]) => {
  sum[globalId.x] = a[globalId.x] + b[globalId.x + 1];
});

export const guardedChain = kernel((count: i32, first: i32[], second: i32[]) => {
  const i = globalId.x;
  if (i >= count) return;
  first[i] += i;
  second[i] = first[i] * 2;
  if (second[i] % 3 === 0) return;
  second[i] += 1;
});

export const wrappedInBranch = kernel((low: i32, data: readonly i32[], out: i32[]) => {
  const i = globalId.x;
  if (i >= low) {
    const half = Math.floor((i - low) / 3);
    out[i] = data[half];
  }
});

export const countsEachThreadOnce = kernel((keys: readonly i32[], counts: Atomic<i32>[]) => {
  counts[keys[globalId.x]].add(1);
});

export const tallGrid = kernel((width: i32, cells: readonly i32[], out: i32[]) => {
  const at = globalId.y * width + globalId.x;
  out[at] += cells[at - width] + globalId.y;
});

/** The thread's own index comes out of a vector that also holds what was loaded. */
export const throughVector = kernel((input: readonly i32[], out: i32[]) => {
  const pair = vec2i(globalId.x, input[globalId.x]);
  const { x, y } = pair;
  if (pair.x === 7) return;
  out[pair.x] = x + y;
});

export interface Triple {
  a: i32;
  marks: FixedArray<i32, 2>;
}
export const Triple = struct<Triple>();

export interface Disc {
  size: i32;
  at: vec2f;
  hits: i32;
}
export const Disc = struct<Disc>();

/** Rows of one word, and of two with padding. */
export const movesNarrowRows = kernel((triples: Triple[], discs: Disc[]) => {
  const [triple, disc] = [triples[globalId.x], discs[globalId.x]];
  triple.marks[triple.a & 1] += disc.size;
  disc.at.y += triple.marks[1];
  if (triple.a > 2) disc.hits++;
});
