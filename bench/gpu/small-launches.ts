import type { Bench } from '../harness.js';
import { timeAdd } from './add.js';
import { timeBounce } from './bounce.js';

export default async function smallLaunches(bench: Bench): Promise<void> {
  for (const threads of bench.small ? [1_000] : [1_000, 30_000, 500_000]) {
    for (const [work, time] of Object.entries({ Add: timeAdd, 'Particle update': timeBounce })) {
      const times = await time(bench, threads);
      bench.report(
        `${work}, ${threads.toLocaleString('en')}`,
        times.ours,
        'WGSL, workgroup 256',
        times['WGSL, workgroup 256'],
      );
    }
  }
}
