import { Resource, type Allocation, type Heap } from './allocation.js';
import type { ByteRange } from './backend.js';
import type { ElementType } from './element-type.js';
import { assertWithin, fail } from './errors.js';
import { original, unwrapCalls } from './handle.js';
import { roundUp } from './layout.js';
import type { Issuer } from './recorder.js';
import { wrongArgument } from './scalars.js';
import { bytesOf, packElements } from './pack.js';
import { tables } from './sharing.js';
import { unpackElements } from './unpack.js';

export const isCount = (value: unknown): value is number => Number.isInteger(value) && (value as number) >= 0;

export function wholeNumber(what: string, value: unknown, most = Infinity): number {
  if (isCount(value) && value <= most) return value;
  const range = most < Infinity ? ` from 0 to ${most}` : '';
  wrongArgument(what, `a whole number${range}`, value);
}

export function assertDataType(type: ElementType): void {
  if (!type?.layout) wrongArgument('type', 'a data type, such as f32 or a struct<T>()', type);
  type.share?.(tables());
}

/** The bytes to allocate for so many elements: never none, since shaders cannot bind less than one element. */
export function allocationSize({ backend }: Heap, type: ElementType, length: number): number {
  assertDataType(type);
  const size = roundUp(Math.max(wholeNumber('length', length), 1) * type.stride, 4);
  assertWithin("The buffer's size in bytes", size, 'maxBufferSize', backend.limits.maxBufferSize);
  return size;
}

export function createBuffer(heap: Heap, type: ElementType, length: number): DeviceBuffer {
  const backend = heap.use();
  const allocation = heap.track(backend.createBuffer(allocationSize(heap, type, length)), (memory) =>
    backend.destroyBuffer(memory),
  );
  return new DeviceBuffer(allocation, type, length, 0, true);
}

/** The public `Buffer`. */
export class DeviceBuffer extends Resource {
  // Only a buffer of columns has these.
  declare readonly columns?: readonly DeviceBuffer[];
  /** Those of another such buffer, which must have this one's type and length. */
  columnsOf?(what: string, other: unknown): readonly DeviceBuffer[];
  mapColumns?(map: (column: DeviceBuffer, index: number) => DeviceBuffer): DeviceBuffer;
  copy?(on: Pick<Issuer, 'copy'>, to: DeviceBuffer): void;
  clear?(on: Pick<Issuer, 'clear'>): void;

  constructor(
    allocation: Allocation,
    readonly type: ElementType,
    readonly length: number,
    readonly byteOffset = 0,
    owner = false,
  ) {
    super(allocation, owner);
  }

  get byteLength(): number {
    return this.length * this.type.stride;
  }

  get raw(): unknown {
    const buffer = original(this);
    return buffer.allocation.heap.backend.expose(buffer.memoryFor('The buffer'));
  }

  rangeFor(what: string, heap?: Heap, graph?: object): ByteRange<unknown> {
    return { memory: this.memoryFor(what, heap, graph), offset: this.byteOffset, size: this.byteLength };
  }

  write(data: ArrayLike<unknown>, start = 0): void {
    this.writeBytes(packElements(this.type, data), wholeNumber('start', start, this.length) * this.type.stride);
  }

  writeBytes(data: ArrayBufferLike | ArrayBufferView, byteOffset = 0): void {
    const { memory, offset, size } = this.rangeFor('The buffer');
    const bytes = bytesOf(data);
    const end = wholeNumber('byteOffset', byteOffset) + bytes.length;
    const unit = Math.min(this.type.align, 4);
    if (end > size) fail('argument', `The data ends at byte ${end}, and the buffer at ${size}`);
    if (byteOffset % unit || end % unit) fail('argument', `The data must start and end at a multiple of ${unit} bytes`);
    if (bytes.length)
      this.allocation.heap.backend.write({ memory, offset: offset + byteOffset, size: bytes.length }, bytes);
  }

  async read(start = 0, count = this.length - start): Promise<ArrayLike<unknown>> {
    wholeNumber('count', count, this.length - wholeNumber('start', start, this.length));
    return unpackElements(this.type, await this.subarray(start, start + count).readBytes());
  }

  async readBytes(): Promise<ArrayBuffer> {
    const range = this.rangeFor('The buffer');
    return range.size ? this.allocation.heap.backend.read(range) : new ArrayBuffer(0);
  }

  subarray(start: number, end = this.length): DeviceBuffer {
    const { allocation, type } = this;
    this.memoryFor('The buffer', allocation.heap, allocation.graph);
    wholeNumber('start', start, wholeNumber('end', end, this.length));
    return new DeviceBuffer(allocation, type, end - start, this.byteOffset + start * type.stride);
  }
}
unwrapCalls(DeviceBuffer.prototype);

export const isBuffer = (value: unknown): value is DeviceBuffer => !!(value as DeviceBuffer | undefined)?.rangeFor;

export function asBuffer(what: string, value: unknown): DeviceBuffer {
  return isBuffer(value) ? original(value) : wrongArgument(what, 'a buffer', value);
}
