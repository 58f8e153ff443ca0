// What the primitives need beyond the public API.
import type { DataType } from '../lang/index.js';
import type { Buffer, Recorder } from './api.js';
import { allocationSize, createBuffer, DeviceBuffer } from './buffer.js';
import type { RuntimeDevice } from './device.js';
import { fail } from './errors.js';
import { original } from './handle.js';
import type { EncoderRecorder } from './interop.js';
import { memoize } from './layout.js';

/** Gives a buffer of unspecified contents. */
export type Scratch = <T>(type: DataType<T>, length: number) => Buffer<T>;

interface Block {
  readonly buffer: DeviceBuffer;
  readonly size: number;
  /** A caller's encoder may still hold it, so it is left to the garbage collector. */
  recorded?: boolean;
}

const MAX_IDLE_BLOCKS = 16;

/** A device's idle blocks, the longest idle first. */
const poolOf = memoize((_: RuntimeDevice): Block[] => []);

/** How many blocks have left the pool of any device. */
export const pools = { releases: 0 };

function release(block: Block): void {
  pools.releases++;
  if (!block.recorded) block.buffer.dispose();
}

function take(device: RuntimeDevice, type: DataType<unknown>, length: number): Block {
  const pool = poolOf(device);
  const size = allocationSize(device.heap, type, length);
  const [best] = pool.filter((block) => block.size >= size).sort((a, b) => a.size - b.size);
  if (best) return pool.splice(pool.indexOf(best), 1)[0];
  // The new block takes over from the largest one that was too small, so growing inputs leave no trail behind.
  const [outgrown] = pool.filter((block) => block.size * 2 > size).sort((a, b) => b.size - a.size);
  if (outgrown) release(pool.splice(pool.indexOf(outgrown), 1)[0]);
  return { buffer: createBuffer(device.heap, type, length), size };
}

/**
 * Runs `work` as one batch, with buffers that are valid until it returns. They are pooled, or in a graph transient.
 * Only `run`, `copy` and `clear` may touch them: a `write` would overtake work that is recorded and not yet submitted.
 */
export function withScratch(given: Recorder, work: (scratch: Scratch) => void): void {
  const on = original(given);
  const inGraph = (on as { scratch?: Scratch } | undefined)?.scratch;
  if (inGraph) return work(inGraph);
  // Known by their members, since compiled kernels import this file and must not bring every backend with them.
  const device = on?.device as unknown as RuntimeDevice | undefined;
  if (!device?.heap) fail('argument', 'on must be a device, a recorder or a graph');
  const { encoder } = on as Partial<Pick<EncoderRecorder, 'encoder'>>;

  const taken: Block[] = [];
  const scratch = (type: DataType<unknown>, length: number): DeviceBuffer => {
    const block = take(device, type, length);
    block.recorded ||= encoder !== undefined;
    device.heap.backend.recycle?.(block.buffer.allocation.memory);
    taken.push(block);
    return new DeviceBuffer(block.buffer.allocation, type, length);
  };
  try {
    const batch = (): void => device.batch(() => work(scratch as unknown as Scratch));
    if (encoder) device.heap.backend.record!(encoder, batch);
    else batch();
  } finally {
    const pool = poolOf(device);
    pool.push(...taken);
    while (pool.length > Math.max(MAX_IDLE_BLOCKS, taken.length)) release(pool.shift()!);
  }
}
