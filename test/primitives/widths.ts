// The primitives on numbers of 8, 16 and 64 bits, against typed arrays. They reuse the kernels for words, on any route.
import fc from 'fast-check';
import { f16, f32, f64, i16, i32, i64, i8, u16, u32, u64, u8, type Device } from 'typekernel';
import { compact, histogram, reduce, scan, sort } from 'typekernel/primitives';
import { expect, test } from 'vitest';
import { fromHalfBits } from '../../runtime/lang/half.js';
import { expectSame, Fixture, forLengths, placements, randomWords } from './inputs.js';
import { Colour, largestSize, oddBits } from './widths.kernel.js';

interface Width {
  readonly type: any;
  /** What a store keeps. */
  readonly kept: (x: any) => any;
  /** Any values but NaN, from random words: two for each. */
  readonly from: (words: Uint32Array) => any[];
  readonly range: readonly [least: any, most: any];
  /** The output that gets a whole result. */
  readonly wider?: Width;
}

function widthOf(type: any, List: any, least: any, most: any, wider?: Width): Width {
  const from = ({ buffer, length }: Uint32Array) =>
    Array.from(new List(buffer, 0, length / 2), (x) => (Number.isNaN(x) ? Infinity : x));
  return { type, kept: (x) => List.of(x)[0], from, range: [least, most], wider };
}

const U32 = widthOf(u32, Uint32Array, 0, 2 ** 32 - 1);
const I32 = widthOf(i32, Int32Array, -(2 ** 31), 2 ** 31 - 1);
const U16 = widthOf(u16, Uint16Array, 0, 65535, I32);

const WIDTHS: Record<string, Width> = {
  u8: widthOf(u8, Uint8Array, 0, 255, U32),
  i8: widthOf(i8, Int8Array, -128, 127, I32),
  u16: U16,
  i16: widthOf(i16, Int16Array, -32768, 32767, I32),
  f16: {
    type: f16,
    kept: f16,
    from: (words) => U16.from(words).map((bits) => (Number.isNaN(fromHalfBits(bits)) ? Infinity : fromHalfBits(bits))),
    range: [-Infinity, Infinity],
    wider: widthOf(f32, Float32Array, -Infinity, Infinity),
  },
  u64: widthOf(u64, BigUint64Array, 0n, 2n ** 64n - 1n),
  i64: widthOf(i64, BigInt64Array, -(2n ** 63n), 2n ** 63n - 1n),
  f64: widthOf(f64, Float64Array, -Infinity, Infinity),
};

const random = ({ from }: Width, length: number, seed: number, mask?: number) =>
  from(randomWords(2 * length, seed, mask));

const COMBINE: Record<string, (a: any, b: any) => any> = {
  add: (a, b) => a + b,
  mul: (a, b) => a * b,
  min: (a, b) => (b < a ? b : a),
  max: (a, b) => (b > a ? b : a),
};

/** No order of combining these rounds a float, and odd factors keep an integer product from reaching 0. */
function operandsFor(op: string, name: string, length: number, seed: number): any[] {
  const values = random(WIDTHS[name], length, seed);
  if (op === 'min' || op === 'max') return values;
  if (name[0] !== 'f') return op === 'add' ? values : values.map((x) => x | x.constructor(1));
  return Array.from(randomWords(length, seed), (word, i) => {
    if (op === 'add') return name === 'f64' ? (word | 0) / 8 : (word % 2049) - 1024;
    return (word & 1 ? -1 : 1) * (i < 4 ? (name === 'f64' ? 8191 : 7) : 1);
  });
}

