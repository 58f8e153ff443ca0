// One step of the material point method (MLS-MPM), for a block of jelly in a unit cube.
import { globalId, kernel, mat3x3f, struct, vec3f, vec3i, type Atomic, type f32, type i32 } from 'typekernel';

export interface Particle {
  position: vec3f;
  velocity: vec3f;
  affine: mat3x3f;
  /** The ratio of its volume to that at rest. */
  stretch: f32;
}
export const Particle = struct<Particle>();

export const SIDE = 16;
const STIFFNESS = 400;
const GRAVITY = 9.8;
/** The grid sums in fixed point, since only integers have atomic sums. */
const UNIT = 65536;

const cellIndex = (cell: vec3i): i32 => (cell.z * SIDE + cell.y) * SIDE + cell.x;

function spline(distance: f32): f32 {
  const d = Math.abs(distance);
  return d < 0.5 ? 0.75 - d * d : 0.5 * (1.5 - d) ** 2;
}

/** Visits the 27 cells around a point, with each one's weight and its offset from the point. */
function around(position: vec3f, visit: (cell: i32, weight: f32, offset: vec3f) => void): void {
  const scaled = position.mul(SIDE);
  const first = vec3i(scaled.sub(0.5));
  for (let z = 0; z < 3; z++) {
    for (let y = 0; y < 3; y++) {
      for (let x = 0; x < 3; x++) {
        const cell = first.add(vec3i(x, y, z));
        const offset = vec3f(cell).sub(scaled);
        visit(cellIndex(cell), spline(offset.x) * spline(offset.y) * spline(offset.z), offset.div(SIDE));
      }
    }
  }
}

export const toGrid = kernel((particles: readonly Particle[], sums: Atomic<i32>[], dt: f32) => {
  const { position, velocity, affine, stretch } = particles[globalId.x];
  const stress = -dt * 4 * STIFFNESS * (stretch - 1) * SIDE * SIDE;
  around(position, (cell, weight, offset) => {
    const momentum = velocity.add(affine.mul(offset)).add(offset.mul(stress));
    for (let axis = 0; axis < 3; axis++) sums[4 * cell + axis].add(Math.round(momentum[axis] * weight * UNIT));
    sums[4 * cell + 3].add(Math.round(weight * UNIT));
  });
});

export const updateGrid = kernel((sums: readonly i32[], velocities: vec3f[], dt: f32) => {
  const cell = cellIndex(globalId);
  const mass = Math.max(sums[4 * cell + 3], 1);
  const velocity = vec3f(sums[4 * cell], sums[4 * cell + 1], sums[4 * cell + 2]).div(mass);
  velocity.y -= dt * GRAVITY;
  for (let axis = 0; axis < 3; axis++) {
    if (velocity[axis] < 0 ? globalId[axis] < 2 : globalId[axis] > SIDE - 3) velocity[axis] = 0;
  }
  velocities[cell] = velocity;
});

export const toParticles = kernel((particles: Particle[], velocities: readonly vec3f[], depths: f32[], dt: f32) => {
  const particle = particles[globalId.x];
  let velocity = vec3f(0);
  let affine = mat3x3f(vec3f(0), vec3f(0), vec3f(0));
  around(particle.position, (cell, weight, offset) => {
    const share = velocities[cell].mul(weight);
    const arm = offset.mul(4 * SIDE * SIDE);
    velocity = velocity.add(share);
    affine = affine.add(mat3x3f(share.mul(arm.x), share.mul(arm.y), share.mul(arm.z)));
  });
  particle.velocity = velocity;
  particle.affine = affine;
  particle.position = particle.position.add(velocity.mul(dt));
  particle.stretch *= 1 + dt * (affine[0].x + affine[1].y + affine[2].z);
  depths[globalId.x] = particle.position.z;
});
