import {
  clamp,
  cross,
  dot,
  globalId,
  kernel,
  length,
  mix,
  normalize,
  struct,
  vec2f,
  vec2i,
  vec3f,
  type f32,
  type i32,
} from 'typekernel';

export interface Knot {
  pos: vec3f;
  vel: vec3f;
}
export const Knot = struct<Knot>();

/** Knots lie row by row, `spacing` apart. */
export interface Weave {
  size: vec2i;
  spacing: f32;
}

const GRAVITY = vec3f(0, -1.5, 0);
/** The part of an edge's error that each end mends in a step. All edges pull at once, so more would overshoot. */
const STIFFNESS = 0.2;

const indexOf = (at: vec2i, { size }: Weave): i32 => at.y * size.x + at.x;

function normalAt(knots: readonly Knot[], at: vec2i, weave: Weave): vec3f {
  const near = (x: i32, y: i32): vec3f => knots[indexOf(clamp(at.add(vec2i(x, y)), 0, weave.size.sub(1)), weave)].pos;
  return normalize(cross(near(1, 0).sub(near(-1, 0)), near(0, 1).sub(near(0, -1))));
}

const cellOf = (id: i32, { size }: Weave): vec2i => vec2i(id % size.x, Math.floor(id / size.x));

/** One small step of position-based dynamics: fly freely, then move toward the right distance from each neighbour. */
export const relax = kernel((knots: readonly Knot[], next: Knot[], weave: Weave, wind: vec3f, dt: f32) => {
  const at = cellOf(globalId.x, weave);
  const { pos, vel } = knots[globalId.x];
  let mend = vec3f(0);
  for (let y = Math.max(at.y - 1, 0); y <= Math.min(at.y + 1, weave.size.y - 1); y++) {
    for (let x = Math.max(at.x - 1, 0); x <= Math.min(at.x + 1, weave.size.x - 1); x++) {
      if (x === at.x && y === at.y) continue;
      const other = knots[indexOf(vec2i(x, y), weave)];
      const edge = other.pos.sub(pos).add(other.vel.sub(vel).mul(dt));
      const rest = weave.spacing * length(vec2f(x - at.x, y - at.y));
      const give = x === at.x || y === at.y ? 1 : 0.1;
      mend = mend.add(edge.mul(STIFFNESS * give * (1 - rest / length(edge))));
    }
  }
  const normal = normalAt(knots, at, weave);
  const air = wind.sub(vel);
  const force = GRAVITY.add(normal.mul(5 * dot(normal, air))).add(air.mul(0.6));
  const moved = at.x === 0 ? vec3f(0) : vel.add(force.mul(dt)).add(mend.div(dt));
  next[globalId.x] = { pos: pos.add(moved.mul(dt)), vel: moved };
});

export const shade = kernel((knots: readonly Knot[], colors: vec3f[], weave: Weave) => {
  const at = cellOf(globalId.x, weave);
  const uv = vec2f(at).div(vec2f(weave.size));
  const dye = Math.abs(uv.y - 0.5) < 0.1 ? vec3f(1, 0.95, 0.85) : mix(vec3f(1, 0.3, 0.25), vec3f(1, 0.7, 0.2), uv.x);
  const light = Math.abs(dot(normalAt(knots, at, weave), normalize(vec3f(0.6, 0.4, 0.7))));
  colors[globalId.x] = dye.mul(0.2 + 0.8 * light * light);
});
