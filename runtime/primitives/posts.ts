// The host's part in kernels/look-back.ts.
import type { Scratch } from '../core/internals.js';
import type { Recorder } from '../index.js';
import { u32 } from '../lang/index.js';
import { zeroWords } from './kernels/posts.kernel.js';
import type { Words } from './operands.js';

/** How often a workgroup looks for another's post before it does that one's work itself. */
export const PATIENCE = 64;

/** Scratch words, of which the first `zeros` are zero. A `clear` would end the compute pass, which costs more than a run. */
export function zeroed(on: Recorder, scratch: Scratch, length: number, zeros = length): Words {
  const words = scratch(u32, length);
  on.run(zeroWords.workgroups, { threads: zeros }, words);
  return words;
}
