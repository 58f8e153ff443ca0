// Segments, keys and top-k against plain JavaScript.
import fc from 'fast-check';
import { f16, f32, f64, i16, i32, i64, i8, u32, u8, type Device } from 'typekernel';
import { reduce, reduceByKey, segmentedReduce, segmentedScan, topK } from 'typekernel/primitives';
import { expect, test } from 'vitest';
import { expectSame, Fixture, forLengths, placements, randomWords } from './inputs.js';
import { Affine, andThen } from './operators.kernel.js';
import { composeRuns } from './segments.kernel.js';

interface Case {
  readonly type: any;
  readonly output?: any;
  readonly op: any;
  readonly identity: any;
  readonly combine: (a: any, b: any) => any;
  readonly from: (word: number) => any;
}

const add = (a: any, b: any) => a + b;

/** No order of combining these rounds a float. */
const CASES: Record<string, Case> = {
  'sums of f32': { type: f32, op: undefined, identity: 0, combine: add, from: (word) => (word % 9) - 4 },
  'an operator that is not commutative': {
    type: Affine,
    op: composeRuns,
    identity: { scale: 1, shift: 0 },
    combine: andThen,
    from: (word) => ({ scale: word | 1, shift: word >> 7 }),
  },
  'the least f32': { type: f32, op: 'min', identity: Infinity, combine: Math.min, from: (word) => (word | 0) >> 9 },
  'the greatest i8': { type: i8, op: 'max', identity: -128, combine: Math.max, from: (word) => (word | 0) >> 24 },
  'sums of u8 in u32': { type: u8, output: u32, op: 'add', identity: 0, combine: add, from: (word) => word & 255 },
  'sums of i64': { type: i64, op: 'add', identity: 0n, combine: add, from: (word) => BigInt(word | 0) << 12n },
  'the greatest f64': { type: f64, op: 'max', identity: -Infinity, combine: Math.max, from: (word) => word / 3 },
};

/** Rising offsets: runs of empty segments, short ones and long ones, which may start late and end early or past the end. */
function randomOffsets(length: number, seed: number): number[] {
  const words = randomWords(length + 9, seed + 1);
  const offsets = [seed % 3];
  for (const word of words) {
    if (offsets.at(-1)! > length - (seed % 5)) break;
    offsets.push(offsets.at(-1)! + ((word >>> 8) % (word % 23 === 0 ? length + 1 : word % 3 ? 2 : 20)));
  }
  return offsets;
}

const compare = (a: any, b: any) => (a < b ? -1 : a > b ? 1 : 0);

