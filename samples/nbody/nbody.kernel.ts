import {
  dot,
  globalId,
  inverseSqrt,
  kernel,
  localIndex,
  shared,
  vec3f,
  vec4f,
  workgroupBarrier,
  type f32,
} from 'typekernel';

const TILE = 256;

/** The pull on a point of a body, which is a position and a mass. Softening keeps it finite at the body itself. */
export function pull(point: vec3f, body: vec4f, softening: f32): vec3f {
  const offset = body.xyz.sub(point);
  const closeness = inverseSqrt(dot(offset, offset) + softening);
  return offset.mul(body.w * closeness * closeness * closeness);
}

/** Each workgroup takes the bodies through shared memory, a tile at a time. */
export const accelerate = kernel(
  { workgroupSize: TILE },
  (bodies: readonly vec4f[], accelerations: vec4f[], softening: f32) => {
    const tile = shared<vec4f>(TILE);
    // The last workgroup's spare threads still help to fill the tile.
    const point = bodies[Math.min(globalId.x, bodies.length - 1)].xyz;
    let sum = vec3f(0);
    for (let start = 0; start < bodies.length; start += TILE) {
      tile[localIndex] = start + localIndex < bodies.length ? bodies[start + localIndex] : vec4f(0);
      workgroupBarrier();
      for (let k = 0; k < TILE; k++) sum = sum.add(pull(point, tile[k], softening));
      workgroupBarrier();
    }
    if (globalId.x < accelerations.length) accelerations[globalId.x] = vec4f(sum, 0);
  },
);
