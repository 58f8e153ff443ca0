// Kernels as a newcomer writes them, each beside the obvious WGSL at its best workgroup size.
import { median, type Bench } from '../harness.js';
import { measureAll } from '../workers.js';
import { angles } from './angles.js';
import { applied } from './applied.js';
import { assorted } from './assorted.js';
import type { Case, Cases } from './case.js';
import { data } from './data.js';
import { further } from './further.js';
import { graphics } from './graphics.js';
import { idioms } from './idioms.js';
import { learning } from './learning.js';
import { medium } from './medium.js';
import { mixed } from './mixed.js';
import { simulation } from './simulation.js';
import { Trial, type Entrant } from './trial.js';
import { varied } from './varied.js';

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
  ...varied(small),
  ...further(small),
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

/** So many kernels get fewer batches than the other suites' do, behind fewer copies. */
const HEATS = { rounds: 1, leadIn: 20 };
const FINALS = { rounds: 4, leadIn: 50 };
/** The fewest samples of a creation time. */
const CREATIONS = 3;

/** In milliseconds. */
interface Measurement {
  readonly times: Readonly<Record<string, number>>;
  /** The name of the fastest obvious shader. */
  readonly best: string;
  readonly size: number;
  readonly creation: number;
}

async function prepare(bench: Bench, name: string, item: Case): Promise<() => Promise<Measurement>> {
  const trial = new Trial(bench, item);
  const obvious = obviousEntrants(bench, item, trial);
  const ours = trial.ours();
  const tuned = item.tuned && trial.byHand(item.tuned, item.tuned.workgroupSize, item.tuned.threads);
  const fast = item.withFastMath && trial.ours(item.withFastMath);
  const rivals: Record<string, Entrant> = { ours, ...(tuned && { tuned }), ...(fast && { fast }) };
  const creationOf = (entrants: readonly Entrant[]): number =>
    median([
      ...entrants.map(({ startup }) => startup.milliseconds),
      ...trial.creationTimes(entrants[0], Math.max(0, CREATIONS - entrants.length)),
    ]);
  const creation = creationOf([ours]) / creationOf(Object.values(obvious));
  await trial
    .compare(Object.values(obvious)[0], rivals)
    .catch((cause: Error) => Promise.reject(new Error(`${name}: ${cause.message}`, { cause })));

  return async () => {
    const heats = await bench.time(obvious, HEATS);
    const byTime = Object.entries(obvious).sort(([a], [b]) => heats[a] - heats[b]);
    const finalists = Object.fromEntries(
      byTime.filter(([size], place) => place < 2 || (place < 3 && heats[size] < 1.03 * heats[byTime[0][0]])),
    );
    const times = await bench.time({ ...rivals, ...finalists }, FINALS);
    trial.dispose();
    const best = fastestOf(finalists, times);
    const size = ours.startup.characters / obvious[best].startup.characters;
    return { times, best, size, creation };
  };
}

export default async function everyday(bench: Bench): Promise<void> {
  const cases = Object.entries(everydayCases(bench.small));
  const { jobs, small } = bench;
  const measurements = await measureAll({ suite: 'everyday', count: cases.length, jobs, small }, (index) =>
    prepare(bench, cases[index][0], cases[index][1]()),
  );
  measurements.forEach(({ times, best, size, creation }, index) => {
    const [work] = cases[index];
    const againstMilliseconds = times[best];
    bench.rows.push({
      work,
      milliseconds: times.ours,
      against: best,
      againstMilliseconds,
      atMost: 1.05,
      size,
      creation,
    });
    if (times.fast) bench.report(`${work}, with fastMath`, times.fast, best, againstMilliseconds, 1.05);
    if (times.tuned) bench.report(work, times.ours, 'Hand-tuned WGSL', times.tuned);
  });

  const ratios = measurements.map(({ times, best }) => times.ours / times[best]);
  const geometricMean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  bench.summaries.push(
    { name: `Time of ${ratios.length} everyday kernels, geometric mean`, ratio: geometricMean, atMost: 0.8 },
    { name: 'Time, median', ratio: median(ratios) },
    { name: 'Time, worst', ratio: Math.max(...ratios), atMost: 1.05 },
    { name: 'Shader size, median', ratio: median(measurements.map(({ size }) => size)), atMost: 2 },
    { name: 'Pipeline creation time, median', ratio: median(measurements.map(({ creation }) => creation)), atMost: 2 },
  );
}
