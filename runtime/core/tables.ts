import { dataType } from '../lang/data-type.js';
import type { Heap } from './allocation.js';
import { createBuffer, type DeviceBuffer } from './buffer.js';
import { addArguments } from './extra-arguments.js';
import type { BufferParameter, CompiledKernel } from './format.js';
import { memoize } from './layout.js';

function upload(heap: Heap, { element, stride, contents }: BufferParameter): DeviceBuffer {
  const words = Uint32Array.from(contents!);
  const buffer = createBuffer(heap, dataType(element), words.byteLength / stride);
  buffer.writeBytes(words);
  return buffer;
}

/** Has each run pass the kernel's long tables, which a device uploads at the first. */
export function passTables(kernel: CompiledKernel): void {
  const tables = kernel.parameters.filter((each): each is BufferParameter => 'contents' in each);
  const buffersOf = memoize((heap: Heap) => tables.map((table) => upload(heap, table)));
  addArguments(kernel, tables.length + (kernel.throws ? 1 : 0), buffersOf);
}
