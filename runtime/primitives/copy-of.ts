import type { Scratch } from '../core/internals.js';
import type { AnyBuffer, Buffer, Recorder } from '../index.js';

/** The same elements in scratch memory. */
export function copyOf(on: Recorder, scratch: Scratch, buffer: AnyBuffer): Buffer<unknown> {
  const copy = scratch(buffer.type, buffer.length);
  on.copy(buffer as typeof copy, copy);
  return copy;
}
