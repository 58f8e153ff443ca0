import { Particle } from '../../samples/particles/particles.kernel.js';
import type { Bench } from '../harness.js';
import { bounce } from './bounce.kernel.js';
import { atEachSize, fastestWgsl, timeAlike } from './compare.js';
import { expectSame, randomFloats } from './data.js';
import { handWritten, linearLaunch } from './hand-written.js';

// With a power of two for the step, and these inputs, every product is exact: no rounding can decide a bounce.
const [GRAVITY, DT] = [[0, -8, 0], 1 / 8] as const;

/** The particles after a step. Each has a position, a word of padding, a velocity and its life. */
function stepped(before: Float32Array): Float32Array {
  const after = before.slice();
  for (let at = 0; at < after.length; at += 8) {
    for (let axis = 0; axis < 3; axis++) {
      after[at + 4 + axis] += GRAVITY[axis] * DT;
      after[at + axis] += after[at + 4 + axis] * DT;
    }
    if (after[at + 1] < 0) after[at + 5] *= -1;
    after[at + 7] -= DT;
  }
  return after;
}

export async function timeBounce(bench: Bench, threads: number): Promise<Record<string, number>> {
  const { gpu } = bench;
  const before = randomFloats(8 * threads, 4);
  const particles = gpu.buffer(Particle, threads);
  const obvious = atEachSize(bench, (size) => {
    const { head, workgroups } = linearLaunch(threads, size);
    const code = `
      struct Particle { pos: vec3f, vel: vec3f, life: f32 }
      struct Step { gravity: vec3f, dt: f32 }
      @group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
      @group(0) @binding(1) var<uniform> step: Step;
      ${head}
        if (i >= arrayLength(&particles)) { return; }
        var p = particles[i];
        p.vel += step.gravity * step.dt;
        p.pos += p.vel * step.dt;
        if (p.pos.y < 0.0) { p.vel.y = -p.vel.y; }
        p.life -= step.dt;
        particles[i] = p;
      }`;
    return handWritten(gpu, code, [particles, Float32Array.of(...GRAVITY, DT)], workgroups);
  });
  const after = stepped(before);
  const check = async (): Promise<void> => expectSame(new Float32Array(await particles.readBytes()), after);
  const times = await timeAlike(
    bench,
    { reset: () => particles.writeBytes(before), check },
    { ours: () => gpu.run(bounce, { threads }, particles, GRAVITY, DT), ...obvious },
  );
  particles.dispose();
  return times;
}

export default async function updateParticles(bench: Bench): Promise<void> {
  const times = await timeBounce(bench, bench.elements / 8);
  bench.report('Particle update, 2²² structs', times.ours, ...fastestWgsl(times), 1 / 1.4);
  bench.report('Particle update, 2²² structs', times.ours, 'Copy of as many bytes', times.copy);
}
