// Numbers of 8 and 16 bits as those of 32, for the primitives that compute with them.
import type { Scratch } from '../core/internals.js';
import type { AnyBuffer, Buffer, Recorder } from '../index.js';
import { f32, u32, type f16 } from '../lang/index.js';
import { fromHalves, toHalves } from './kernels/halves.kernel.js';
import { nameOf, nothing, viewAs, type Words } from './operands.js';
import { readWords, writeWords } from './words.js';

/** Gives the bits of each. Only an integer can be shifted. */
export function readNumbers(on: Recorder, scratch: Scratch, buffer: AnyBuffer, shift?: number): Words {
  if (nameOf(buffer) !== 'f16') return readWords(on, scratch, buffer, shift);
  const floats = scratch(f32, buffer.length);
  on.run(fromHalves, { threads: buffer.length }, buffer as Buffer<f16>, floats);
  return viewAs(floats, u32);
}

export const writeNumbers: typeof writeWords = (on, scratch, buffer, count, fill, shift) => {
  if (nameOf(buffer) !== 'f16') return writeWords(on, scratch, buffer, count, fill, shift);
  const floats = scratch(f32, buffer.length);
  fill(viewAs(floats, u32));
  on.run(toHalves, { threads: buffer.length }, floats, count ?? nothing(floats, u32), buffer as Buffer<f16>);
};
