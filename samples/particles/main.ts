import { vec3f, type Device } from 'typekernel';
import { check } from '../check.js';
import { advance, advanced, Particle } from './particles.kernel.js';

const numbersOf = ({ pos, vel, life }: Particle): number[] => [pos.x, pos.y, pos.z, vel.x, vel.y, vel.z, life];

export async function carryParticles(gpu: Device): Promise<string> {
  const [count, frames, dt] = [500_000, 4, 1 / 8];

  // A new buffer is zeroed, so the first frame finds every particle dead and spawns it.
  const particles = gpu.buffer(Particle, count);
  for (let frame = 0; frame < frames; frame++) gpu.run(advance, { threads: count }, particles, frame, dt);

  // The kernel's helper is ordinary TypeScript too, so it can follow some of the particles here.
  const result = await particles.read();
  for (let id = count - 1; id >= 0; id -= 997) {
    let particle: Particle = { pos: vec3f(0), vel: vec3f(0), life: 0 };
    for (let frame = 0; frame < frames; frame++) particle = advanced(particle, id, frame, dt);
    check(`particle ${id}`, numbersOf(result[id]), numbersOf(particle), 1e-4);
  }
  return `carried ${count} particles through curl noise for ${frames} frames`;
}
