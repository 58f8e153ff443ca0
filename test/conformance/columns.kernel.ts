// Structs stored field by field. Each body also runs as JavaScript, on plain objects, to give the right values.
import {
  copy,
  globalId,
  kernel,
  localIndex,
  shared,
  storageBarrier,
  struct,
  vec3f,
  workgroupBarrier,
  type Atomic,
  type Columns,
  type f16,
  type f32,
  type FixedArray,
  type i32,
  type mat2x2f,
  type u32,
  type vec2i,
  type vec3h,
} from 'typekernel';

export interface Mote {
  pos: vec3f;
  alive: boolean;
  home: { cell: i32; depth: f32 };
  marks: FixedArray<i32, 3>;
  age: i32;
}
export const Mote = struct<Mote>();

/** More fields than a device has bindings. */
export interface Wide extends Mote {
  turn: mat2x2f;
  tile: vec2i;
  a: i32;
  b: u32;
  c: f32;
  d: i32;
  e: i32;
  f: i32;
  g: i32;
  h: i32;
  k: i32;
  m: i32;
  n: i32;
}
export const Wide = struct<Wide>();

const weight = (mote: Mote): i32 => mote.age * 2 + mote.home.cell;

export type Body = <T extends Mote>(to: T[], from: readonly T[], i: i32) => void;

export const bodies = {
  oneField(to, _, i) {
    to[i].age += 1;
  },
  throughReference(to, from, i) {
    const mote = to[i];
    if (!mote.alive) return;
    mote.pos = mote.pos.add(vec3f(from[i].home.depth));
    mote.home.cell -= 1;
    mote.marks[mote.age % 3] = from[i].marks[i % 3];
    mote.alive = mote.age > 2;
  },
  wholeElements(to, from, i) {
    to[i] = from[from.length - 1 - i];
  },
  spread(to, _, i) {
    to[i] = { ...to[i], age: to[i].home.cell, home: { cell: to[i].age, depth: 0.5 } };
  },
  copyStoredBack(to, _, i) {
    const mote = copy(to[i]);
    mote.marks[1] += mote.age;
    to[i] = mote;
  },
  keepsOverwrittenValue(to, from, i) {
    const old = to[i];
    to[i] = copy(from[i]);
    to[i].age = old.marks[2];
  },
  helperAndLoop(to, from, i) {
    for (const mote of from) to[i].age += weight(mote);
  },
} satisfies Record<string, Body>;

const onMotes = (body: Body) =>
  kernel((to: Columns<Mote>, from: Readonly<Columns<Mote>>) => body(to, from, globalId.x));

/** The element is first stored whole, so that every column is in use. */
export function afterWholeCopy(body: Body, to: Wide[], from: readonly Wide[], i: i32): void {
  const other = from[i];
  to[i] = { ...copy(other), a: to[i].a + other.n, pos: to[i].pos, tile: to[i].tile.add(other.tile) };
  body(to, from, i);
}

const onWide = (body: Body) =>
  kernel((to: Columns<Wide>, from: Readonly<Columns<Wide>>) => afterWholeCopy(body, to, from, globalId.x));

export const narrow = {
  oneField: onMotes(bodies.oneField),
  throughReference: onMotes(bodies.throughReference),
  wholeElements: onMotes(bodies.wholeElements),
  spread: onMotes(bodies.spread),
  copyStoredBack: onMotes(bodies.copyStoredBack),
  keepsOverwrittenValue: onMotes(bodies.keepsOverwrittenValue),
  helperAndLoop: onMotes(bodies.helperAndLoop),
};

export const wide = {
  throughReference: onWide(bodies.throughReference),
  helperAndLoop: onWide(bodies.helperAndLoop),
};

export const toColumns = kernel((from: readonly Wide[], to: Columns<Wide>) => {
  to[globalId.x] = from[globalId.x];
});

/** A field that is out of range must not reach the next column, nor the next element. */
export const outOfRange = kernel((from: Readonly<Columns<Wide>>, to: Columns<Wide>, step: i32) => {
  const i = globalId.x;
  to[i + step] = from[i - step];
  to[i + step].marks[i - 1] = from[i].marks[i + 1] + 100;
});

export const reversesInWorkgroup = kernel({ workgroupSize: 4 }, (motes: Columns<Mote>) => {
  const tile = shared<Mote>(4);
  tile[localIndex] = motes[localIndex];
  workgroupBarrier();
  motes[localIndex] = tile[3 - localIndex];
  storageBarrier();
  motes[localIndex].home.cell = motes[(localIndex + 1) % 4].age;
});

export const steersBarriers = kernel({ workgroupSize: 2 }, (from: Readonly<Columns<Wide>>, to: Columns<Wide>) => {
  to[localIndex] = from[localIndex];
  for (let round = 0; round < from[1].age; round++) {
    storageBarrier();
    if (localIndex === round % 2) to[1 - localIndex].a += 1;
  }
});

export interface Tally {
  label: i32;
  sum: Atomic<f32>;
  range: { low: Atomic<i32>; high: Atomic<i32> };
  a: Atomic<u32>;
  b: Atomic<u32>;
  c: Atomic<u32>;
  d: Atomic<u32>;
  e: Atomic<u32>;
  f: Atomic<u32>;
  g: Atomic<u32>;
}
export const Tally = struct<Tally>();

export const countsInFields = kernel((tallies: Columns<Tally>) => {
  const i = globalId.x;
  const tally = tallies[i % 3];
  tally.sum.add(tally.label);
  tally.range.low.min(-i);
  tally.range.high.max(i);
  tally.a.add(1);
  tally.b.add(2);
  tally.c.add(3);
  tally.d.add(4);
  tally.e.add(5);
  tally.f.add(6);
  tally.g.or(1 << i);
});

export interface Shade {
  tint: vec3h;
  alpha: f16;
  id: i32;
}
export const Shade = struct<Shade>();

export const halves = kernel((shades: Columns<Shade>) => {
  const shade = shades[globalId.x];
  shade.alpha += shade.tint.y;
  shade.id += 1;
});
