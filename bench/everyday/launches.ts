// Some of the everyday kernels on subarrays, and with counts that only the GPU knows.
import type { Bench } from '../harness.js';
import { everydayCases, fastestOf, obviousEntrants } from './index.js';
import { Trial, type Entrant } from './trial.js';

const NAMES = [
  '5×5 convolution',
  'Game of Life, wrapping',
  'Wave step, from a flat index',
  'Naive matrix product',
  'CSR sparse product, 16 a row',
  'FIR filter of 33 taps',
];

/** In elements. It keeps rows as aligned as the obvious WGSL has them. */
const START = 64;

export default async function launches(bench: Bench): Promise<void> {
  const cases = everydayCases(bench.small);
  for (const name of NAMES) {
    const item = cases[name]();
    const [trial, shifted] = [new Trial(bench, item), new Trial(bench, item, START)];
    const obvious = obviousEntrants(bench, item, trial);
    const ours: Record<string, Entrant> = { 'on subarrays': shifted.ours() };
    if ('threads' in item && item.threads.length === 1) ours['launched indirectly'] = trial.indirect(item.threads[0]);
    const times = await bench.time({ ...obvious, ...ours });
    const best = fastestOf(obvious, times);
    await trial.compare(obvious[best], ours);
    for (const each of [trial, shifted]) each.dispose();
    for (const how of Object.keys(ours)) bench.report(`${name}, ${how}`, times[how], best, times[best]);
  }
}
