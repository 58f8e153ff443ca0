// Module constants have the values that the host computes, whatever their types say.
import { f32, globalId, kernel, normalize, u32, vec3f, type i32 } from 'typekernel';

const WORDS = new Uint32Array([3, 5, 65536]);
const FLOATS = new Float32Array([16777216]);
const DIFFERENCE = WORDS[0] - WORDS[1];
const SQUARE = WORDS[2] * WORDS[2];
const STEP = FLOATS[0] + 1 - FLOATS[0];
const LISTED = Array.of(2, 4, 5);
const CONVERTED = u32(3) - u32(5) + (f32(16777216) + 1 - 16777216);
const LOSSES: u32[] = [WORDS[0] - WORDS[1], 7];
const BYTES = new Uint8Array([257, -1]);
const SHORTFALL = (1 - normalize(vec3f(1, 1e-4, 0)).x) * 1e9;

const RUNNING = (() => {
  const counts = [1, 2, 3, 4];
  return counts.reduce((sum, count, index, all) => {
    if (index < 3) all[index + 1] += count;
    return sum + count;
  }, 0);
})();

const VIEWED = (() => {
  const whole = new Int32Array(4);
  whole.subarray(1, 3).fill(2.9);
  return whole;
})();

const ALIASED = (() => {
  const table = [1, 2];
  const same: f32[] = table;
  same[1] = 9;
  return table;
})();

export const rules: readonly ((x: i32) => number)[] = [
  (x) => x + DIFFERENCE,
  () => SQUARE,
  (x) => x * STEP,
  (x) => LISTED[x % 3],
  () => CONVERTED,
  (x) => LOSSES[x & 1],
  (x) => BYTES[x & 1] - 2,
  () => SHORTFALL,
  () => RUNNING,
  (x) => VIEWED[x & 3],
  (x) => ALIASED[x & 1],
];

export const applyRules = kernel((out: f32[]) => {
  for (const [k, rule] of rules.entries()) out[globalId.x * rules.length + k] = rule(globalId.x);
});
