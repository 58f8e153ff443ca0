import { u32 } from 'typekernel';
import type { Bench } from '../harness.js';
import { prepareTinyRuns } from '../peers/typegpu.js';
import { expectEach } from './data.js';
import { raise } from './tiny.kernel.js';

const THREADS = 64;

export default async function tinyRuns(bench: Bench): Promise<void> {
  const { gpu } = bench;
  const runs = bench.small ? 30 : 3000;
  const totals = gpu.buffer(u32, THREADS);
  const peer = prepareTinyRuns(bench.raw, THREADS);
  const series = (run: (amount: number) => void, read: () => Promise<ArrayLike<number>>): (() => Promise<void>) => {
    let total = 0;
    return async () => {
      for (let amount = 1; amount <= runs; amount++) run(amount);
      total += (runs * (runs + 1)) / 2;
      expectEach(await read(), () => total);
    };
  };
  const times = await bench.timeOnHost({
    ours: series(
      (amount) => gpu.run(raise, { threads: THREADS }, totals, amount),
      () => totals.read(),
    ),
    typegpu: series(peer.run, peer.read),
  });
  bench.report('3,000 tiny runs', times.ours, 'TypeGPU', times.typegpu, 1 / 3);
}
