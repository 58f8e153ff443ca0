import {
  columns,
  globalId,
  kernel,
  struct,
  type Columns,
  type f16,
  type f32,
  type FixedArray,
  type i32,
  type u32,
  type vec3f,
} from 'typekernel';

export interface Particle {
  pos: vec3f;
  life: f32;
  id: u32;
  alive: boolean;
  trail: FixedArray<{ step: i32 }, 2>;
}
export const Particle = struct<Particle>();
export const Particles = columns(Particle);

export const age = kernel((particles: Columns<Particle>, dt: f32) => {
  particles[globalId.x].life -= dt;
});

export const ageStructs = kernel((particles: Particle[], dt: f32) => {
  particles[globalId.x].life -= dt;
});

export const addIds = kernel((lives: f32[], ids: readonly u32[]) => {
  lives[globalId.x] += ids[globalId.x];
});

export interface Row {
  a: i32;
  b: i32;
  c: i32;
  d: i32;
  e: i32;
  f: i32;
  g: i32;
  h: i32;
  i: i32;
  j: i32;
  k: i32;
  l: i32;
}
export const Row = struct<Row>();

export const fillRows = kernel((rows: Columns<Row>, n: i32) => {
  const a = n + globalId.x;
  rows[globalId.x] = { a, b: n, c: n, d: n, e: n, f: n, g: n, h: n, i: n, j: n, k: n, l: n };
});

export const reverseRows = kernel((from: Readonly<Columns<Row>>, to: Columns<Row>) => {
  to[globalId.x] = from[from.length - 1 - globalId.x];
});

export const Sample = struct<{ level: f16; count: u32 }>();
