import type { RuntimeDevice } from '../core/device.js';
import { original } from '../core/handle.js';
import type { Recorder } from '../index.js';
import { callWithCache, type Primitive } from './call-cache.js';

/** A primitive that another one calls finds some scratch memory taken, so it has no commands of its own to keep. */
let isInCall = false;

/**
 * A primitive's first step, with the arguments after `on`, which end with the options. Says whether that has made the call:
 * from the cache, or by calling `primitive` again in order to keep its commands.
 */
export function throughCache(primitive: (...args: never[]) => void, on: Recorder, args: unknown[]): boolean {
  const target: unknown = original(on);
  const { device, encoder } = (target ?? {}) as { device?: RuntimeDevice; encoder?: GPUCommandEncoder };
  if (isInCall || device?.backend !== 'webgpu' || (device !== target && !encoder)) return false;
  isInCall = true;
  try {
    return callWithCache(primitive as Primitive, device, encoder, args);
  } finally {
    isInCall = false;
  }
}
