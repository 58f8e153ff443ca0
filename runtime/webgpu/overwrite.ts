import type { ByteRange } from '../core/backend.js';
import { UNALIGNED } from '../core/layout.js';
import type { WebGpuBackend } from './backend.js';
import { COPY_DST, COPY_SRC } from './flags.js';
import type { Memory } from './tracked.js';
import { handleFor } from './usage.js';

/** Encodes a command that replaces a range: with another's bytes, or else with zeros. */
export function overwrite(backend: WebGpuBackend, to: ByteRange<Memory>, from?: ByteRange<Memory>): void {
  const { stream } = backend;
  const source = from && handleFor(from, COPY_SRC);
  const target = handleFor(to, COPY_DST);
  stream.use([...(from ? [from] : []), { memory: to.memory, writes: true, replaces: to.size === to.memory.size }]);
  const encoder = stream.encoder();
  if (!UNALIGNED.copy?.(backend, to, from)) {
    if (source) encoder.copyBufferToBuffer(source, from.offset, target, to.offset, to.size);
    else encoder.clearBuffer(target, to.offset, to.size);
  }
  stream.settle();
}

/** Scratch memory counts as replaced, with no command. */
export function recycle({ stream }: WebGpuBackend, memory: Memory): void {
  memory.internal = true;
  stream.use([{ memory, writes: true, replaces: true }]);
}
