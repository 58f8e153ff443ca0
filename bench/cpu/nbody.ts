import { vec4f } from 'typekernel';
import { accelerate } from '../../samples/nbody/nbody.kernel.js';
import { randomFloats } from '../gpu/data.js';
import { d, device, floatsOf, gpuJsKernel, simulate, std, tgpu } from './peers.js';
import type { Work } from './work.js';

const SOFTENING = 0.01;

const bodiesOf = (count: number): Float32Array =>
  randomFloats(4 * count, 4).map((value, at) => (at % 4 === 3 ? value / count : value));

function accelerateByHand(bodies: Float32Array, out: Float32Array, softening: number): void {
  for (let i = 0; i < bodies.length; i += 4) {
    const x = bodies[i];
    const y = bodies[i + 1];
    const z = bodies[i + 2];
    let sumX = 0;
    let sumY = 0;
    let sumZ = 0;
    for (let j = 0; j < bodies.length; j += 4) {
      const dx = bodies[j] - x;
      const dy = bodies[j + 1] - y;
      const dz = bodies[j + 2] - z;
      const closeness = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz + softening);
      const pull = bodies[j + 3] * closeness * closeness * closeness;
      sumX += dx * pull;
      sumY += dy * pull;
      sumZ += dz * pull;
    }
    out[i] = sumX;
    out[i + 1] = sumY;
    out[i + 2] = sumZ;
  }
}

const GPU_JS = `function (bodies, softening) {
  const i = this.thread.x * 4;
  const x = bodies[i], y = bodies[i + 1], z = bodies[i + 2];
  let sumX = 0, sumY = 0, sumZ = 0;
  for (let j = 0; j < this.constants.count; j++) {
    const dx = bodies[j * 4] - x, dy = bodies[j * 4 + 1] - y, dz = bodies[j * 4 + 2] - z;
    const closeness = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz + softening);
    const pull = bodies[j * 4 + 3] * closeness * closeness * closeness;
    sumX += dx * pull;
    sumY += dy * pull;
    sumZ += dz * pull;
  }
  return [sumX, sumY, sumZ, 0];
}`;

const flat = (vectors: ArrayLike<Iterable<number>>): number[] => Array.from(vectors).flatMap((vector) => [...vector]);

export const nBody: Work = {
  name: 'N-body, a pair',
  count: 256,
  smallCount: 32,
  steps: (count) => count ** 2,
  tolerance: 1e-4,
  handWritten(count) {
    const [bodies, out] = [bodiesOf(count), new Float32Array(4 * count)];
    return { run: () => accelerateByHand(bodies, out, SOFTENING), output: () => out };
  },
  ours(count) {
    const [bodies, out] = [device.buffer(vec4f, bodiesOf(count)), device.buffer(vec4f, count)];
    return {
      run: () => device.run(accelerate, { threads: count }, bodies, out, SOFTENING),
      output: () => floatsOf(out),
    };
  },
  gpuJs: (mode) => (count) => {
    const [bodies, kernel] = [bodiesOf(count), gpuJsKernel(mode, GPU_JS, [count], { count })];
    let out: unknown;
    return { run: () => (out = kernel(bodies, SOFTENING)), output: () => flat(out as Float32Array[]) };
  },
  typeGpu(count) {
    const numbers = bodiesOf(count);
    const vectors = Array.from({ length: count }, (_, i) => d.vec4f(...numbers.subarray(4 * i, 4 * i + 4)));
    const [bodies, out] = [vectors, vectors.map(() => d.vec4f())].map((data) =>
      tgpu.privateVar(d.arrayOf(d.vec4f, count), data),
    );
    const thread = (i: number): void => {
      const point = bodies.$[i].xyz;
      let sum = d.vec3f();
      for (let j = 0; j < count; j++) {
        const body = bodies.$[j];
        const offset = body.xyz.sub(point);
        const closeness = std.inverseSqrt(std.dot(offset, offset) + SOFTENING);
        sum = sum.add(offset.mul(body.w * closeness * closeness * closeness));
      }
      out.$[i] = d.vec4f(sum, 0);
    };
    let result: Iterable<number>[];
    return { run: () => (result = simulate(count, thread, out)), output: () => flat(result) };
  },
};
