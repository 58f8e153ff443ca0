import fc from 'fast-check';
import { bitcastToF32, createRandom, f32, i32, randomU32, u32, type AnyBuffer, type Device } from 'typekernel';
import { expect } from 'vitest';

export const TYPES = { u32, i32, f32 } as Record<string, any>;
export const ARRAYS = { u32: Uint32Array, i32: Int32Array, f32: Float32Array } as Record<string, any>;
export const scalars = fc.constantFrom('u32', 'i32', 'f32');

export function randomWords(length: number, seed: number, mask = -1): Uint32Array {
  const random = createRandom(seed);
  return Uint32Array.from({ length }, () => randomU32(random) & mask);
}

/** Any finite or infinite float. */
export const floatFrom = (word: number) =>
  Number.isNaN(bitcastToF32(word)) ? (word & 1 ? Infinity : -Infinity) : bitcastToF32(word);

export const around = (...edges: number[]) => [
  ...new Set([0, 1, 2, ...edges.flatMap((edge) => [edge - 1, edge, edge + 1])]),
];

/** How a test's buffers are laid out. `used` is the share of the elements that `count` names, if there is one. */
export const placements = fc.record({
  seed: fc.nat(),
  offset: fc.constantFrom(0, 1, 67),
  used: fc.constantFrom(undefined, undefined, 0, 0.4, 0.999, 1, 1e9),
});

/** Checks the property once for each length, with other arguments drawn from a fixed seed. */
export async function forLengths<T>(
  lengths: number[],
  arbitrary: fc.Arbitrary<T>,
  check: (length: number, drawn: T) => Promise<void>,
  runs = 1,
) {
  for (const length of lengths) {
    await fc.assert(
      fc.asyncProperty(arbitrary, (drawn) => check(length, drawn)),
      { seed: length + 1, numRuns: runs, endOnFailure: true, unbiased: true },
    );
  }
}

const GUARD = 0xa5;

/** Makes buffers as parts of larger ones, and checks that nothing outside the parts changes. */
export class Fixture {
  readonly #parts: [whole: AnyBuffer, part: AnyBuffer][] = [];

  constructor(
    readonly device: Device,
    readonly placement: { offset: number; used?: number },
  ) {}

  buffer(type: any, data: ArrayLike<any>): any {
    const { offset } = this.placement;
    const whole = this.device.buffer(type, offset + data.length + 3);
    whole.writeBytes(new Uint8Array(whole.byteLength).fill(GUARD));
    const part = whole.subarray(offset, offset + data.length);
    part.write(data);
    this.#parts.push([whole, part]);
    return part;
  }

  /** The `count` option, and the elements that it leaves in use. */
  count(length: number) {
    if (this.placement.used === undefined) return { count: undefined, inUse: length };
    const asked = u32(length * this.placement.used);
    return { count: this.buffer(u32, [asked]), inUse: Math.min(asked, length) };
  }

  async close() {
    for (const [whole, { byteOffset, byteLength }] of this.#parts) {
      const bytes = new Uint8Array(await whole.readBytes());
      const outside = [...bytes.subarray(0, byteOffset), ...bytes.subarray(byteOffset + byteLength)];
      expect(new Set(outside)).toEqual(new Set([GUARD]));
      whole.dispose();
    }
  }
}

/** Like `toEqual`, but quick for long arrays, and it names the first difference. */
export function expectSame(actual: ArrayLike<any>, right: ArrayLike<any>) {
  expect(actual.length).toBe(right.length);
  const differs = (i: number) =>
    typeof right[i] !== 'object' ? actual[i] !== right[i] : JSON.stringify(actual[i]) !== JSON.stringify(right[i]);
  let at = 0;
  while (at < right.length && !differs(at)) at++;
  expect({ at, value: actual[at] }).toEqual({ at, value: right[at] });
}
