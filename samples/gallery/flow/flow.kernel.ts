import { createRandom, globalId, kernel, randomFloat, vec3f, type f32, type i32, type u32 } from 'typekernel';
import { advanced, type Particle } from '../../particles/particles.kernel.js';

export const LIFETIME = 2.5;

/** Particles start on a slowly turning knot, and the noise draws that line out into sheets. */
function spawn(id: i32, frame: u32, time: f32): Particle {
  const random = createRandom(frame, id);
  const angle = 2 * Math.PI * randomFloat(random);
  const twist = 3 * angle + 0.2 * time;
  const radius = 1.1 + 0.35 * Math.cos(twist);
  const pos = vec3f(radius * Math.cos(2 * angle), 0.35 * Math.sin(twist), radius * Math.sin(2 * angle));
  return { pos, vel: vec3f(0), life: LIFETIME * randomFloat(random) };
}

export const flow = kernel((particles: Particle[], frame: u32, time: f32, dt: f32) => {
  const id = globalId.x;
  const particle = particles[id];
  particles[id] = particle.life > 0 ? advanced(particle, id, frame, dt) : spawn(id, frame, time);
});
