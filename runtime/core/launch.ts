import type { Heap } from './allocation.js';
import type { Grid } from './backend.js';
import { isBuffer, isCount } from './buffer.js';
import { assertWithin, fail } from './errors.js';
import { MAX_THREADS, type KernelInterface } from './format.js';
import { indirectGrid } from './indirect.js';
import { describeValue } from './scalars.js';

/** A `Launch`, before it is checked. */
export interface AnyLaunch {
  readonly threads?: unknown;
  readonly workgroups?: unknown;
  readonly indirect?: unknown;
  readonly offset?: number;
}

export function gridOf(kernel: KernelInterface, launch: AnyLaunch, heap: Heap, graph?: object): Grid<unknown> {
  const { name, workgroupSize } = kernel;
  const { threads, workgroups, indirect } = launch ?? {};
  if (+(threads !== undefined) + +(workgroups !== undefined) + +(indirect !== undefined) !== 1) {
    fail('launch', `${name}: a launch has one of threads, workgroups and indirect`);
  }
  if (threads === undefined && !workgroupSize) {
    fail('launch', `${name}: launch it with threads, or give the kernel a workgroupSize`);
  }
  if (indirect !== undefined || isBuffer(threads)) return indirectGrid(name, launch, heap, graph);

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
