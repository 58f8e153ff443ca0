// A caller's own GPUBuffers.
import type { ByteRange } from '../core/backend.js';
import { fail } from '../core/errors.js';
import type { WebGpuBackend } from './backend.js';
import { COPY_SRC, STORAGE } from './flags.js';
import { track, whole, type Memory } from './tracked.js';

export function adopt(backend: WebGpuBackend, handle: GPUBuffer): ByteRange<Memory> {
  if (!(handle?.usage & STORAGE)) fail('argument', 'handle must be a GPUBuffer with the usage STORAGE');
  const memory =
    backend.byHandle.get(handle) ?? track(backend.raw, () => ({ handle, size: handle.size, usage: handle.usage }));
  backend.expose(memory);
  return whole(memory);
}

export function refuseUsage(usage: number): never {
  fail('argument', `The wrapped GPUBuffer lacks the usage ${usage === COPY_SRC ? 'COPY_SRC' : 'COPY_DST'}`);
}
