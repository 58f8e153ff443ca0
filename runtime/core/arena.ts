// Subarrays of one buffer in one call. A GPU lets a command that writes a buffer reach it in only one way, so one of
// each two such subarrays goes through scratch memory.
import type { DataType } from '../lang/index.js';
import { refuseCopy, refuseRun } from './aliasing.js';
import type { Recorder } from './api.js';
import type { DeviceBuffer } from './buffer.js';
import { isWritten, type BufferParameter, type CompiledKernel } from './format.js';
import { withScratch } from './internals.js';
import type { AnyLaunch } from './launch.js';
import { overlap } from './overlap.js';
import type { CheckingRecorder } from './recorder.js';

/** Issues a run in another way, which is then checked again. */
export type Apart = (on: CheckingRecorder) => void;

function withCopy(on: CheckingRecorder, buffer: DeviceBuffer, work: (copy: DeviceBuffer) => void): void {
  withScratch(on as unknown as Recorder, (scratch) => {
    const copy = scratch(buffer.type as DataType<unknown>, buffer.length) as unknown as DeviceBuffer;
    on.copy(buffer, copy);
    work(copy);
  });
}

/** For two arguments in one memory, of which one is written. The one that takes fewer bytes to copy moves. */
export function keepApart(
  kernel: CompiledKernel,
  a: number,
  b: number,
  launch: AnyLaunch,
  args: readonly unknown[],
): Apart | undefined {
  const [buffers, parameters] = [args as DeviceBuffer[], kernel.parameters as BufferParameter[]];
  if (overlap(buffers[a], buffers[b])) refuseRun(kernel, a, b);
  if (buffers[a].allocation.heap.backend.name === 'cpu') return undefined;
  const cost = (k: number): number => buffers[k].byteLength * (isWritten(parameters[k].access) ? 2 : 1);
  const moved = cost(a) < cost(b) ? a : b;
  return (on) =>
    withCopy(on, buffers[moved], (copy) => {
      on.issue(kernel, launch, args.with(moved, copy));
      if (isWritten(parameters[moved].access)) on.copy(copy, buffers[moved]);
    });
}

export function copyWithin(on: CheckingRecorder, from: DeviceBuffer, to: DeviceBuffer): void {
  if (overlap(from, to)) refuseCopy();
  withCopy(on, from, (copy) => on.copy(copy, to));
}
