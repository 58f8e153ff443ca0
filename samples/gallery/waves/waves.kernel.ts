import { clamp, distance, globalId, kernel, normalize, vec3f, vec4f, type f32, type i32, type vec2f } from 'typekernel';

/** The pool is a square grid of points, each a position with its upward speed in w. */
export const WIDTH = 3;
const WAVE_SPEED = 0.6;

/** The heights to the left, to the right, behind and in front. At a wall a point meets itself, so waves reflect. */
function heightsAround(points: readonly vec4f[], id: i32, side: i32): vec4f {
  const [column, row] = [id % side, Math.floor(id / side)];
  const at = (x: i32, z: i32): f32 => points[clamp(row + z, 0, side - 1) * side + clamp(column + x, 0, side - 1)].y;
  return vec4f(at(-1, 0), at(1, 0), at(0, -1), at(0, 1));
}

/** One step of the wave equation. */
export const ripple = kernel((points: readonly vec4f[], next: vec4f[], side: i32, dt: f32) => {
  const point = points[globalId.x];
  const { x, y, z, w } = heightsAround(points, globalId.x, side);
  const curvature = (x + y + z + w - 4 * point.y) * (side / WIDTH) ** 2;
  const speed = (point.w + WAVE_SPEED ** 2 * curvature * dt) * (1 - 0.5 * dt);
  next[globalId.x] = point.with({ y: point.y + speed * dt, w: speed });
});

/** A dent, with a rim that holds the water that it pushed aside. */
export const splash = kernel((points: vec4f[], centre: vec2f) => {
  const point = points[globalId.x];
  const spread = (distance(point.xz, centre) / 0.11) ** 2;
  points[globalId.x] = point.with({ y: point.y - 0.12 * (1 - spread) * Math.exp(-spread) });
});

export const findNormals = kernel((points: readonly vec4f[], normals: vec4f[], side: i32) => {
  const { x, y, z, w } = heightsAround(points, globalId.x, side);
  normals[globalId.x] = vec4f(normalize(vec3f(x - y, (2 * WIDTH) / side, z - w)), 0);
});
