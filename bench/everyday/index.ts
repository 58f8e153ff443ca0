// Kernels as a newcomer writes them, each beside the obvious WGSL at its best workgroup size.
import { median, type Bench } from '../harness.js';
import { angles } from './angles.js';
import { applied } from './applied.js';
import { assorted } from './assorted.js';
import type { Case, Cases } from './case.js';
import { data } from './data.js';
import { graphics } from './graphics.js';
import { idioms } from './idioms.js';
import { learning } from './learning.js';
import { medium } from './medium.js';
import { mixed } from './mixed.js';
import { simulation } from './simulation.js';
import { Trial, type Entrant } from './trial.js';

export const everydayCases: Cases = (small) => ({
  ...graphics(small),
  ...simulation(small),
  ...learning(small),
  ...data(small),
  ...medium(small),
  ...assorted(small),
  ...applied(small),
  ...idioms(small),
  ...mixed(small),
  ...angles(small),
});

/** By the number of dimensions. */
// prettier-ignore
const WORKGROUP_SIZES = [
  [[64], [128], [256], [512], [1024]],
  [[8, 8], [16, 8], [16, 16], [32, 4], [32, 8], [32, 16], [64, 4], [256, 1]],
  [[4, 4, 4], [8, 8, 1], [8, 8, 4], [16, 16, 1], [32, 4, 1], [32, 4, 2], [64, 4, 1]],
];

/** The obvious WGSL at each workgroup size that the device allows, by the name that the table gives it. */
export function obviousEntrants(bench: Bench, item: Case, trial: Trial): Record<string, Entrant> {
  const sizes = (item.workgroupSizes ?? WORKGROUP_SIZES['threads' in item ? item.threads.length - 1 : 0]).filter(
    (size) => size.reduce((a, b) => a * b) <= bench.raw.limits.maxComputeInvocationsPerWorkgroup,
  );
  return Object.fromEntries(
    sizes
      .slice(0, bench.small ? 1 : undefined)
      .map((size) => [`Obvious WGSL, ${size.join(' × ')}`, trial.byHand(item, size)]),
  );
}

export const fastestOf = (entrants: Record<string, Entrant>, times: Record<string, number>): string =>
  Object.keys(entrants).reduce((a, b) => (times[a] <= times[b] ? a : b));

export default async function everyday(bench: Bench): Promise<void> {
  const ratios: { time: number; size: number; creation: number; isOfSines: boolean }[] = [];
  for (const [name, make] of Object.entries(everydayCases(bench.small))) {
    const item = make();
    const trial = new Trial(bench, item);
    const obvious = obviousEntrants(bench, item, trial);
    const ours = trial.ours();
    const tuned = item.tuned && trial.byHand(item.tuned, item.tuned.workgroupSize, item.tuned.threads);
    const fast = item.withFastMath && trial.ours(item.withFastMath);
    const rivals: Record<string, Entrant> = { ours, ...(tuned && { tuned }), ...(fast && { fast }) };
    const times = await bench.time({ ...rivals, ...obvious });
    const best = fastestOf(obvious, times);
    await trial
      .compare(obvious[best], rivals)
      .catch((cause: Error) => Promise.reject(new Error(`${name}: ${cause.message}`, { cause })));
    trial.dispose();

    const size = ours.startup.characters / obvious[best].startup.characters;
    const creation =
      ours.startup.milliseconds / median(Object.values(obvious).map(({ startup }) => startup.milliseconds));
    ratios.push({ time: times.ours / times[best], size, creation, isOfSines: !!fast });
    bench.rows.push({
      work: name,
      milliseconds: times.ours,
      against: best,
      againstMilliseconds: times[best],
      atMost: fast ? 4 : 1.05,
      size,
      creation,
    });
    if (fast) bench.report(`${name}, with fastMath`, times.fast, best, times[best], 1.05);
    if (tuned) bench.report(name, times.ours, 'Hand-tuned WGSL', times.tuned);
  }

  const times = ratios.map(({ time }) => time);
  const geometricMean = Math.exp(times.reduce((sum, time) => sum + Math.log(time), 0) / times.length);
  const worst = (ofSines: boolean): number =>
    Math.max(...ratios.filter(({ isOfSines }) => isOfSines === ofSines).map(({ time }) => time));
  bench.summaries.push(
    { name: `Time of ${times.length} everyday kernels, geometric mean`, ratio: geometricMean, atMost: 0.8 },
    { name: 'Time, median', ratio: median(times) },
    { name: 'Time, worst', ratio: worst(false), atMost: 1.05 },
    { name: 'Time, worst of those that mostly take sines', ratio: worst(true), atMost: 4 },
    { name: 'Shader size, median', ratio: median(ratios.map(({ size }) => size)), atMost: 2 },
    { name: 'Pipeline creation time, median', ratio: median(ratios.map(({ creation }) => creation)), atMost: 2 },
  );
}
