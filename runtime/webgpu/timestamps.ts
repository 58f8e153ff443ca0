// Times work by the GPU's own clock, for graphs and for tuning.
import { memoize } from '../core/layout.js';
import type { WebGpuBackend } from './backend.js';
import { COPY_SRC, QUERY_RESOLVE } from './flags.js';

export interface Step {
  /** It is timed by its own compute passes. Any other step stands between two passes that do nothing. */
  readonly inPass: boolean;
  issue(): void;
}

/** A query set holds at most 4,096 timestamps. */
const STEPS_A_SET = 2048;

/** Those that offer timestamps, and gave only zeros, as wgpu has on some versions of macOS. */
const stopped = new WeakSet<WebGpuBackend>();

export const hasTimestamps = (backend: WebGpuBackend): boolean =>
  backend.raw.features.has('timestamp-query') && !stopped.has(backend);

const emptyPipelineOf = memoize((device: GPUDevice) => {
  const module = device.createShaderModule({ code: '@compute @workgroup_size(1) fn main() {}' });
  return device.createComputePipeline({ layout: 'auto', compute: { module } });
});

/** The milliseconds of each step, or nothing if the clock turns out not to run. */
export async function timeByTimestamps(backend: WebGpuBackend, steps: readonly Step[]): Promise<number[] | undefined> {
  const { raw: device, stream } = backend;
  const size = steps.length * 16;
  const handle = device.createBuffer({ size, usage: QUERY_RESOLVE | COPY_SRC });
  const results = backend.createBuffer(size);
  const sets: GPUQuerySet[] = [];

  // On Metal a pass without a dispatch has no timestamps.
  const mark = (timestampWrites: GPUComputePassTimestampWrites): void => {
    const pass = stream.encoder().beginComputePass({ timestampWrites });
    pass.setPipeline(emptyPipelineOf(device));
    pass.dispatchWorkgroups(1);
    pass.end();
  };
  const idle = new Set<Step>();
  const encode = (step: Step, querySet: GPUQuerySet, begin: number): void => {
    const { inPass, issue } = step;
    const end = { querySet, endOfPassWriteIndex: begin + 1 };
    const both = { ...end, beginningOfPassWriteIndex: begin };
    const later = { timestampWrites: end };
    stream.endPass();
    if (!inPass) mark({ querySet, endOfPassWriteIndex: begin });
    else {
      // Only the first of a step's passes starts the clock.
      stream.passDescriptor = {
        get timestampWrites() {
          stream.passDescriptor = later;
          return both;
        },
      };
    }
    issue();
    if (stream.passDescriptor !== later) {
      mark(inPass ? both : end);
      if (inPass) idle.add(step);
    }
    stream.passDescriptor = undefined;
  };
  try {
    stream.batch(() => {
      for (let first = 0; first < steps.length; first += STEPS_A_SET) {
        const some = steps.slice(first, first + STEPS_A_SET);
        const querySet = device.createQuerySet({ type: 'timestamp', count: some.length * 2 });
        sets.push(querySet);
        some.forEach((step, index) => encode(step, querySet, index * 2));
        stream.encoder().resolveQuerySet(querySet, 0, querySet.count, handle, first * 16);
      }
      stream.use([{ memory: results, writes: true }]);
      stream.encoder().copyBufferToBuffer(handle, 0, results.handle, 0, size);
    });
    const stamps = new BigInt64Array(await backend.read({ memory: results, offset: 0, size }));
    if (!stamps.some(Boolean)) return void stopped.add(backend);
    // A GPU's clock may step back.
    return steps.map((step, index) =>
      idle.has(step) ? 0 : Math.max(Number(stamps[index * 2 + 1] - stamps[index * 2]), 0) / 1e6,
    );
  } finally {
    stream.passDescriptor = undefined;
    stream.flush();
    for (const object of [...sets, handle, results.handle]) object.destroy();
  }
}
