// Ways of ordering integers that a driver gets wrong. The cases call the same rules as plain JavaScript.
import { abs, clamp, globalId, i32, kernel, max, min, vec2i } from 'typekernel';

export type Rule = (a: i32, b: i32, c: i32, data: readonly i32[]) => i32;

/** Each rule reads numbers of its own: a driver does not fuse a value that is used twice. */
const sideBySide = (rules: readonly Rule[]) =>
  kernel((triples: readonly i32[], out: i32[]) => {
    for (const [k, rule] of rules.entries()) {
      const at = globalId.x * rules.length + k;
      out[at] = rule(triples[3 * at], triples[3 * at + 1], triples[3 * at + 2], triples);
    }
  });

const negative = (x: i32): i32 => -x | 0;

export const negationRules: readonly Rule[] = [
  (a, b) => Math.max(Math.abs(a) | 0, b),
  (a, b) => Math.max(Math.abs(a) | 0, Math.abs(b) | 0),
  (a, b) => Math.min(negative(Math.abs(a)), b),
  (a, b, c) => Math.max(c, Math.max(b, negative(a))),
  (a, b, c) => Math.min(c, Math.min(b, negative(a))),
  (a, b, c) => Math.max(negative(a), negative(b), negative(c)),
  (a, b, c) => Math.min(negative(a), negative(b), negative(c)),
  (a, b, c) => Math.max(c, Math.max(b, Math.imul(a, -1))),
  (a, b, c) => Math.max(c, Math.max(b, (~a + 1) | 0)),
  (a, _, c) => Math.max(c, Math.max(3, negative(a))),
  (a, b, c) => Math.max(c >>> 0, Math.max(b >>> 0, -a >>> 0)) | 0,
  (a, b, c) => Math.min(-a >>> 0, -b >>> 0, -c >>> 0) | 0,
  (a, b, c) => Math.min(a, clamp(b, c, negative(a ^ 1))),
  (a, b, c) => clamp(Math.max(b, negative(a)), c, 1000),
  (a, b) => Math.max(Math.abs(~b) | 0, Math.max(Math.abs(a) | 0, (a / -2) | 0)),
  (a, b) => Math.min(Math.abs(a) | 0, b),
  (a, b, c) => Math.max(c, b < negative(a) ? b : negative(a)),
  (a, b, c) => Math.min(c, b > negative(a) ? b : negative(a)),
  (a, b, c) => Math.max(c, Math.max(b, a < 3 ? 1 : 0)),
  (a, b, c) => Math.min(c, Math.min(b, a < 3 ? -1 : 0)),
  (a, b, c) => Math.max(c, Math.max(b, i32(a < 3))),
  (a, _, c) => negative(i32(a <= c)) ^ negative(c),
  (a, _, c) => Math.max(negative(i32(a <= c)), negative(c)),
  (a, _, c) => vec2i(vec2i(a).lt(c)).neg().x ^ negative(c),
  (a, b) => (b === 5 ? (b / -1) | 0 : a),
  (a, b) => (b === -7 ? Math.floor(b / -1) | 0 : a),
  (a, b) => max(abs(vec2i(a, 1)), vec2i(b)).x,
  (a, b, c) => min(vec2i(c), min(vec2i(b), vec2i(1, negative(a)))).y,
  (a, b, c) => {
    const inner = Math.max(b, negative(a));
    return c > inner ? c : inner;
  },
  (a, b, c) => {
    let most = b;
    for (let k = 0; k < 2; k++) most = Math.max(most, k === 0 ? (k - a) | 0 : c);
    return most;
  },
];
export const negations = sideBySide(negationRules);

const TABLE: readonly i32[] = [3, 1, 4, 1];

const below = (a: i32, b: i32) => a >>> 0 < b >>> 0;

// A load under each test keeps the driver from turning the branches into selects.
export const signRules: readonly Rule[] = [
  (a, b, c, data) => (a < b ? (a >>> 0 < b >>> 0 ? data[c & 63] : 0) + 1 : 9),
  (a, b, c, data) => (a < b ? 3 : a >>> 0 < b >>> 0 ? data[c & 63] + 20 : 9),
  (a, b, c, data) => (a <= b && a >>> 0 > b >>> 0 ? data[c & 63] + 20 : 9),
  (a, b, c, data) => (a >>> 0 >= b >>> 0 ? 3 : a >= b ? data[c & 63] + 20 : 9),
  (a, b, c, data) => (a >>> 0 <= b >>> 0 ? 3 : a <= b ? data[c & 63] + 20 : 9),
  (a, _, c, data) => (a > 5 ? 3 : a >>> 0 > 5 ? data[c & 63] + 20 : 9),
  (a, _, c, data) => (a >>> 0 < 5 ? 3 : a < 5 ? data[c & 63] + 20 : 9),
  (a, _, c, data) => (a >= 0 && a < 5 ? 3 : a < 5 ? data[c & 63] + 20 : 9),
  (a, _, c, data) => (a < 5 ? (a >= 0 && a < 5 ? data[c & 63] : 0) + 1 : 9),
  (a, _, c, data) => (a > 5 ? 3 : a < 0 || a > 5 ? data[c & 63] + 20 : 9),
  (a, b, c, data) => (a < b ? 3 : below(a, b) ? data[c & 63] + 20 : 9),
  (a, _, __, data) => (a < data.length ? (data[a >>> 0] ?? 0) ^ 20 : 9),
  (a, b, c, data) => {
    let total = 9;
    if (a < b) total = data[c & 63];
    if (a >>> 0 < b >>> 0) total = (total + data[c & 63] + 1) | 0;
    return total;
  },
  (a, b, c, data) => {
    let copy = b >>> 0;
    if (c !== 77) copy = a >>> 0;
    return a < b ? 3 : copy < b >>> 0 ? data[c & 63] + 20 : 9;
  },
  (a, _, c, data) => {
    let total = 0;
    for (let k = -3; k < (a & 15); k++) total = (total + (k > 5 ? 3 : k >>> 0 > 5 ? data[c & 63] ^ 20 : 9)) | 0;
    return total;
  },
  (a) => {
    let at = a >>> 0;
    const isSmall = (at | 0) < 4;
    at = -9 >>> 0;
    return (TABLE[at] ?? 0) + (isSmall ? 1 : 0);
  },
];
export const signs = sideBySide(signRules);
