// What 64 bits cost beside 32, and the primitives at each width.
import { f32, f64, u16, u32, u64, u8, type DataType, type Kernel } from 'typekernel';
import { reduce, scan, sort } from 'typekernel/primitives';
import type { Bench, Contender } from '../harness.js';
import { expectEach, randomFloats, randomWords } from './data.js';
import * as k from './widths.kernel.js';

/* eslint-disable @typescript-eslint/no-explicit-any -- one harness serves every type of number */
type Step = (x: any, y: any) => unknown;

/** A prime, so that the checked results are spread over the workgroups. */
const CHECK_EVERY = 4099;

function expectEqual(actual: ArrayLike<unknown>, right: (index: number) => unknown, step = CHECK_EVERY): void {
  for (let i = 0; i < actual.length; i += step) {
    if (actual[i] !== right(i)) throw new Error(`value ${i} is ${actual[i]}, not ${right(i)}`);
  }
}

async function timeSteps(bench: Bench): Promise<void> {
  const { gpu } = bench;
  const threads = bench.elements / 32;
  const repeated = (type: DataType<any>, data: ArrayLike<any>, tolerance: (name: string) => number) => {
    const [input, output] = [gpu.buffer(type, data), gpu.buffer(type, threads)];
    return (name: string, kernel: Kernel<any>, step: Step, steps: number): Contender => {
      const right = (i: number): any => Array.from({ length: steps }).reduce((x) => step(x, data[i]), data[i]);
      return {
        run: () => gpu.run(kernel, { threads }, input, output, steps),
        reset: () => gpu.clear(output),
        async check() {
          const results: any = await output.read();
          if (tolerance(name) > 0) expectEach(results, right, tolerance(name), CHECK_EVERY);
          else expectEqual(results, right);
        },
      };
    };
  };
  const floats = randomFloats(threads, 1).map((x) => 1 - x / 1000);
  const isRounded = (name: string): boolean => /exp|log|cos|\*\*/.test(name);
  const [singles, doubles, words, bigints] = [
    repeated(f32, floats, () => 1e-3),
    repeated(f64, Float64Array.from(floats), (name) => (isRounded(name) ? 1e-14 : 0)),
    repeated(u32, randomWords(threads, 2), () => 0),
    repeated(u64, new BigUint64Array(randomWords(2 * threads, 3).buffer), () => 0),
  ];
  const most = bench.small ? 8 : 1024;
  for (const [n, [name, step]] of Object.entries(k.FLOAT_STEPS).entries()) {
    const steps = isRounded(name) ? most / 8 : most;
    const times = await bench.time({
      wide: doubles(name, k.ofDoubles[n], step, steps),
      usual: singles(name, k.ofSingles[n], step, steps),
    });
    bench.report(`f64, ${steps} times ${name}`, times.wide, 'f32', times.usual);
  }
  for (const [n, [name, step]] of Object.entries(k.BIGINT_STEPS).entries()) {
    const times = await bench.time({
      wide: bigints(name, k.ofBigints[n], step, most),
      usual: words(name, k.ofWords[n], k.WORD_STEPS[n], most),
    });
    bench.report(`u64, ${most} times: ${name}`, times.wide, 'u32', times.usual);
  }
}

async function timeMemory(bench: Bench): Promise<void> {
  const { gpu } = bench;
  const threads = bench.elements / 2;
  const floats = randomFloats(threads, 4);
  const contender = (
    type: DataType<any>,
    kernel: Kernel<any>,
    data: ArrayLike<number>,
    tolerance: number,
  ): Contender => {
    const [x, y, output] = [gpu.buffer(type, data), gpu.buffer(type, data), gpu.buffer(type, threads)];
    return {
      run: () => gpu.run(kernel, { threads }, x, y, output, 0.1),
      check: async () => expectEach((await output.read()) as any, (i) => 0.1 * data[i] + data[i], tolerance, 7),
    };
  };
  const times = await bench.time({
    wide: contender(f64, k.daxpy, Float64Array.from(floats), 0),
    usual: contender(f32, k.saxpy, floats, 1e-6),
  });
  bench.report('f64, a * x[i] + y[i] for 2²⁴', times.wide, 'f32', times.usual);
}

async function timePrimitives(bench: Bench): Promise<void> {
  const { gpu } = bench;
  const length = bench.elements / 8;
  const { buffer } = randomWords(2 * length, 5);
  const contenders = (type: DataType<any>, data: any): Record<string, Contender> => {
    const [input, output] = [gpu.buffer(type, data), gpu.buffer(type, length)];
    const sums = data.slice();
    for (let i = 1; i < length; i++) sums[i] += sums[i - 1];
    const sorted = data.toSorted();
    const gives =
      (right: any, count = length) =>
      async () =>
        expectEqual(await output.read(0, count), (i) => right[i], 1);
    return {
      Reduce: { run: () => reduce(gpu, input, output), check: gives(sums.subarray(-1), 1) },
      Scan: { run: () => scan(gpu, input, output, { inclusive: true }), check: gives(sums) },
      Sort: { run: () => (gpu.copy(input, output), sort(gpu, output)), check: gives(sorted) },
    };
  };
  const usual = contenders(u32, new Uint32Array(buffer, 0, length));
  const others = {
    u8: contenders(u8, new Uint8Array(buffer, 0, length)),
    u16: contenders(u16, new Uint16Array(buffer, 0, length)),
    u64: contenders(u64, new BigUint64Array(buffer)),
    // Whole numbers, whose sums do not round.
    f64: contenders(f64, new Float64Array(new Int32Array(buffer, 0, length))),
  };
  for (const work of Object.keys(usual)) {
    const times: Record<string, number> = await bench.time({
      u32: usual[work],
      ...Object.fromEntries(Object.entries(others).map(([name, each]) => [name, each[work]])),
    });
    for (const name of Object.keys(others)) bench.report(`${work}, 2²² ${name}`, times[name], 'u32', times.u32);
  }
}

export default async function timeWidths(bench: Bench): Promise<void> {
  for (const part of [timeSteps, timeMemory, timePrimitives]) await part(bench);
}
