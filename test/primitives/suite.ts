// The primitives against plain JavaScript. It uses nothing of Node, so it runs in the browser too.
import fc from 'fast-check';
import { f32, u32, vec3u, type Device } from 'typekernel';
import { compact, histogram, reduce, scan, sort } from 'typekernel/primitives';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { compactions } from '../../runtime/primitives/kernels/compact.kernel.js';
import { integerFolds } from '../../runtime/primitives/kernels/folds.kernel.js';
import { MAX_SHARED_BINS, TILE } from '../../runtime/primitives/kernels/histogram.kernel.js';
import { radixPasses } from '../../runtime/primitives/kernels/sort.kernel.js';
import { forcedRoutes, TILES_ALONE, type Route } from '../../runtime/primitives/route.js';
import {
  around,
  ARRAYS,
  expectSame,
  Fixture,
  floatFrom,
  forLengths,
  placements,
  randomWords,
  scalars,
  TYPES,
} from './inputs.js';
import { mapTests } from './maps.js';
import { Affine, andThen, composeMaps, firstLargest, Wide } from './operators.kernel.js';
import { widthTests } from './widths.js';

const TIMEOUT = 300_000;
const UNTOUCHED = 77;

function namedOperator(op: string, scalar: string) {
  const [lowest, highest] = { u32: [0, 2 ** 32 - 1], i32: [-(2 ** 31), 2 ** 31 - 1], f32: [-Infinity, Infinity] }[
    scalar
  ]!;
  const wrap = (x: number) => (scalar === 'u32' ? x >>> 0 : scalar === 'i32' ? x | 0 : x);
  const mul = scalar === 'f32' ? (a: number, b: number) => a * b : Math.imul;
  // Float inputs are such that no order of combining them rounds. Odd factors keep an integer product from reaching 0.
  const fromWord =
    {
      add: (word: number) => (scalar === 'f32' ? (word % 9) - 4 : word),
      mul: (word: number, i: number) =>
        scalar === 'f32' ? (word & 1 ? -1 : 1) * (i % 2 ? 0.5 : 2) ** Number(i % 500 < 2 && i < 20_000) : word | 1,
    }[op] ?? ((word: number) => (scalar === 'f32' ? (word - 2 ** 31) / 3 : word));
  const [identity, combine] = (
    { add: [0, (a, b) => a + b], mul: [1, mul], min: [highest, Math.min], max: [lowest, Math.max] } as Record<
      string,
      [number, (a: number, b: number) => number]
    >
  )[op];
  return { identity, fromWord, combine: (a: number, b: number) => wrap(combine(a, b)) };
}

function sortEdges(route: Route): number[] {
  if (route === 'gather') return around(4, 64, 1024);
  if (route === 'serial') return [...around(radixPasses.serial.tile, 2 * radixPasses.serial.tile), 257];
  const { whole, sweep } = radixPasses[route];
  return [...around(2 * sweep.tile), 257, whole.tile, whole.tile + 1];
}

