import type { Heap } from './allocation.js';
import type { Grid } from './backend.js';
import { isBuffer, isCount } from './buffer.js';
import { fail } from './errors.js';
import { original } from './handle.js';
import type { AnyLaunch } from './launch.js';
import { typeName } from './type-name.js';

/** The grid of a launch whose counts are in a buffer. */
export function indirectGrid(name: string, launch: AnyLaunch, heap: Heap, graph?: object): Grid<unknown> {
  const { threads, indirect, offset = 0 } = launch;
  const [counts, key, length] = threads ? [original(threads), 'threads', 1] : [original(indirect), 'indirect', 3];
  const fits = isBuffer(counts) && isCount(offset) && offset + length <= counts.length;
  if (!fits || typeName(counts.type.layout) !== 'u32') {
    fail('launch', `${name}: ${key} must be a buffer with ${length} u32 from element ${offset} on`);
  }
  const memory = counts.memoryFor(`${name}: ${key}`, heap, graph);
  const range = { memory, offset: counts.byteOffset + offset * 4, size: length * 4 };
  return { kind: threads ? 'indirectThreads' : 'indirectWorkgroups', counts: range };
}
