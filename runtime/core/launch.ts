import type { Heap } from './allocation.js';
import type { Grid } from './backend.js';
import { DeviceBuffer } from './buffer.js';
import { assertWithin, fail } from './errors.js';
import { MAX_THREADS, type KernelInterface } from './format.js';
import { typeName } from './layout.js';
import { describeValue } from './pack.js';

/** A `Launch`, before it is checked. */
export interface AnyLaunch {
  readonly threads?: unknown;
  readonly workgroups?: unknown;
  readonly indirect?: unknown;
  readonly offset?: number;
}

const isCount = (value: unknown): value is number => Number.isInteger(value) && (value as number) >= 0;

export function gridOf(kernel: KernelInterface, launch: AnyLaunch, heap: Heap, graph?: object): Grid<unknown> {
  const { name, workgroupSize } = kernel;
  const { threads, workgroups, indirect, offset = 0 } = launch ?? {};
  if (+(threads !== undefined) + +(workgroups !== undefined) + +(indirect !== undefined) !== 1) {
    fail('launch', `${name}: a launch has one of threads, workgroups and indirect`);
  }
  if (threads === undefined && !workgroupSize) {
    fail('launch', `${name}: launch it with threads, or give the kernel a workgroupSize`);
  }

  if (indirect !== undefined || threads instanceof DeviceBuffer) {
    const [counts, key, length] = threads ? [threads, 'threads', 1] : [indirect, 'indirect', 3];
    const fits = counts instanceof DeviceBuffer && isCount(offset) && offset + length <= counts.length;
    if (!fits || typeName(counts.type.layout) !== 'u32') {
      fail('launch', `${name}: ${key} must be a buffer with ${length} u32 from element ${offset} on`);
    }
    const memory = counts.memoryFor(`${name}: ${key}`, heap, graph);
    const range = { memory, offset: counts.byteOffset + offset * 4, size: length * 4 };
    return { kind: threads ? 'indirectThreads' : 'indirectWorkgroups', counts: range };
  }

  const extent = threads ?? workgroups;
  const sides: unknown[] = Array.isArray(extent) ? extent : [extent];
  const total: [number, number, number] = [1, 1, 1];
  for (let axis = 0; axis < 3 || axis < sides.length; axis++) {
    const side = axis && sides[axis] === undefined ? 1 : sides[axis];
    if (axis > 2 || !isCount(side))
      fail(
        'launch',
        `${name}: a launch is up to three whole numbers, not ${Array.isArray(extent) ? extent : describeValue(extent)}`,
      );
    total[axis] = threads === undefined ? side * workgroupSize![axis] : side;
    assertWithin('The number of threads along one axis', total[axis], 'maxThreads', MAX_THREADS);
  }
  return { kind: 'threads', threads: total };
}
