// What a graph does on WebGPU alone. It imports no code of that backend, which a bundler would make one more chunk.
import type { ByteRange, Dispatch } from '../core/backend.js';
import type { Resource } from '../core/allocation.js';
import type { Commands } from '../core/recorder.js';
import type { WebGpuBackend } from '../webgpu/backend.js';
import { COPY_DST, COPY_SRC } from '../webgpu/flags.js';
import type { Memory, Texture } from '../webgpu/tracked.js';
import { memoryOf } from './node.js';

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
