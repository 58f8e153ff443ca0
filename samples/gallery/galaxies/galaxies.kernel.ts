import { globalId, kernel, type f32, type vec4f } from 'typekernel';

/** The semi-implicit Euler step, which keeps orbits from spiralling. The w of a velocity is 0, so masses stay. */
export const move = kernel((bodies: vec4f[], velocities: vec4f[], accelerations: readonly vec4f[], dt: f32) => {
  const id = globalId.x;
  const velocity = velocities[id].add(accelerations[id].mul(dt));
  velocities[id] = velocity;
  bodies[id] = bodies[id].add(velocity.mul(dt));
});
