import { f32 } from 'typekernel';
import { partialSums, TILE } from '../../samples/reduction/reduction.kernel.js';
import { randomFloats } from '../gpu/data.js';
import { d, device, floatsOf, gpuJsKernel, simulate, tgpu } from './peers.js';
import type { Work } from './work.js';

const tile = new Float32Array(128);

function sumTilesByHand(data: Float32Array, sums: Float32Array): void {
  for (let group = 0; group < sums.length; group++) {
    for (let k = 0; k < 128; k++) {
      const i = group * 128 + k;
      tile[k] = i < data.length ? data[i] : 0;
    }
    for (let step = 64; step > 0; step >>= 1) {
      for (let k = 0; k < step; k++) tile[k] += tile[k + step];
    }
    sums[group] = tile[0];
  }
}

// Neither peer runs barriers, so one of their threads adds up a whole tile in order.
const GPU_JS = `function (data) {
  let sum = 0;
  for (let k = 0; k < ${TILE}; k++) sum += data[this.thread.x * ${TILE} + k];
  return sum;
}`;

export const reduction: Work = {
  name: 'Tree reduction, an element',
  count: 2 ** 17,
  smallCount: 2 ** 13,
  tolerance: 1e-5,
  handWritten(count) {
    const [data, sums] = [randomFloats(count, 3), new Float32Array(count / TILE)];
    return { run: () => sumTilesByHand(data, sums), output: () => sums };
  },
  ours(count) {
    const [data, sums] = [device.buffer(f32, randomFloats(count, 3)), device.buffer(f32, count / TILE)];
    return { run: () => device.run(partialSums, { threads: count }, data, sums), output: () => floatsOf(sums) };
  },
  gpuJs: (mode) => (count) => {
    const [data, kernel] = [randomFloats(count, 3), gpuJsKernel(mode, GPU_JS, [count / TILE])];
    let sums: Float32Array;
    return { run: () => (sums = kernel(data)), output: () => sums };
  },
  typeGpu(count) {
    const data = tgpu.privateVar(d.arrayOf(d.f32, count), [...randomFloats(count, 3)]);
    const sums = tgpu.privateVar(d.arrayOf(d.f32, count / TILE), new Array(count / TILE).fill(0));
    const thread = (group: number): void => {
      let sum = 0;
      for (let k = 0; k < TILE; k++) sum += data.$[group * TILE + k];
      sums.$[group] = sum;
    };
    let result: number[];
    return { run: () => (result = simulate(count / TILE, thread, sums)), output: () => result };
  },
};
