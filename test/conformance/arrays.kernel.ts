// Array methods, rows and typed arrays, written as for the host. The cases call the same rules as plain JavaScript.
import { globalId, kernel, vec2f, type f32, type i32, type u32 } from 'typekernel';

/** `x` is a buffer of whole numbers, and `i` an index into it. */
export type Rule = (x: readonly f32[], i: i32) => number;

const each = (rules: readonly Rule[]) =>
  kernel((x: readonly f32[], out: f32[]) => {
    for (const [k, rule] of rules.entries()) out[globalId.x * rules.length + k] = rule(x, globalId.x);
  });

const three = (x: readonly f32[], i: i32) => [x[i], x[(i + 1) % x.length], x[(i + 2) % x.length]];
const digits = (items: readonly number[]) => items.reduce((sum, item) => sum * 32 + item, 0);
const WEIGHTS = [1, 2, 4];
const BYTES = new Uint8Array([200, 30, 100]);

export const methodRules: Rule[] = [
  (x, i) => digits(three(x, i).map((item, k) => item * WEIGHTS[k])),
  (x, i) => three(x, i).reduce((most, item) => Math.max(most, item)),
  (x, i) => three(x, i).reduceRight((sum, item, k) => sum * 3 + item * k, 0.5),
  (x, i) => digits(three(x, i).map(Math.abs).reverse()),
  (x, i) => digits(three(x, i).sort((a, b) => b - a)),
  (x, i) => {
    const items = three(x, i);
    return digits(items.toSorted((a, b) => a - b)) + digits(items.toReversed()) - digits(items);
  },
  (x, i) => {
    const pairs = three(x, i).map((value, id) => ({ value: Math.abs(value), id }));
    pairs.sort((a, b) => a.value - b.value);
    pairs[0].id += 10;
    return digits(pairs.map(({ id }) => id));
  },
  (x, i) => {
    let sum = 0;
    three(x, i).forEach((item, k) => (sum += item * k));
    return sum;
  },
  (x, i) => x.indexOf(x[i]) + x.lastIndexOf(x[i]) * 10 + x.indexOf(2, i) * 100 + x.lastIndexOf(2, -i) * 1000,
  (x, i) => x.findIndex((item) => item > i) + x.findLastIndex((item) => item < -i) * 10,
  (x, i) => (x.find((item) => item > i * 2) ?? -1) + (x.findLast((item) => item > i * 2) ?? -7),
  (x, i) => Number(x.some((item) => item === i)) + Number(three(x, i).every((item) => item > 0)) * 2,
  (x, i) => Number(WEIGHTS.includes(i)) + Number(x.includes(i, -3)) * 2,
  (x, i) => (x.at(-i) ?? 50) + (three(x, i).at(i - 4) ?? 100),
  (x, i) => digits(three(x, i).fill(7, i - 3, -1)),
  (x, i) => digits(Array.from({ length: 3 }, (_, k) => x[k] + i)) + digits(Array.from(WEIGHTS, (w) => w * i)),
  (x, i) => Array.from({ length: 3 }, (_, k) => vec2f(x[k], i)).reduce((sum, v) => sum.add(v), vec2f()).x,
  (x, i) => {
    const bins = new Array(4).fill(0);
    bins[i & 3] += x[i] / 2;
    return digits(bins) + Math.max(...bins, ...three(x, i).slice(1));
  },
  (x, i) => [three(x, i), three(x, 0)].map((row) => digits(row.map((item) => item + 1)))[i & 1],
];
export const methods = each(methodRules);

export const rowRules: Rule[] = [
  (x, i) => digits(x.slice(i, i + 3)),
  (x, i) => digits(x.slice(-i).slice(1, 3)) + x.slice(i, 3).length * 0.5,
  (x, i) => (x.slice(2, 4)[i - 1] ?? 99) + x.slice(i).indexOf(2),
  (x, i) => {
    let sum = 0;
    for (const item of x.slice(i - 20, i)) sum += item;
    return sum + digits(WEIGHTS.slice(i));
  },
];
export const rows = each(rowRules);

export const typedRules: Rule[] = [
  (x, i) => new Uint8Array([x[i] * 50.5])[0] + new Int8Array([x[i] * 50.5])[0] * 256,
  (x, i) => new Uint16Array([x[i] * 20000])[0] - new Int16Array([x[i] * 20000])[0] * 2,
  (x, i) => new Uint8ClampedArray([x[i] * 50.5])[0] + new Uint8ClampedArray([i * 100 - 150])[0] * 256,
  (x, i) => (new Uint32Array([x[i]])[0] % 1000) + new Int32Array([x[i] / 2])[0],
  (x, i) => {
    const bytes = new Uint8Array(3).fill(250);
    bytes[i % 3] += x[i];
    bytes[0]++;
    return digits([...bytes]) - bytes[1] * 2000;
  },
  (x, i) => {
    const floats = new Float32Array(5);
    floats.set(three(x, i), 1);
    floats.subarray(2, 4).reverse();
    return digits(Array.from(floats.slice(1, 4))) + digits([...Float32Array.from(three(x, i)).sort()]);
  },
  (_, i) => digits([...BYTES.map((byte) => byte + i * 20)]) + BYTES.toSorted()[i % 3],
];
export const typed = each(typedRules);

export const holeRules: Rule[] = [
  (x, i) => {
    const items = new Array<number>(5);
    items[1] = x[i];
    items[i % 5] = 3;
    let visits = 0;
    items.forEach(() => visits++);
    const doubled = items.map((item) => item * 2);
    return digits([visits, doubled.reduce((a, b) => a * b), items.indexOf(0), items.filter((item) => item < 4).length]);
  },
  (x, i) => {
    const rows = Array.from({ length: 3 }, () => new Array<number>(3));
    for (let row = 0; row < 3; row++) for (let k = 0; k <= row; k++) rows[row][k] = x[i] + k;
    return rows[i % 3].reduceRight((total, item) => total * 2 + item + 1);
  },
  (x, i) => {
    const items = [x[i], 2, 3, x[i]];
    const found = items.lastIndexOf(x[i], undefined);
    return digits([found, items.splice(1, undefined as never).length, items.splice(3).length]);
  },
  (x, i) => {
    const larger = [0];
    let count = 0;
    for (const item of x) if (item > x[i]) larger[count++] = item;
    return larger.reduce((sum, item) => sum + item);
  },
];
export const holes = each(holeRules);

export const sortRows = kernel((values: f32[], width: i32) => {
  (values as unknown as Float32Array).subarray(globalId.x * width, (globalId.x + 1) * width).sort((a, b) => a - b);
});

export const maskedShift = kernel((words: readonly u32[], out: i32[]) => {
  out[globalId.x] = ((words[globalId.x] >> 4) & 15) + (0xff00 & (words[globalId.x] >> (globalId.x * 9)));
});