export function segmentTests(deviceOf: () => Device, lengths: number[], cases = Infinity) {
  const chosen = Object.entries(CASES).slice(0, cases);

  test.each(chosen)('segments with %s', (_, { type, output = type, op, identity, combine, from }) =>
    forLengths(lengths, fc.tuple(placements, fc.nat(3)), async (length, [placement, form]) => {
      const [device, untouched] = [deviceOf(), from(77)];
      const fixture = new Fixture(device, placement);
      const data = Array.from(randomWords(length, placement.seed), from);
      const each = [67, 7, 1].find((divisor) => length % divisor === 0)!;
      const offsets =
        form > 0
          ? randomOffsets(length, placement.seed)
          : Array.from({ length: length / each + 1 }, (_, k) => k * each);
      const [input, segments] = [fixture.buffer(type, data), form > 0 ? fixture.buffer(u32, offsets) : each];
      const { count, inUse } = fixture.count(length);

      const right = offsets
        .slice(1)
        .map((end, k) => data.slice(offsets[k], Math.min(end, inUse)).reduce((a, b) => combine(a, b), identity));
      const totals = fixture.buffer(
        output,
        right.map(() => untouched),
      );
      segmentedReduce(device, input, segments, totals, { op, count });
      expectSame(await totals.read(), right);

      const starts = new Set(offsets);
      for (const inclusive of [false, true]) {
        const isInPlace = inclusive && output === type;
        const sums = isInPlace
          ? input
          : fixture.buffer(
              output,
              data.map(() => untouched),
            );
        segmentedScan(device, input, segments, sums, { op, count, inclusive });
        let running = identity;
        const scanned = data.map((value, i) => {
          const before = starts.has(i) ? identity : running;
          running = combine(before, value);
          return i >= inUse ? (isInPlace ? value : untouched) : inclusive ? running : before;
        });
        expectSame(await sums.read(), scanned);
      }
      await fixture.close();
    }),
  );

  test('a segmented operator serves reduce too', async () => {
    const device = deviceOf();
    const maps = Array.from(randomWords(20, 1), CASES['an operator that is not commutative'].from);
    const total = device.buffer(Affine, 1);
    reduce(device, device.buffer(Affine, maps), total, { op: composeRuns });
    expect(await total.read()).toEqual([maps.reduce(andThen)]);
  });

  test('offsets that fall make an empty segment, and reach nothing outside the buffers', async () => {
    const fixture = new Fixture(deviceOf(), { offset: 1 });
    const [input, offsets] = [
      fixture.buffer(f32, Array(100).fill(1)),
      fixture.buffer(u32, [90, 5, 2 ** 32 - 1, 0, 50]),
    ];
    const totals = fixture.buffer(f32, [7, 7, 7, 7]);
    segmentedReduce(fixture.device, input, offsets, totals);
    segmentedScan(fixture.device, input, offsets, fixture.buffer(f32, Array(100).fill(0)));
    expect([...(await totals.read())]).toEqual([0, 95, 0, 50]);
    await fixture.close();
  });

  const keyKinds = [
    [i32, (word: number) => (word % 13) - 3],
    [u32, (word: number) => (word % 7 ? word % 13 : word)],
    [u8, (word: number) => word % 13],
    [f32, (word: number) => (word % 13) / 4 - 1],
    [i64, (word: number) => BigInt((word % 5) - 2) << BigInt(word & 32)],
  ] as const;

  test.each(keyKinds.slice(0, cases).map((kind, k) => [k, ...kind] as const))(
    'reduce by key, of kind %i',
    (k, keyType, keyFrom) =>
      forLengths(
        lengths.slice(0, 4),
        fc.tuple(placements, fc.boolean(), fc.constantFrom(0, 5, 20, 255, 256)),
        async (length, [placement, sorted, room]) => {
          const { type, output = type, op, identity, combine, from } = chosen[(k + 1) % chosen.length][1];
          const [device, untouched] = [deviceOf(), from(77)];
          const fixture = new Fixture(device, placement);
          const labels = Array.from(randomWords(length, placement.seed + 1), keyFrom as (word: number) => any);
          if (sorted) labels.sort(compare);
          const data = Array.from(randomWords(length, placement.seed), from);
          const [keys, values] = [fixture.buffer(keyType, labels), fixture.buffer(type, data)];
          const { count, inUse } = fixture.count(length);
          const totalOf = (key: any) =>
            data.filter((_, i) => i < inUse && labels[i] === key).reduce((a, b) => combine(a, b), identity);
          const places = Array.from({ length: room }, (_, place) => place);

          const totals = fixture.buffer(
            output,
            places.map(() => untouched),
          );
          const groups = {
            keys: fixture.buffer(
              keyType,
              places.map(() => keyFrom(1)),
            ),
            count: fixture.buffer(u32, [77]),
          };
          reduceByKey(device, keys, values, totals, { op, count, sorted, groups });
          const distinct = [...new Set(labels.slice(0, inUse))].sort(compare);
          expectSame(await groups.count.read(), [distinct.length]);
          expectSame(
            await groups.keys.read(),
            places.map((place) => distinct[place] ?? keyFrom(1)),
          );
          expectSame(
            await totals.read(),
            places.map((place) => (place < distinct.length ? totalOf(distinct[place]) : untouched)),
          );
          if (k < 3) {
            reduceByKey(device, keys, values, totals, { op, count, sorted });
            expectSame(await totals.read(), places.map(totalOf));
          }
          expectSame(await keys.read(), labels);
          await fixture.close();
        },
      ),
  );

  const numberKinds = [
    [f32, (word: number) => ((word | 0) >> 22) / 4],
    [u32, (word: number) => (word % 3 ? 0 : word % 5 ? 2 ** 32 - 1 : word)],
    [i16, (word: number) => (word | 0) >> 16],
    [f16, (word: number) => ((word | 0) >> 22) / 8],
    [f64, (word: number) => ((word | 0) >> 24) / 3],
  ] as const;

  test.each(numberKinds.slice(0, cases).map((kind, k) => [k, ...kind] as const))(
    'top-k, of kind %i',
    (kind, type, from) =>
      forLengths(
        [0, 1, 67, 5003 + kind],
        fc.tuple(placements, fc.boolean(), fc.constantFrom(1, 10, 70, 300)),
        async (length, [placement, smallest, most]) => {
          const fixture = new Fixture(deviceOf(), placement);
          const data = Array.from(randomWords(length, placement.seed), from);
          const untouched = Array<number>(Math.min(most, length)).fill(7);
          const [output, indices] = [fixture.buffer(type, untouched), fixture.buffer(u32, untouched)];
          const { count, inUse } = fixture.count(length);
          topK(fixture.device, fixture.buffer(type, data), output, { indices, smallest, count });
          const order = [...data.slice(0, inUse).keys()].sort(
            (a, b) => compare(data[a], data[b]) * (smallest ? 1 : -1),
          );
          expectSame(
            await indices.read(),
            untouched.map((old, k) => order[k] ?? old),
          );
          expectSame(
            await output.read(),
            untouched.map((old, k) => data[order[k]] ?? old),
          );
          await fixture.close();
        },
      ),
  );
}
