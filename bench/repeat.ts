import { createSolver, laplaceOf } from '../samples/conjugate-gradient/main.js';
import { expectEach, randomFloats } from './gpu/data.js';
import type { Bench } from './harness.js';

/** The conjugate-gradient sample by the wall clock, against the same iterations with a readback after each. */
export default async function timeLoops(bench: Bench): Promise<void> {
  const { gpu } = bench;
  const [side, max] = bench.small ? [8, 32] : [64, 256];
  const right = randomFloats(side * side, 41).map((value) => value - 0.5);
  const solver = createSolver(gpu, side, side, 1e-4);
  solver.sources.write(laplaceOf(right, side));
  using whole = await solver.build(max);
  using start = await gpu.graph(solver.start);
  using step = await gpu.graph(solver.step);
  const check = async (): Promise<void> => expectEach(await solver.solution.read(), (i) => right[i], 1e-2);
  const times = await bench.timeOnHost({
    ours: () => (whole.run(), check()),
    async polled() {
      for (start.run(); (await solver.done.read())[0] === 0;) step.run();
      await check();
    },
  });
  const work = `Conjugate gradient on ${side}², ${await solver.iterations()} iterations of at most ${max}`;
  bench.report(work, times.ours, 'A readback for each', times.polled);
}