export function primitiveTests(open: () => Promise<Device>, route: Route) {
  let device: Device;
  beforeAll(async () => {
    device = await open();
    forcedRoutes.set(device, route);
  });
  afterAll(() => device.dispose());

  const tiled = route !== 'serial' && route !== 'gather';
  if (!tiled) widthTests(() => device);

  const foldEdges = (tile: number) =>
    tiled ? [...around(tile), 129, TILES_ALONE * tile, TILES_ALONE * tile + 1] : around(8, 64, 512);
  mapTests(() => device, tiled ? [0, 1, 897, 8003] : [0, 1, 9, 513], TIMEOUT);

  async function checkFolds(
    fixture: Fixture,
    type: any,
    data: any[],
    op: any,
    identity: any,
    combine: any,
    untouched: any,
  ) {
    const input = fixture.buffer(type, data);
    const { count, inUse } = fixture.count(data.length);
    const running = [identity];
    for (let i = 0; i < inUse; i++) running.push(combine(running[i], data[i]));

    const total = fixture.buffer(type, [untouched, untouched]);
    reduce(device, input, total, { op, count });
    expectSame(await total.read(), [running[inUse], untouched]);
    for (const inclusive of [false, true]) {
      const before = new Array(data.length + 1).fill(untouched);
      const output = fixture.buffer(type, before);
      scan(device, input, output, { op, count, inclusive });
      expectSame(
        await output.read(),
        before.map((old, i) => (i < inUse ? running[i + Number(inclusive)] : old)),
      );
    }
    scan(device, input, input, { op, count });
    expectSame(
      await input.read(),
      data.map((old, i) => (i < inUse ? running[i] : old)),
    );
    await fixture.close();
  }

  test(
    'the least and greatest float are those of Math.min and Math.max',
    async () => {
      const [nan, negativeNan] = [0x7fc00000, 0xffc00001];
      const cases = [
        [],
        [0, 2 ** 31],
        [0x7f800000],
        [0xff800000, 1],
        [5, nan, 0xff800000],
        [5, negativeNan, 0x7f800000],
      ];
      for (const words of cases) {
        const floats = new Float32Array(Uint32Array.from(words).buffer);
        const [input, output] = [device.buffer(f32, floats), device.buffer(f32, 1)];
        for (const op of ['min', 'max'] as const) {
          reduce(device, input, output, { op });
          expect((await output.read())[0]).toBe(Math[op](...floats));
        }
      }
    },
    TIMEOUT,
  );

  test.each(['add', 'mul', 'min', 'max'])(
    'reduce and scan with %s',
    (op) => {
      const { tile } = route === 'roomy' ? integerFolds.roomy : integerFolds.workgroups;
      return forLengths(
        foldEdges(tile),
        fc.tuple(scalars, placements),
        (length, [scalar, placement]) => {
          const { identity, fromWord, combine } = namedOperator(op, scalar);
          const data = Array.from<number>(ARRAYS[scalar].from(randomWords(length, placement.seed), fromWord));
          return checkFolds(new Fixture(device, placement), TYPES[scalar], data, op, identity, combine, UNTOUCHED);
        },
        2,
      );
    },
    TIMEOUT,
  );

  test(
    'reduce and scan with an operator that is not commutative',
    () => {
      const { tile } = (composeMaps as any).workgroups;
      return forLengths(foldEdges(tile), placements, (length, placement) => {
        const maps = Array.from(randomWords(length, placement.seed), (word) => ({ scale: word | 1, shift: word >> 7 }));
        return checkFolds(new Fixture(device, placement), Affine, maps, composeMaps, { scale: 1, shift: 0 }, andThen, {
          scale: 7,
          shift: 7,
        });
      });
    },
    TIMEOUT,
  );

  test(
    'reduce and scan with elements too large for a tile',
    () =>
      forLengths([0, 9, 200], placements, (length, placement) => {
        const wide = (key: number, filler: number) => ({ key, payload: new Array(15).fill(filler) });
        const data = Array.from(randomWords(length, placement.seed, 63), wide);
        const combine = (a: Wide, b: Wide) => (b.key > a.key ? b : a);
        return checkFolds(new Fixture(device, placement), Wide, data, firstLargest, wide(0, 0), combine, wide(7, 7));
      }),
    TIMEOUT,
  );

  test(
    'sort',
    () => {
      const lengths = sortEdges(route);
      const choices = fc.record({
        scalar: scalars,
        descending: fc.boolean(),
        values: fc.constantFrom('none', 'word', 'vector'),
        // Few distinct keys show whether it is stable.
        mask: fc.constantFrom(-1, -1, 0x80810103, 0),
        placement: placements,
      });
      return forLengths(
        lengths,
        choices,
        async (length, { scalar, descending, values, mask, placement }) => {
          const fixture = new Fixture(device, placement);
          const words = randomWords(length, placement.seed, mask);
          const data = ARRAYS[scalar].from(words, scalar === 'f32' ? floatFrom : undefined);
          const { count, inUse } = fixture.count(length);
          const rising = (a: number, b: number) =>
            a < b ? -1 : a > b ? 1 : Number(Object.is(b, -0)) - Number(Object.is(a, -0));
          const places = Array.from(words.keys());
          const order = places
            .slice(0, inUse)
            .sort((a, b) => rising(data[a], data[b]) * (descending ? -1 : 1))
            .concat(places.slice(inUse));

          const valueAt = (i: number) => (values === 'vector' ? vec3u(i, i + 1, i + 2) : i);
          const keys = fixture.buffer(TYPES[scalar], data);
          const carried =
            values === 'none' ? undefined : fixture.buffer(values === 'vector' ? vec3u : u32, places.map(valueAt));
          sort(device, keys, { values: carried, descending, count });
          expectSame(
            await keys.read(),
            order.map((i) => data[i]),
          );
          if (carried) expectSame(await carried.read(), order.map(valueAt));
          await fixture.close();
        },
        2,
      );
    },
    TIMEOUT,
  );

  test(
    'compact',
    () => {
      const choices = fc.record({
        mask: fc.constantFrom(0, 0x100, 0x80000003, -1),
        wide: fc.boolean(),
        room: fc.constantFrom(1, 1, 0.3, 0),
        placement: placements,
      });
      const lengths = tiled
        ? [...around(compactions.workgroups.tile), 10_000, 5 * compactions.workgroups.tile, 20_011]
        : around(16, 1024);
      return forLengths(
        lengths,
        choices,
        async (length, { mask, wide, room, placement }) => {
          const fixture = new Fixture(device, placement);
          const flags = randomWords(length, placement.seed, mask);
          const [type, elementAt] =
            wide && length < 11_000 ? [vec3u, (i: number) => vec3u(i, 5, i + 1)] : [f32, (i: number) => i / 2];
          const data = Array.from(flags.keys(), elementAt as any);
          const { count, inUse } = fixture.count(length);
          const right = data.filter((_, i) => i < inUse && flags[i] !== 0);

          const before = new Array(Math.floor(length * room)).fill(elementAt(UNTOUCHED));
          const [output, kept] = [fixture.buffer(type, before), fixture.buffer(u32, [UNTOUCHED, UNTOUCHED])];
          compact(device, fixture.buffer(type, data), fixture.buffer(u32, flags), output, kept, { count });
          expectSame(await kept.read(), [right.length, UNTOUCHED]);
          expectSame(
            await output.read(),
            before.map((old, i) => right[i] ?? old),
          );
          await fixture.close();
        },
        2,
      );
    },
    TIMEOUT,
  );

  /** Twice each bound and each value is a whole number, so BigInt gives the exact bin. */
  async function checkHistogram(
    fixture: Fixture,
    scalar: string,
    data: ArrayLike<number>,
    min: number,
    max: number,
    binCount: number,
  ) {
    const { count, inUse } = fixture.count(data.length);
    const right = new Uint32Array(binCount);
    for (const x of Array.from(data)
      .slice(0, inUse)
      .filter((x) => x >= min && x < max)) {
      right[Number((BigInt(2 * x - 2 * min) * BigInt(binCount)) / BigInt(2 * max - 2 * min))]++;
    }
    const bins = fixture.buffer(u32, new Array(binCount).fill(UNTOUCHED));
    histogram(device, fixture.buffer(TYPES[scalar], data), bins, { min, max, count });
    expectSame(await bins.read(), right);
    await fixture.close();
  }

  test(
    'histogram',
    () => {
      const ranges = fc.constantFrom(
        [0, 256, 256],
        [-64, 64, 16],
        [0, 287, 7],
        [-0.5, 99.5, 10],
        [-50, 0, 1],
        [3, 200, MAX_SHARED_BINS],
        [3, 200, MAX_SHARED_BINS + 1],
      );
      return forLengths(
        around(TILE, 2 * TILE),
        fc.tuple(scalars, ranges, fc.constantFrom(511, 511, 0), placements),
        (length, [scalar, [min, max, bins], mask, placement]) => {
          const data = ARRAYS[scalar].from(randomWords(length, placement.seed, mask), (word: number) =>
            mask ? word - 100 : 41,
          );
          return checkHistogram(new Fixture(device, placement), scalar, data, min, max, bins);
        },
        3,
      );
    },
    TIMEOUT,
  );

  test.each([
    ['u32', 0, 2 ** 32, 256],
    ['u32', 0, 2 ** 32, 1000],
    ['u32', 5, 2 ** 32 - 2, 777],
    ['u32', -1e10, 3e10, 100],
    ['u32', -5, -1, 4],
    ['i32', -(2 ** 31), 2 ** 31 - 1, 999],
    ['f32', 0, 41 * 13, 13],
    ['f32', -49, 0, 7],
  ] as const)(
    'histogram is exact on the edges of %s from %d to %d in %d bins',
    (scalar, min, max, bins) => {
      const edges = Array.from({ length: bins + 1 }, (_, k) => Math.ceil(min + ((max - min) * k) / bins));
      const data = ARRAYS[scalar].from([...edges.flatMap((edge) => [edge - 1, edge]), NaN, Infinity, -Infinity, -0]);
      return checkHistogram(new Fixture(device, { offset: 0 }), scalar, data, min, max, bins);
    },
    TIMEOUT,
  );

  test(
    'a graph replays primitives on the length that each replay finds',
    async () => {
      const data = randomWords(300, 1, 1023);
      const [keys, count, sums, total] = [data, [0], 300, 1].map((contents) => device.buffer(u32, contents));
      const graph = await device.graph((builder) => {
        const sorted = builder.transient(u32, keys.length);
        builder.copy(keys, sorted);
        sort(builder, sorted, { count });
        scan(builder, sorted, sums, { count, inclusive: true });
        reduce(builder, sorted, total, { count, op: 'max' });
      });
      for (const length of [300, 17]) {
        count.write([length]);
        graph.run();
        let sum = 0;
        expectSame(
          await sums.read(0, length),
          data
            .slice(0, length)
            .sort()
            .map((x) => (sum += x)),
        );
        expectSame(await total.read(), [Math.max(...data.subarray(0, length))]);
      }
      graph.dispose();
    },
    TIMEOUT,
  );
}