/** Each test adds a little to the lengths, which also gives it other placements. */
export function widthTests(deviceOf: () => Device, lengths = [0, 1, 67, 531]) {
  const names = Object.keys(WIDTHS);

  test.each(names)('reduce and scan of %s', async (name) => {
    const width = WIDTHS[name];
    for (const [k, op] of Object.keys(COMBINE).entries()) {
      const choices = fc.tuple(placements, fc.boolean(), fc.boolean());
      const own = [0, ...lengths.slice(1).map((length) => length + k + names.indexOf(name))];
      await forLengths(own, choices, async (length, [placement, widens, inclusive]) => {
        const [device, result] = [deviceOf(), (widens && width.wider) || width];
        const fixture = new Fixture(device, placement);
        const data = operandsFor(op, name, length, placement.seed);
        const { count, inUse } = fixture.count(length);
        const [least, most] = result.range;
        const [zero, one, untouched] = [0, 1, 77].map((x) => least.constructor(x));
        const running = [{ add: zero, mul: one, min: most, max: least }[op]];
        const { kept } = width.wider ?? width;
        for (let i = 0; i < inUse; i++) {
          const next = COMBINE[op](running[i], data[i]);
          running.push(op === 'add' || op === 'mul' ? kept(next) : next);
        }

        const input = fixture.buffer(width.type, data);
        const before = new Array(length + 2).fill(untouched);
        const [total, output] = [before.slice(0, 2), before].map((each) => fixture.buffer(result.type, each));
        reduce(device, input, total, { op: op as 'add', count });
        scan(device, input, output, { op: op as 'add', count, inclusive });
        expectSame(await total.read(), [result.kept(running[inUse]), untouched]);
        expectSame(
          await output.read(),
          before.map((old, i) => (i < inUse ? result.kept(running[i + Number(inclusive)]) : old)),
        );
        await fixture.close();
      });
    }
  });

  const MOVED: Record<string, [type: any, valueAt: (i: number) => unknown]> = {
    u8: [u8, (i) => i & 255],
    i16: [i16, (i) => (i & 0xfff) - 999],
    u32: [u32, (i) => i],
    i64: [i64, (i) => BigInt(i) * -0x100000001n],
    colour: [Colour, (i) => ({ r: i & 255, g: (i >> 8) & 255, b: 200 })],
  };

  test.each([...names, 'u32'])('sort of %s', async (name) => {
    const width = WIDTHS[name] ?? U32;
    // Few distinct keys show whether it is stable, and whether a low word decides.
    const choices = fc.tuple(placements, fc.boolean(), fc.constantFrom(-1, 0x80818103));
    for (const [k, moved] of [undefined, ...Object.values(MOVED)].entries()) {
      const own = [lengths[lengths.length - 1 - (k % 3)] + k + 7 * names.indexOf(name) + 7];
      await forLengths(own, choices, async (length, [placement, descending, mask]) => {
        const fixture = new Fixture(deviceOf(), placement);
        const data = random(width, length, placement.seed, mask);
        const { count, inUse } = fixture.count(length);
        const rising = (a: any, b: any) =>
          a < b ? -1 : a > b ? 1 : Number(Object.is(b, -0)) - Number(Object.is(a, -0));
        const places = Array.from(data.keys());
        const order = places
          .slice(0, inUse)
          .sort((a, b) => rising(data[a], data[b]) * (descending ? -1 : 1))
          .concat(places.slice(inUse));

        const keys = fixture.buffer(width.type, data);
        const values = moved && fixture.buffer(moved[0], [...places, length].map(moved[1]));
        sort(deviceOf(), keys, { values, descending, count });
        expectSame(
          await keys.read(),
          order.map((i) => data[i]),
        );
        if (moved) expectSame(await values.read(), [...order, length].map(moved[1]));
        await fixture.close();
      });
    }
  });

  test.each([...names, 'colour'])('compact of %s', (name) => {
    const choices = fc.tuple(placements, fc.constantFrom(1, 0.3), fc.constantFrom<any>(u8, u32));
    const own = lengths.map((length) => length && length + names.indexOf(name) + 1);
    return forLengths(own, choices, async (length, [placement, room, flagType]) => {
      const fixture = new Fixture(deviceOf(), placement);
      const flags = Array.from(randomWords(length, placement.seed + 1, 0x81));
      const [type, valueAt] = MOVED.colour;
      const all = WIDTHS[name]
        ? random(WIDTHS[name], 2 * length, placement.seed)
        : Array.from({ length: 2 * length }, (_, i) => valueAt(i));
      const [data, before] = [all.slice(0, length), all.slice(length, length + Math.floor(length * room))];
      const { count, inUse } = fixture.count(length);
      const right = data.filter((_, i) => i < inUse && flags[i] !== 0);

      const [input, output] = [data, before].map((each) => fixture.buffer(WIDTHS[name]?.type ?? type, each));
      const kept = fixture.buffer(u32, [77]);
      compact(deviceOf(), input, fixture.buffer(flagType, flags), output, kept, { count });
      expectSame(await kept.read(), [right.length]);
      expectSame(
        await output.read(),
        before.map((old, i) => right[i] ?? old),
      );
      await fixture.close();
    });
  });

  test.each(['u8', 'i8', 'i16', 'f16'])('histogram of %s', async (name) => {
    const fixture = new Fixture(deviceOf(), { offset: 1 });
    const data = Array.from(randomWords(301, 1, 255), (byte) => WIDTHS[name].kept(byte - 100));
    const bins = fixture.buffer(u32, new Array(8).fill(77));
    histogram(deviceOf(), fixture.buffer(WIDTHS[name].type, data), bins, { min: -64, max: 192 });
    expectSame(
      await bins.read(),
      Array.from({ length: 8 }, (_, bin) => data.filter((x) => Math.floor((x + 64) / 32) === bin).length),
    );
  });

  test('a sum of doubles is grouped by eights, so it has the same bits on every backend', async () => {
    const device = deviceOf();
    const sum = (xs: number[]): number =>
      xs.length <= 8
        ? xs.reduce(COMBINE.add)
        : sum(Array.from({ length: Math.ceil(xs.length / 8) }, (_, k) => sum(xs.slice(8 * k, 8 * k + 8))));
    const data = Array.from(randomWords(1001, 4), (word) => 1 / (word | 1));
    const total = device.buffer(f64, 1);
    reduce(device, device.buffer(f64, data), total);
    expectSame(await total.read(), [sum(data)]);
  });

  test('a sum of halves passes their greatest value on its way, or ends beyond it', async () => {
    const device = deviceOf();
    const sums = device.buffer(f16, 5);
    scan(device, device.buffer(f16, [6e4, 6e4, -6e4, -6e4, 2 ** -24]), sums, { inclusive: true });
    expectSame(await sums.read(), [6e4, Infinity, 6e4, 0, 2 ** -24]);
  });

  test('arguments may be neighbours in one buffer, even within a word', async () => {
    const device = deviceOf();
    const bytes = device.buffer(u8, [3, 0, 1, 7, 8, 9, 0, 0, 0]);
    const [keys, values, sums] = [0, 3, 6].map((start) => bytes.subarray(start, start + 3));
    sort(device, keys, { values });
    scan(device, values, sums, { inclusive: true });
    expectSame(await bytes.read(), [0, 1, 3, 8, 9, 7, 8, 17, 24]);
    const longs = device.buffer(i64, [5n, -5n, 1n, 2n, 0n]);
    sort(device, longs.subarray(0, 2), { values: longs.subarray(2, 4) });
    reduce(device, longs.subarray(1, 4), longs.subarray(4));
    expectSame(await longs.read(), [-5n, 5n, 2n, 1n, 8n]);
  });

  test('doubles are sorted by their bits, with zeros, subnormal numbers and NaN', async () => {
    const device = deviceOf();
    const rising = [-Infinity, -1 - 2 ** -52, -1, -5e-324, -0, 0, 5e-324, 1, 1 + 2 ** -52, Infinity, NaN];
    const keys = device.buffer(f64, rising.toReversed());
    sort(device, keys);
    expect([...(await keys.read())]).toEqual(rising);
  });

  test('a graph sorts, packs and folds inputs that start anywhere, with operators of their own too', async () => {
    const device = deviceOf();
    const [allBytes, allKeys] = [random(WIDTHS.u8, 120, 1), random(WIDTHS.f64, 120, 2)];
    const [bytes, keys] = [device.buffer(u8, allBytes), device.buffer(f64, allKeys)];
    const [packed, kept, sum] = [device.buffer(u8, 101), device.buffer(u32, 1), device.buffer(u32, 1)];
    const [parity, largest] = [device.buffer(u8, 101), device.buffer(f64, 1)];
    let start = 0;
    const graph = await device.graph((builder) => {
      const someBytes = builder.input(() => bytes.subarray(start, start + 101));
      const someKeys = builder.input(() => keys.subarray(start, start + 101));
      const [order, sorted] = [builder.transient(f64, 101), builder.transient(u8, 101)];
      builder.copy(someKeys, order);
      builder.copy(someBytes, sorted);
      sort(builder, order, { values: sorted });
      compact(builder, sorted, someBytes, packed, kept);
      reduce(builder, someBytes, sum);
      scan(builder, someBytes, parity, { op: oddBits, inclusive: true });
      reduce(builder, someKeys, largest, { op: largestSize });
    });
    for (start of [3, 18]) {
      graph.run();
      const [someBytes, someKeys] = [allBytes, allKeys].map((all) => all.slice(start, start + 101));
      const order = Array.from(someKeys.keys()).sort((a, b) => someKeys[a] - someKeys[b]);
      const right = order.map((i) => someBytes[i]).filter((_, i) => someBytes[i]);
      let odd = 0;
      expectSame(await packed.read(0, (await kept.read())[0]), right);
      expectSame(await sum.read(), [someBytes.reduce(COMBINE.add)]);
      expectSame(
        await parity.read(),
        someBytes.map((byte) => (odd ^= byte)),
      );
      expectSame(await largest.read(), [Math.max(...someKeys.map(Math.abs))]);
    }
    graph.dispose();
  });
}
