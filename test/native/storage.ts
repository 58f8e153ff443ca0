import type { BufferParameter } from '../../runtime/core/format.js';
import { roundUp } from '../../runtime/core/layout.js';
import type { Gl } from './gl.js';
import { createBuffer, deleteBuffer, readBuffer } from './objects.js';
import { elementNumbers, readSlot, slotsOf, writeSlot } from './values.js';

/** Elements on either side of the argument. A read that strays there is not zero, and a write there is noticed. */
export const MARGIN = 3;
const FILLING = 0x5a;

/** A buffer argument, which has `MARGIN` elements before and after it in its GL buffer. */
export class Storage {
  name = 0;
  readonly length: number;
  private readonly slots;
  private readonly size: number;
  private readonly bytes: Uint8Array;
  /** Where its first margin lies in the GL buffer. */
  private base = 0;

  constructor(
    private readonly gl: Gl,
    private readonly parameter: BufferParameter,
    contents: number | ArrayLike<unknown>,
  ) {
    const { element, stride } = parameter;
    this.slots = slotsOf(element);
    const numbers = typeof contents === 'number' ? [] : elementNumbers(element, contents);
    this.length = typeof contents === 'number' ? contents : numbers.length / this.slots.length;
    this.size = (this.length + 2 * MARGIN) * stride;
    const bytes = new Uint8Array(this.size).fill(FILLING).fill(0, MARGIN * stride, -MARGIN * stride);
    const view = new DataView(bytes.buffer);
    for (let k = 0; k < numbers.length; k++) writeSlot(view, this.baseOf(k), this.slotOf(k), numbers[k]);
    this.bytes = bytes;
  }

  /** Puts them in one GL buffer, one after another. Gives its size, and the byte at which each one's elements start. */
  static upload(storages: readonly Storage[]): { size: number; starts: number[] } {
    // Shaders see whole words.
    const length = roundUp(
      storages.reduce((sum, { size }) => sum + size, 0),
      4,
    );
    const bytes = new Uint8Array(
      Buffer.concat(
        storages.map(({ bytes }) => bytes),
        length,
      ),
    );
    const name = createBuffer(storages[0].gl, bytes.buffer);
    let size = 0;
    const starts = storages.map((storage) => {
      [storage.name, storage.base] = [name, size];
      size += storage.size;
      return storage.base + MARGIN * storage.parameter.stride;
    });
    return { size, starts };
  }

  /** All the elements' numbers in a row. */
  read(): ArrayLike<number> {
    const bytes = readBuffer(this.gl, this.name, this.base + this.size).slice(this.base);
    const margin = MARGIN * this.parameter.stride;
    const outside = [...new Uint8Array(bytes, 0, margin), ...new Uint8Array(bytes, this.size - margin)];
    if (outside.some((byte) => byte !== FILLING)) throw new Error(`The shader wrote outside ${this.parameter.name}`);
    const view = new DataView(bytes);
    const numbers = Array.from({ length: this.length * this.slots.length }, (_, k) =>
      readSlot(view, this.baseOf(k), this.slotOf(k)),
    );
    // In a plain array, a number would be taken for an optional value, and not for its tag.
    return numbers.some((number) => typeof number === 'bigint') ? numbers : Float64Array.from(numbers);
  }

  dispose(): void {
    deleteBuffer(this.gl, this.name);
  }

  private baseOf(position: number): number {
    return (MARGIN + Math.floor(position / this.slots.length)) * this.parameter.stride;
  }

  private slotOf(position: number) {
    return this.slots[position % this.slots.length];
  }
}
