// A primitive is several runs, so it checks all its arguments first: a bad one then changes no data.
import { asBuffer, DeviceBuffer, isBuffer } from '../core/buffer.js';
import { closestTo } from '../core/closest.js';
import type { RuntimeDevice } from '../core/device.js';
import { assertWithin, fail } from '../core/errors.js';
import { original } from '../core/handle.js';
import { assertOptions } from '../core/options.js';
import { overlap } from '../core/overlap.js';
import { typeName } from '../core/type-name.js';
import { describeValue } from '../core/scalars.js';
import type { AnyBuffer, Buffer, BufferOf, DataType, Recorder } from '../index.js';
import { u32 } from '../lang/index.js';

/** What every primitive takes. */
export interface CountOption {
  /** A buffer whose first element says how many elements are in use. It is cut to the input's length. */
  count?: BufferOf<u32>;
}

export type Words = Buffer<u32>;

/** The same memory, as other elements. */
export function viewAs<T>(buffer: AnyBuffer, type: DataType<T>, length = buffer.byteLength / type.stride): Buffer<T> {
  const { allocation, byteOffset } = asBuffer('buffer', buffer);
  return new DeviceBuffer(allocation, type, length, byteOffset) as unknown as Buffer<T>;
}

/** No elements, for an input that a kernel is to do without. `beside` is a buffer that it only reads. */
export function nothing<T>(beside: AnyBuffer, type: DataType<T>): Buffer<T> {
  return new DeviceBuffer(asBuffer('buffer', beside).allocation, type, 0) as unknown as Buffer<T>;
}

export const firstOf = (buffer: AnyBuffer, length: number): AnyBuffer => viewAs(buffer, buffer.type, length);

/** Whether both are buffers that start at the same place, with elements of one size. */
export const isSameMemory = (a: unknown, b: unknown): boolean =>
  isBuffer(a) &&
  isBuffer(b) &&
  original(a).allocation.memory === original(b).allocation.memory &&
  a.byteOffset === b.byteOffset &&
  a.type.stride === b.type.stride;

export const nameOf = ({ type }: AnyBuffer): string => typeName(type.layout);

/** Whether an element may start inside a word. */
export const isPacked = ({ type }: AnyBuffer): boolean => type.stride % 4 !== 0;

/** Elements are moved as words. Of a packed one, each word holds one byte or two. */
export const wordsEach = ({ type: { stride } }: AnyBuffer): number => stride / Math.min(stride & -stride, 4);

/** Unsigned, signed or float. */
export type NumberKind = 'u' | 'i' | 'f';

/** One object of options may serve several primitives. */
const ALL_OPTIONS = ['count', 'op', 'inclusive', 'values', 'descending', 'min', 'max'];

/** The default, which needs no checking. */
export const NO_OPTIONS = {};

export class Operands {
  readonly #seen: { name: string; memory: unknown; buffer: DeviceBuffer; written: boolean }[] = [];

  constructor(
    readonly primitive: string,
    readonly on: Recorder,
  ) {
    if (!(on?.device as unknown as RuntimeDevice | undefined)?.heap)
      this.reject('on must be a device, a recorder or a graph');
  }

  reject(message: string): never {
    fail('argument', `${this.primitive}: ${message}`);
  }

  /** Checks a buffer. `types` are those that it may have, if not any. */
  take(name: string, value: unknown, access: 'read' | 'write', types?: DataType<unknown>[], minLength = 0): AnyBuffer {
    const what = `${this.primitive}: ${name}`;
    const buffer = asBuffer(what, value);
    const { heap } = original(this.on.device) as unknown as RuntimeDevice;
    // Whether it belongs to this very graph is left to `run`: a graph that throws runs nothing.
    const memory = buffer.memoryFor(what, heap, buffer.allocation.graph);
    if (types && !types.includes(buffer.type as DataType<unknown>)) {
      const [given, ...wanted] = [buffer.type, ...types].map((type) => typeName(type.layout));
      if (!wanted.includes(given)) this.reject(`${name} must be a buffer of ${wanted.join(' or ')}, not of ${given}`);
    }
    if (buffer.length < minLength) this.reject(`${name} has ${buffer.length} elements, and needs ${minLength}`);
    const taken = buffer as unknown as AnyBuffer;
    const [size, most] = [4 * wordsEach(taken) * buffer.length, heap.backend.limits.maxBindingSize];
    if (size > most) {
      const spread = isPacked(taken) ? ', once it is spread over words,' : '';
      assertWithin(`${what}'s size in bytes${spread}`, size, 'maxBindingSize', most);
    }

    const written = access === 'write';
    const other = this.#seen.find(
      (seen) => seen.memory === memory && (seen.written || written) && overlap(seen.buffer, buffer),
    );
    if (other) fail('aliased', `${this.primitive}: ${other.name} and ${name} share memory, and one is written`);
    this.#seen.push({ name, memory, buffer, written });
    return taken;
  }

  words(name: string, value: unknown, access: 'read' | 'write', minLength: number): Words {
    return this.take(name, value, access, [u32], minLength) as Words;
  }

  /** Checks the options, of which `names` are this primitive's own, and gives `count`, which all take. */
  options(options: CountOption, ...names: string[]): Words | undefined {
    if (options === NO_OPTIONS) return undefined;
    assertOptions(options, ALL_OPTIONS, `${this.primitive}: options`);
    for (const name of Object.keys(options).filter((key) => !ALL_OPTIONS.includes(key))) {
      const meant = closestTo(
        name,
        ['count', ...names].filter((known) => !(known in options)),
      );
      if (meant) this.reject(`there is no option ${name}. Did you mean ${meant}?`);
    }
    const { count } = options;
    return count === undefined ? undefined : this.words('count', count, 'read', 1);
  }

  flag(name: string, value: unknown = false): boolean {
    return typeof value === 'boolean'
      ? value
      : this.reject(`${name} must be true or false, not ${describeValue(value)}`);
  }

  /** Checks that the elements are numbers. */
  kindOf(name: string, buffer: AnyBuffer, advice = ''): NumberKind {
    const type = nameOf(buffer);
    if (/^[uif]\d+$/.test(type)) return type[0] as NumberKind;
    this.reject(`${name} must be a buffer of u32, i32 or f32, or of numbers of another width, not of ${type}${advice}`);
  }
}
