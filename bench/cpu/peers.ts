// The peers are untyped here, since they are installed only for the benchmarks.
import { createRequire } from 'node:module';
import { createDevice, type AnyBuffer } from 'typekernel';

const { GPU } = createRequire(import.meta.url)('gpu.js');
const TYPEGPU = 'typegpu';

export const { tgpu, d, std } = await import(TYPEGPU);

export const device = await createDevice({ backend: 'cpu' });

export const floatsOf = (buffer: AnyBuffer): Float32Array => new Float32Array(buffer.raw as ArrayBuffer);

/** A gpu.js kernel from its source. It throws if gpu.js falls back on another mode. */
export function gpuJsKernel(
  mode: string,
  source: string,
  output: number[],
  constants = {},
): (...args: unknown[]) => Float32Array {
  const kernel = new GPU({ mode }).createKernel(source, { output, constants, loopMaxIterations: 1e6 });
  return (...args) => {
    const result = kernel(...args);
    if (kernel.kernel.constructor.mode !== mode)
      throw new Error(`gpu.js left ${mode}: ${kernel.kernel.fallbackReason}`);
    return result;
  };
}

/** TypeGPU simulates one thread, so that one does each thread's work in turn. Gives what `output` then holds. */
export function simulate<T>(threads: number, thread: (id: number) => void, output: { $: T }): T {
  return tgpu['~unstable'].simulate(() => {
    for (let id = 0; id < threads; id++) thread(id);
    return output.$;
  }).value;
}
