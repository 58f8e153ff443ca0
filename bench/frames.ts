import { pools } from '../runtime/core/internals.js';
import { floorOf } from './gpu/floor.js';
import type { Bench } from './harness.js';
import { frameWorks, type Work } from './primitives.js';

async function timeWork(bench: Bench, work: Work): Promise<void> {
  const { raw } = bench;
  const many = bench.small ? 1 : 200;
  const callAndWait = async (calls: number, before?: () => void): Promise<void> => {
    for (let call = 0; call < calls; call++) {
      before?.();
      work.run(undefined as never);
    }
    // A device submits what it has gathered in a microtask.
    await Promise.resolve();
    await raw.queue.onSubmittedWorkDone();
  };
  const besideFloor = async (calls: number): Promise<{ ours: number; floor: number }> => {
    const ours = (): Promise<void> => callAndWait(calls);
    const floor = await floorOf(raw, ours);
    const times = await bench.timeOnHost({ ours, floor });
    work.reset?.();
    await Promise.resolve();
    await floor();
    await work.check?.();
    return { ours: times.ours / calls, floor: times.floor / calls };
  };

  const { onGpu } = await bench.time({ onGpu: work });
  const { ours, floor } = await besideFloor(many);
  bench.report(`${work.name}, wall time`, ours, 'Its GPU time', onGpu, 2);
  bench.report(`${work.name}, wall time`, ours, 'Raw WebGPU', floor);
  const { batched } = await bench.timeOnHost({ batched: () => bench.runAndWait(work, many) });
  bench.report(`${work.name}, in one batch`, batched / many, 'Its GPU time', onGpu, 2);
  // As after a change in the scratch memory, no earlier call's commands will do.
  const { afresh } = await bench.timeOnHost({ afresh: () => callAndWait(many, () => pools.releases++) });
  bench.report(`${work.name}, planned afresh`, afresh / many, 'Its GPU time', onGpu, 2);
  if (bench.small) return;
  const alone = await besideFloor(1);
  bench.report(`${work.name}, one call alone`, alone.ours, 'Raw WebGPU', alone.floor);
}

/** At a frame's sizes the host counts too: from the first of many calls until the GPU is done, against the GPU's own time. */
export default async function timeFrames(bench: Bench): Promise<void> {
  const works = frameWorks(bench.gpu, 10_000, '10⁴');
  // Otherwise the first row would time JavaScript that is not compiled yet.
  for (let round = 0; round < (bench.small ? 0 : 20); round++)
    for (const work of works) await bench.runAndWait(work, 50);
  for (const work of works) await timeWork(bench, work);
  for (const work of frameWorks(bench.gpu, bench.small ? 20_000 : 1_000_000, '10⁶')) await timeWork(bench, work);
}
