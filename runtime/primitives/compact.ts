import { withScratch } from '../core/internals.js';
import type { Buffer, BufferOf, Recorder } from '../index.js';
import { u32 } from '../lang/index.js';
import { scanCounts } from './fold.js';
import { FLAGS_A_MASK, maskFlags, moveKept, takeLast } from './kernels/compact.kernel.js';
import { nothing, Operands, viewAs, type CountOption } from './operands.js';

/** Packs, in order, the elements whose flag is not zero. `kept[0]` gets their full number, even if `output` is too short. */
export function compact<T>(
  on: Recorder,
  input: Buffer<T>,
  flags: BufferOf<u32>,
  output: BufferOf<NoInfer<T>>,
  kept: BufferOf<u32>,
  options: CountOption = {},
): void {
  const operands = new Operands('compact', on);
  const from = operands.take('input', input, 'read');
  const wordsEach = operands.wordsEach('input', from);
  const marks = operands.words('flags', flags, 'read', from.length).subarray(0, from.length);
  const to = operands.take('output', output, 'write', from.type);
  const total = operands.words('kept', kept, 'write', 1).subarray(0, 1);
  const count = operands.options(options) ?? nothing(marks, u32);

  withScratch(on, (scratch) => {
    const groups = Math.max(Math.ceil(from.length / FLAGS_A_MASK), 1);
    const [masks, counts, ends] = [scratch(u32, groups), scratch(u32, groups), scratch(u32, groups)];
    on.run(maskFlags, { threads: groups }, marks, count, masks, counts);
    scanCounts(on, scratch, counts, ends, true);
    on.run(moveKept, { threads: from.length * wordsEach }, viewAs(from, u32), masks, ends, viewAs(to, u32), wordsEach);
    on.run(takeLast, { threads: 1 }, ends, total);
  });
}
