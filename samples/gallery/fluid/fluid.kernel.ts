// Stable fluids on a unit square whose edges wrap around. A cell holds the flow through its right and its lower side.
import { cos, dot, globalId, kernel, mix, vec2f, vec2i, vec3f, vec4f } from 'typekernel';
import type { f32, i32, Image2D, Texture2D } from 'typekernel';

type Field = Image2D<'rgba16float'>;
type Scalars = Image2D<'r32float'>;

const JETS = 3;
const WRAPPED = { address: 'repeat' } as const;

const centreOf = (size: vec2i): vec2f => vec2f(globalId.xy).add(0.5).div(vec2f(size));

/** The size is a power of two. */
const beside = (size: vec2i, dx: i32, dy: i32): vec2i =>
  vec2i((globalId.x + dx) & (size.x - 1), (globalId.y + dy) & (size.y - 1));

/** The jets circle the middle, and sweep from side to side. */
function jet(index: i32, time: f32, at: vec2f): { strength: f32; direction: vec2f } {
  const angle = (2 * Math.PI * index) / JETS + 0.25 * time;
  const aim = angle + Math.PI + 0.7 * Math.sin(1.3 * time + 2 * index);
  const offset = at.sub(vec2f(Math.cos(angle), Math.sin(angle)).mul(0.32).add(0.5));
  return { strength: Math.exp(-dot(offset, offset) / 0.0005), direction: vec2f(Math.cos(aim), Math.sin(aim)) };
}

/** What the flow brings to this cell. */
function upstream(field: Texture2D, velocity: Texture2D, dt: f32): vec4f {
  const here = centreOf(velocity.size);
  const halfway = here.sub(velocity.load(globalId.xy).xy.mul(dt / 2));
  return field.sample(here.sub(velocity.sample(halfway, WRAPPED).xy.mul(dt)), WRAPPED);
}

export const carryVelocity = kernel((velocity: Texture2D, next: Field, time: f32, dt: f32) => {
  let flow = upstream(velocity, velocity, dt).xy.mul(1 - 0.2 * dt);
  for (let k = 0; k < JETS; k++) {
    const { strength, direction } = jet(k, time, centreOf(next.size));
    flow = mix(flow, direction.mul(0.6), strength * Math.min(30 * dt, 1));
  }
  next.store(globalId.xy, vec4f(flow, 0, 0));
});

export const findDivergence = kernel((velocity: Field, divergence: Scalars) => {
  const { size } = velocity;
  const { x, y } = velocity.load(globalId.xy);
  const outflow = x - velocity.load(beside(size, -1, 0)).x + y - velocity.load(beside(size, 0, -1)).y;
  divergence.store(globalId.xy, vec4f(outflow * size.x));
});

/** A coarser level's pressure is the first guess at this one's. */
export const refine = kernel((coarse: Texture2D, fine: Scalars) => {
  fine.store(globalId.xy, coarse.sample(centreOf(fine.size), WRAPPED));
});

/** One damped Jacobi step toward the pressure whose gradient has that divergence. */
export const relax = kernel((pressure: Scalars, divergence: Scalars, next: Scalars) => {
  const { size } = pressure;
  const at = (dx: i32, dy: i32): f32 => pressure.load(beside(size, dx, dy)).x;
  const balanced = (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - divergence.load(globalId.xy).x / size.x ** 2) / 4;
  next.store(globalId.xy, vec4f(mix(at(0, 0), balanced, 0.8)));
});

export const project = kernel((velocity: Field, pressure: Scalars, next: Field) => {
  const { size } = pressure;
  const ahead = vec2f(pressure.load(beside(size, 1, 0)).x, pressure.load(beside(size, 0, 1)).x);
  const gradient = ahead.sub(pressure.load(globalId.xy).x).mul(size.x);
  next.store(globalId.xy, vec4f(velocity.load(globalId.xy).xy.sub(gradient), 0, 0));
});

export const carryDye = kernel(
  (dye: Texture2D, velocity: Texture2D, next: Field, picture: Image2D<'rgba8unorm-srgb'>, time: f32, dt: f32) => {
    let color = upstream(dye, velocity, dt).rgb.mul(1 - 0.25 * dt);
    for (let k = 0; k < JETS; k++) {
      const tint = cos(vec3f(0, 2.1, 4.2).add(2.1 * k + 0.2 * time))
        .mul(0.5)
        .add(0.5);
      color = mix(color, tint.mul(tint).mul(1.5), jet(k, time, centreOf(next.size)).strength * Math.min(30 * dt, 1));
    }
    next.store(globalId.xy, vec4f(color, 1));
    picture.store(globalId.xy, vec4f(color.add(vec3f(0.004, 0.006, 0.016)), 1));
  },
);
