import { f32 } from 'typekernel';
import { add } from '../../samples/add/add.kernel.js';
import { randomFloats } from '../gpu/data.js';
import { d, device, floatsOf, gpuJsKernel, simulate, tgpu } from './peers.js';
import type { Work } from './work.js';

const inputs = (count: number): Float32Array[] => [randomFloats(count, 1), randomFloats(count, 2)];

function addByHand(a: Float32Array, b: Float32Array, sum: Float32Array): void {
  for (let i = 0; i < sum.length; i++) sum[i] = a[i] + b[i];
}

export const vectorAddition: Work = {
  name: 'Vector addition, an element',
  count: 2 ** 18,
  smallCount: 2 ** 12,
  tolerance: 1e-7,
  handWritten(count) {
    const [a, b] = inputs(count);
    const sum = new Float32Array(count);
    return { run: () => addByHand(a, b, sum), output: () => sum };
  },
  ours(count) {
    const [a, b] = inputs(count).map((data) => device.buffer(f32, data));
    const sum = device.buffer(f32, count);
    return { run: () => device.run(add, { threads: count }, a, b, sum), output: () => floatsOf(sum) };
  },
  gpuJs: (mode) => (count) => {
    const [a, b] = inputs(count);
    const kernel = gpuJsKernel(mode, 'function (a, b) { return a[this.thread.x] + b[this.thread.x]; }', [count]);
    let sum: Float32Array;
    return { run: () => (sum = kernel(a, b)), output: () => sum };
  },
  typeGpu(count) {
    const [a, b, sum] = [...inputs(count), new Float32Array(count)].map((data) =>
      tgpu.privateVar(d.arrayOf(d.f32, count), [...data]),
    );
    let result: number[];
    const thread = (i: number): void => void (sum.$[i] = a.$[i] + b.$[i]);
    return { run: () => (result = simulate(count, thread, sum)), output: () => result };
  },
};
