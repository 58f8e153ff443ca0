import { Particle } from '../../samples/particles/particles.kernel.js';
import { bounce } from '../gpu/bounce.kernel.js';
import { randomFloats } from '../gpu/data.js';
import { d, device, floatsOf, gpuJsKernel, simulate, tgpu } from './peers.js';
import type { Work } from './work.js';

const GRAVITY = [0, -9.75, 0];
const DT = 1 / 64;

/** Eight floats each: a position, padding, a velocity and a life. */
export const particlesOf = (count: number): Float32Array =>
  randomFloats(8 * count, 5).map((value, at) => (at % 8 === 3 ? 0 : at % 8 === 7 ? value : 8 * value - 1));

function bounceByHand(particles: Float32Array, [gravityX, gravityY, gravityZ]: number[], dt: number): void {
  for (let at = 0; at < particles.length; at += 8) {
    const velX = particles[at + 4] + gravityX * dt;
    const velY = particles[at + 5] + gravityY * dt;
    const velZ = particles[at + 6] + gravityZ * dt;
    const y = particles[at + 1] + velY * dt;
    particles[at] += velX * dt;
    particles[at + 1] = y;
    particles[at + 2] += velZ * dt;
    particles[at + 4] = velX;
    particles[at + 5] = y < 0 ? -velY : velY;
    particles[at + 6] = velZ;
    particles[at + 7] -= dt;
  }
}

// A gpu.js thread gives one value, so there is one for each float.
const GPU_JS = `function (particles, gravity, dt) {
  const at = this.thread.x;
  const field = at % 8;
  if (field === 3) return 0;
  if (field === 7) return particles[at] - dt;
  if (field < 3) return particles[at] + (particles[at + 4] + gravity[field] * dt) * dt;
  const vel = particles[at] + gravity[field - 4] * dt;
  if (field === 5 && particles[at - 4] + vel * dt < 0) return -vel;
  return vel;
}`;

interface Simulated {
  pos: Iterable<number>;
  vel: Iterable<number>;
  life: number;
}

export const bouncingParticles: Work = {
  name: 'Particle step under gravity, a particle',
  count: 2 ** 15,
  smallCount: 2 ** 10,
  tolerance: 1e-5,
  handWritten(count) {
    const particles = particlesOf(count);
    return { run: () => bounceByHand(particles, GRAVITY, DT), output: () => particles };
  },
  ours(count) {
    const particles = device.buffer(Particle, count);
    particles.writeBytes(particlesOf(count));
    return {
      run: () => device.run(bounce, { threads: count }, particles, GRAVITY, DT),
      output: () => floatsOf(particles),
    };
  },
  gpuJs: (mode) => (count) => {
    const kernel = gpuJsKernel(mode, GPU_JS, [8 * count]);
    let particles = particlesOf(count);
    return { run: () => (particles = kernel(particles, GRAVITY, DT)), output: () => particles };
  },
  typeGpu(count) {
    const numbers = particlesOf(count);
    const vectorAt = (at: number): unknown => d.vec3f(...numbers.subarray(at, at + 3));
    const particles = tgpu.privateVar(
      d.arrayOf(d.struct({ pos: d.vec3f, vel: d.vec3f, life: d.f32 }), count),
      Array.from({ length: count }, (_, i) => ({
        pos: vectorAt(8 * i),
        vel: vectorAt(8 * i + 4),
        life: numbers[8 * i + 7],
      })),
    );
    const gravity = d.vec3f(...GRAVITY);
    const thread = (i: number): void => {
      const p = particles.$[i];
      p.vel = p.vel.add(gravity.mul(DT));
      p.pos = p.pos.add(p.vel.mul(DT));
      if (p.pos.y < 0) p.vel.y = -p.vel.y;
      p.life -= DT;
    };
    let result: Simulated[];
    return {
      run: () => (result = simulate(count, thread, particles)),
      output: () => result.flatMap(({ pos, vel, life }) => [...pos, 0, ...vel, life]),
    };
  },
};
