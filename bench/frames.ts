import { floorOf } from './gpu/floor.js';
import type { Bench } from './harness.js';
import { frameWorks } from './primitives.js';

/** At a frame's sizes the host counts too: from the first of many calls until the GPU is done, against the GPU's own time. */
export default async function timeFrames(bench: Bench): Promise<void> {
  const { gpu, raw, small } = bench;
  const calls = small ? 1 : 200;
  for (const [length, size] of [
    [10_000, '10⁴'],
    [small ? 20_000 : 1_000_000, '10⁶'],
  ] as const) {
    for (const work of frameWorks(gpu, length, size)) {
      const { onGpu } = await bench.time({ onGpu: work });
      const ours = async (): Promise<void> => {
        for (let call = 0; call < calls; call++) work.run(undefined as never);
        // A device submits what it has gathered in a microtask.
        await Promise.resolve();
        await raw.queue.onSubmittedWorkDone();
      };
      const floor = await floorOf(raw, ours);
      const times = await bench.timeOnHost({ ours, floor });
      bench.report(`${work.name}, wall time`, times.ours / calls, 'Its GPU time', onGpu, 2);
      bench.report(`${work.name}, wall time`, times.ours / calls, 'Raw WebGPU', times.floor / calls);

      work.reset?.();
      await Promise.resolve();
      await floor();
      await work.check?.();

      const { batched } = await bench.timeOnHost({ batched: () => bench.runAndWait(work, calls) });
      bench.report(`${work.name}, wall time in one batch`, batched / calls, 'Its GPU time', onGpu, 2);
    }
  }
}
