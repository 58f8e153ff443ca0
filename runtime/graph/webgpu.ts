// What a graph does on WebGPU alone. It imports no code of that backend, which a bundler would make one more chunk.
import type { ByteRange, Dispatch } from '../core/backend.js';
import type { Resource } from '../core/allocation.js';
import type { RuntimeDevice } from '../core/device.js';
import type { Commands } from '../core/recorder.js';
import type { WebGpuBackend } from '../webgpu/backend.js';
import { COPY_DST, COPY_SRC, QUERY_RESOLVE } from '../webgpu/flags.js';
import type { Memory, Texture } from '../webgpu/tracked.js';
import { memoryOf } from './node.js';

export const webGpuOf = (device: RuntimeDevice): WebGpuBackend | undefined =>
  device.backend === 'webgpu' ? (device.heap.use() as WebGpuBackend) : undefined;

const allows = ({ memory }: ByteRange<Memory>, usage: number): boolean => (memory.usage & usage) !== 0;

/** Hands on only the copies and clears that the backend refuses: those of a wrapped buffer that lacks the usage. */
export const usageChecks = (backend: WebGpuBackend): Commands => ({
  dispatch() {},
  perform() {},
  copy(from: ByteRange<Memory>, to: ByteRange<Memory>) {
    if (!allows(from, COPY_SRC) || !allows(to, COPY_DST)) backend.copy(from, to);
  },
  clear(range: ByteRange<Memory>) {
    if (!allows(range, COPY_DST)) backend.clear(range);
  },
});

/** Makes the bind groups that these runs need, by encoding them and throwing the commands away. */
export function warmUp({ stream, dispatcher }: WebGpuBackend, dispatch: Dispatch<unknown, unknown>): void {
  if (dispatch.kernel.logSites.length) return;
  stream.flush();
  dispatcher.encode(dispatch as Dispatch<Memory, Texture>);
  stream.discard();
}

/** The encoder for a pass of the caller's, whose buffers then share in the fate of the submit. */
export function encoderFor(
  { stream }: WebGpuBackend,
  uses: readonly (readonly [Resource, writes: boolean])[],
): GPUCommandEncoder {
  stream.use(uses.map(([resource, writes]) => ({ memory: memoryOf(resource) as Memory, writes })));
  return stream.encoder();
}

/** A query set holds at most 4,096 timestamps. */
const STEPS_A_SET = 2048;

/** A step that is `inPass` is timed by its own compute pass. Any other stands between two empty passes. */
export async function timeByTimestamps(
  backend: WebGpuBackend,
  steps: readonly { readonly inPass: boolean; issue(): void }[],
): Promise<number[]> {
  const { raw: device, stream } = backend;
  const size = steps.length * 16;
  const handle = device.createBuffer({ size, usage: QUERY_RESOLVE | COPY_SRC });
  const results = backend.createBuffer(size);
  const sets: GPUQuerySet[] = [];
  try {
    stream.batch(() => {
      for (let first = 0; first < steps.length; first += STEPS_A_SET) {
        const some = steps.slice(first, first + STEPS_A_SET);
        const querySet = device.createQuerySet({ type: 'timestamp', count: some.length * 2 });
        const mark = (index: number): void =>
          stream
            .encoder()
            .beginComputePass({ timestampWrites: { querySet, endOfPassWriteIndex: index } })
            .end();
        sets.push(querySet);
        some.forEach(({ inPass, issue }, index) => {
          const [begin, end] = [index * 2, index * 2 + 1];
          stream.endPass();
          if (inPass)
            stream.passDescriptor = {
              timestampWrites: { querySet, beginningOfPassWriteIndex: begin, endOfPassWriteIndex: end },
            };
          else mark(begin);
          issue();
          stream.passDescriptor = undefined;
          if (!inPass) mark(end);
        });
        stream.encoder().resolveQuerySet(querySet, 0, querySet.count, handle, first * 16);
      }
      stream.use([{ memory: results, writes: true }]);
      stream.encoder().copyBufferToBuffer(handle, 0, results.handle, 0, size);
    });
    const stamps = new BigInt64Array(await backend.read({ memory: results, offset: 0, size }));
    // A GPU's clock may step back.
    return steps.map((_, index) => Math.max(Number(stamps[index * 2 + 1] - stamps[index * 2]), 0) / 1e6);
  } finally {
    stream.passDescriptor = undefined;
    stream.flush();
    for (const object of [...sets, handle, results.handle]) object.destroy();
  }
}
