import { withScratch } from '../core/internals.js';
import type { Buffer, BufferOf, Recorder } from '../index.js';
import { u32, u8 } from '../lang/index.js';
import { scanCounts } from './folder.js';
import { compactions, FLAGS_A_MASK, maskFlags, moveKept, takeLast } from './kernels/compact.kernel.js';
import { WORDS_A_TILE } from './kernels/look-back.js';
import { firstOf, NO_OPTIONS, nothing, Operands, wordsEach, type CountOption } from './operands.js';
import { PATIENCE, zeroed } from './posts.js';
import { chooseTiled, TILES_ALONE } from './route.js';
import { throughCache } from './through-cache.js';
import { readWords, writeWords } from './words.js';

/** Packs, in order, the elements whose flag is not zero. `kept[0]` gets their full number, even if `output` is too short. */
export function compact<T>(
  on: Recorder,
  input: Buffer<T>,
  flags: BufferOf<u32> | BufferOf<u8>,
  output: BufferOf<NoInfer<T>>,
  kept: BufferOf<u32>,
  options: CountOption = NO_OPTIONS,
): void {
  if (throughCache(compact, on, [input, flags, output, kept, options])) return;
  const operands = new Operands('compact', on);
  const from = operands.take('input', input, 'read');
  const marks = operands.take('flags', flags, 'read', [u32, u8], from.length);
  const to = operands.take('output', output, 'write', [from.type]);
  const total = operands.words('kept', kept, 'write', 1).subarray(0, 1);
  const count = operands.options(options);

  withScratch(on, (scratch) => {
    const marked = readWords(on, scratch, firstOf(marks, from.length));
    const used = count ?? nothing(marked, u32);
    const words = readWords(on, scratch, from);
    const tiled = chooseTiled(on.device, compactions, ({ kernel }) => kernel);
    writeWords(on, scratch, to, total, (moved) => {
      if (tiled) {
        const workgroups = from.length > TILES_ALONE * tiled.tile ? Math.ceil(from.length / tiled.tile) : 1;
        const posts = workgroups > 1 ? zeroed(on, scratch, WORDS_A_TILE * workgroups) : scratch(u32, 0);
        return on.run(
          tiled.kernel,
          { workgroups },
          words,
          marked,
          used,
          posts,
          moved,
          total,
          wordsEach(from),
          PATIENCE,
        );
      }
      const groups = Math.max(Math.ceil(from.length / FLAGS_A_MASK), 1);
      const [masks, counts, ends] = [scratch(u32, groups), scratch(u32, groups), scratch(u32, groups)];
      on.run(maskFlags, { threads: groups }, marked, used, masks, counts);
      scanCounts(on, scratch, counts, ends, true);
      on.run(takeLast, { threads: 1 }, ends, total);
      on.run(moveKept, { threads: words.length }, words, masks, ends, moved, wordsEach(from));
    });
  });
}
