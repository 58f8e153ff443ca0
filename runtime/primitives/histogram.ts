import { withScratch } from '../core/internals.js';
import { describeValue } from '../core/scalars.js';
import type { Buffer, BufferOf, Recorder } from '../index.js';
import { u32 } from '../lang/index.js';
import { countDirectly, countInWorkgroups, MAX_SHARED_BINS, TILE } from './kernels/histogram.kernel.js';
import { readNumbers } from './numbers.js';
import { nameOf, nothing, Operands, wordsEach, type CountOption } from './operands.js';
import { planBins } from './plan-bins.js';
import { chooseTiled } from './route.js';
import { throughCache } from './through-cache.js';

/** What `histogram` takes. Values outside the range are not counted. */
export interface HistogramOptions extends CountOption {
  min: number;
  max: number;
}

/** Enough to fill a large GPU. Each one more adds its own counts to the bins. */
const MAX_WORKGROUPS = 1024;

/** Counts values into `bins.length` equal bins from `min` up to, but not including, `max`. It replaces the old counts. */
export function histogram<T>(on: Recorder, input: Buffer<T>, bins: BufferOf<u32>, options: HistogramOptions): void {
  if (throughCache(histogram, on, [input, bins, options])) return;
  const operands = new Operands('histogram', on);
  const from = operands.take('input', input, 'read');
  const kind = operands.kindOf('input', from);
  if (wordsEach(from) > 1) operands.reject(`input must have numbers of at most 32 bits, not ${nameOf(from)}`);
  const to = operands.words('bins', bins, 'write', 1);
  const [min, max] = [options?.min, options?.max];
  if (!Number.isFinite(min) || !Number.isFinite(max) || min >= max) {
    operands.reject(
      `min and max must be finite, and min the smaller, not ${describeValue(min)} and ${describeValue(max)}`,
    );
  }
  const count = operands.options(options, 'min', 'max');
  const binning = planBins(`${kind}32`, min, max, to.length);

  withScratch(on, (scratch) => {
    on.clear(to);
    if (!binning) return;
    const choices = { workgroups: countInWorkgroups[binning.kind] };
    const tiled = to.length <= MAX_SHARED_BINS && chooseTiled(on.device, choices, (kernel) => kernel);
    const launch = tiled
      ? { workgroups: Math.min(Math.ceil(from.length / TILE), MAX_WORKGROUPS) }
      : { threads: from.length };
    const words = readNumbers(on, scratch, from);
    on.run(tiled || countDirectly, launch, words, count ?? nothing(words, u32), to, binning);
  });
}
