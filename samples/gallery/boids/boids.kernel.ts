import { clamp, dot, globalId, kernel, length, struct, vec3f, vec3i, type f32, type i32, type u32 } from 'typekernel';

export interface Boid {
  pos: vec3f;
  vel: vec3f;
}
export const Boid = struct<Boid>();

/** The grid has SIDE³ cells about the origin. A boid sees one cell far, so its neighbours are in the 27 around it. */
export const SIDE = 32;
export const SIGHT = 0.125;
export const [SLOWEST, FASTEST] = [0.45, 0.8];

/** How hard a boid steers toward its neighbours, and toward their heading. */
export interface Rules {
  cohesion: f32;
  alignment: f32;
}

/** What a boid has seen of its neighbours. */
export interface View {
  count: f32;
  offset: vec3f;
  vel: vec3f;
  crowding: vec3f;
}

export function notice(view: View, self: Readonly<Boid>, other: Readonly<Boid>): void {
  const offset = other.pos.sub(self.pos);
  const weight = 1 - dot(offset, offset) / SIGHT ** 2;
  if (weight <= 0) return;
  view.count += weight;
  view.offset = view.offset.add(offset.mul(weight));
  view.vel = view.vel.add(other.vel.mul(weight));
  view.crowding = view.crowding.add(offset.mul(weight ** 4));
}

/** Cohesion, alignment and separation, and a turn back at the rim. A boid sees itself, so the count is never 0. */
export function steered({ pos, vel }: Readonly<Boid>, view: Readonly<View>, rules: Readonly<Rules>, dt: f32): Boid {
  const cohesion = view.offset.mul(rules.cohesion / view.count);
  const alignment = view.vel.div(view.count).sub(vel).mul(rules.alignment);
  const separation = view.crowding.mul(-6);
  const homing = pos.mul(-2 * Math.max(length(pos.mul(vec3f(1, 1.6, 1))) - 1.4, 0));
  const wanted = vel.add(cohesion.add(alignment).add(separation).add(homing).mul(dt));
  const speed = Math.max(length(wanted), 1e-6);
  const next = wanted.mul(clamp(speed, SLOWEST, FASTEST) / speed);
  return { pos: pos.add(next.mul(dt)), vel: next };
}

const cellOf = (pos: vec3f): vec3i => clamp(vec3i(pos.div(SIGHT).add(SIDE / 2)), 0, SIDE - 1);
const indexOf = (x: i32, y: i32, z: i32): i32 => (z * SIDE + y) * SIDE + x;

export const findCells = kernel((boids: readonly Boid[], cells: u32[]) => {
  const { x, y, z } = cellOf(boids[globalId.x].pos);
  cells[globalId.x] = indexOf(x, y, z);
});

/** The boids are sorted by cell, and `starts` has each cell's first. Three cells in a row are one run of boids. */
export const steer = kernel((boids: readonly Boid[], starts: readonly u32[], next: Boid[], rules: Rules, dt: f32) => {
  const self = boids[globalId.x];
  const low = clamp(cellOf(self.pos).sub(1), 0, SIDE - 1);
  const high = clamp(cellOf(self.pos).add(1), 0, SIDE - 1);
  const view: View = { count: 0, offset: vec3f(0), vel: vec3f(0), crowding: vec3f(0) };
  for (let z = low.z; z <= high.z; z++) {
    for (let y = low.y; y <= high.y; y++) {
      const end = starts[indexOf(high.x, y, z) + 1];
      for (let other = starts[indexOf(low.x, y, z)]; other < end; other++) notice(view, self, boids[other]);
    }
  }
  next[globalId.x] = steered(self, view, rules, dt);
});
