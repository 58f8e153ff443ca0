// What JavaScript leaves undefined, and what only a function's type or a table's kind says of its numbers.
import { globalId, kernel, type f32, type i32 } from 'typekernel';

export type Rule = (x: i32, data: readonly i32[]) => number;

function scaled(x: i32, by?: i32): i32 {
  by ??= 3;
  return x * by;
}

const square: (value: f32) => f32 = (value) => value * value;
const squareOf = (get: (value: i32) => f32, x: i32): f32 => get(x) * get(x);
const squareWithin = <T extends f32>(value: T) => value * value;

const WRAPPED = new Uint32Array([1, 2]).map((value) => -value);
const HOLES = new Array(3).map((_, index) => index + 1);
const FILLED = new Array(4)
  .fill(0)
  .fill(9, 1, -1)
  .map((value, index, all) => value + index + all[1]);

export const rules: readonly Rule[] = [
  (x) => {
    let found: i32 | undefined;
    if (x > 1) found = x & 1;
    return found ?? -1;
  },
  (x, data) => {
    let least: i32 | undefined = undefined;
    for (let k = 0; k < (x & 3); k++) if (least === undefined || data[k] < least) least = data[k];
    return least ?? 50;
  },
  (x) => {
    let sum = 0;
    for (let k = 0; k < 3; k++) {
      let hit: { at: i32 } | undefined;
      if (k === x) hit = { at: k };
      sum += (hit?.at ?? 10) + (hit ? 100 : 0);
    }
    return sum;
  },
  (x) => scaled(x) + scaled(x, x & 1),
  (x, data) => data[x] ?? data[x + 1] ?? -1,
  (_, [first, , third = 7, fourth = 9]) => first + third + fourth,
  (x) => square(x * 100_000),
  (x) => squareOf((value) => value, x * 100_000),
  (x) => squareWithin(x * 100_000),
  (x) => WRAPPED[x & 1],
  () => HOLES[1] ?? 7,
  (x) => FILLED[x & 3],
];

export const applyRules = kernel((inputs: readonly i32[], data: readonly i32[], out: f32[]) => {
  for (const [k, rule] of rules.entries()) out[globalId.x * rules.length + k] = rule(inputs[globalId.x], data);
});
