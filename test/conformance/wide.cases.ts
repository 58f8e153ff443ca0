import { f32, f64, i32, i64, u64, type DataType } from 'typekernel';
import type { Case } from './case.js';
import * as kernels from './wide.kernel.js';

const INTEGERS = [
  0n,
  1n,
  -1n,
  130n,
  2n ** 32n,
  -(2n ** 63n),
  2n ** 63n - 1n,
  0x9e3779b97f4a7c15n,
  -1790000000000000001n,
];
const DOUBLES = [0, -0, 0.1, -2.5, 3, 5e-324, 1e300, 2 ** 63, -1234567890.123, Infinity, NaN];
const pairsOf = <A, B>(first: readonly A[], second: readonly B[]): [A[], B[]] => [
  first.flatMap((a) => second.map(() => a)),
  first.flatMap(() => second),
];
const [left, right] = pairsOf(INTEGERS, INTEGERS);
const [integers, floats] = pairsOf(INTEGERS, DOUBLES);
const ORDINARY = Float64Array.from({ length: 12 }, (_, k) => 1 + k / 7);

const TYPES = new Map<unknown, DataType<any>>([
  [Float32Array, f32],
  [Float64Array, f64],
  [Int32Array, i32],
  [BigInt64Array, i64],
  [BigUint64Array, u64],
]);

/** A thread for each element of the first input. The function, run here, gives the right outputs. */
function asOnHost(
  kernel: Case['kernel'],
  at: (...args: any[]) => void,
  inputs: ArrayLike<any>[],
  outputs: ArrayLike<any>[],
): Case {
  const { length } = inputs[0];
  for (let i = 0; i < length; i++) at(...inputs, ...outputs, i);
  return {
    kernel,
    launch: { threads: length },
    args: [
      ...inputs.map((data) => ({ buffer: TYPES.get(data.constructor)!, data })),
      ...outputs.map((data) => ({ buffer: TYPES.get(data.constructor)!, length: data.length })),
    ],
    expect: Object.fromEntries(outputs.map((data, k) => [inputs.length + k, data])),
  };
}

function settled(kernel: Case['kernel'], limit: bigint | undefined, more: object = {}): Case {
  const trade = (k: number) => ({
    lots: k,
    time: 1790000000000000001n * BigInt(k - 2),
    price: k / 3,
    ids: [2n ** 63n, BigInt(k)],
  });
  const [data, after] = [0, 1].map(() => [0, 1, 2, 3, 4].map(trade));
  const values = [trade(3), 1 + 1e-10, -5n, limit] as const;
  for (const each of after) kernels.settle(each as any, values[0] as any, values[1], values[2], limit);
  return {
    kernel,
    launch: { threads: 5 },
    args: [{ buffer: kernels.Trade, data, ...more }, ...values.map((value) => ({ value }))],
    expect: { 0: after },
  };
}

const mirrored = (k: number): number => k ^ 7;
const [sixteenDoubles, sixteenIntegers] = [
  Float64Array.from({ length: 16 }, (_, k) => k / 7),
  BigUint64Array.from(right.slice(0, 16)),
];

export default [
  asOnHost(
    kernels.operators,
    kernels.operatorsAt,
    [BigUint64Array.from(left), BigInt64Array.from(right)],
    [new BigInt64Array(13 * left.length)],
  ),
  asOnHost(
    kernels.hashes,
    kernels.hashesAt,
    [BigUint64Array.from(INTEGERS)],
    [new BigUint64Array(8 * INTEGERS.length)],
  ),
  asOnHost(
    kernels.doubles,
    kernels.doublesAt,
    pairsOf(DOUBLES, DOUBLES).map((each) => Float64Array.from(each)),
    [new Float64Array(10 * DOUBLES.length ** 2)],
  ),
  asOnHost(
    kernels.conversions,
    kernels.conversionsAt,
    [BigInt64Array.from(integers), Float64Array.from(floats)],
    [new Float64Array(6 * floats.length)],
  ),
  asOnHost(
    kernels.hostCode,
    kernels.hostCodeAt,
    [ORDINARY, Float32Array.from(ORDINARY)],
    [new Float64Array(9 * 12), new Int32Array(12)],
  ),
  settled(kernels.fields, undefined),
  settled(kernels.inColumns, 2n ** 40n, { inColumns: true }),
  {
    kernel: kernels.sums,
    launch: { threads: 16 },
    args: [
      { buffer: f64, data: sixteenDoubles },
      { buffer: u64, data: sixteenIntegers },
      { buffer: f64, length: 16 },
      { buffer: u64, length: 16 },
    ],
    expect: {
      2: sixteenDoubles.map((x, k, all) => (all[mirrored(k)] + x) / 2),
      3: sixteenIntegers.map((x, k, all) => (all[mirrored(k)] + x) / 2n),
    },
  },
] satisfies Case[];
