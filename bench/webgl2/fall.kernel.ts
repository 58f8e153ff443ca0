import { globalId, kernel, type f32, type vec3f } from 'typekernel';
import type { Particle } from '../../samples/particles/particles.kernel.js';

export const fall = kernel((particles: Particle[], gravity: vec3f, dt: f32) => {
  const p = particles[globalId.x];
  p.vel = p.vel.add(gravity.mul(dt));
  p.pos = p.pos.add(p.vel.mul(dt));
  if (p.pos.y < 0) p.vel = p.vel.with({ y: -p.vel.y });
  p.life -= dt;
});
