// Integers of both signs and floats, where they meet. The cases call the same rules as plain JavaScript.
import { clamp, f32, globalId, i32, kernel, u32, vec2i, vec2u, type vec2f } from 'typekernel';

export type Rule = (s: i32, u: u32, x: f32) => number;

function each<T extends number>(rules: readonly Rule[]) {
  return kernel((signed: readonly i32[], unsigned: readonly u32[], floats: readonly f32[], out: T[]) => {
    const i = globalId.x;
    for (const [index, rule] of rules.entries())
      out[i * rules.length + index] = rule(signed[i], unsigned[i], floats[i]) as T;
  });
}

const bits = (...flags: boolean[]) => {
  let packed = 0;
  for (const flag of flags) packed = packed * 2 + i32(flag);
  return packed;
};

export const byValueRules: Rule[] = [
  (s, u) => bits(s < u, s <= u, s > u, s >= u, s === u, s !== u, u < s, u >= s),
  (s, u) => bits(u > -1, u < 2 ** 32, s < 3e9, s < 2.5, s >= -0.5, s === 1.5, u <= 4294967294.5, s > -Infinity),
  (s, u) => Math.min(s, u),
  (s, u) => Math.max(s, u),
  (s, u) => Math.min(u, -3) + Math.max(s, -Infinity) + Math.min(s, 1e10),
  (s, u) => clamp(u, s, 100),
  (s, u) => (u ? s % u : 0),
  (s, u) => (s ? u % s : 0),
  (s, u) => (u ? Math.floor(s / u) : 0),
  (s, u) => (u ? Math.ceil(s / u) : 0),
  (s, u) => (s ? Math.floor(u / s) : 0),
  (s, u) => (s ? Math.ceil(u / s) : 0),
  (s, u) => (s ? i32(u / s) : 0),
  (s, u) => (s ? u32(u / s) : 0),
  (s, u) => (u ? u32(s / u) : 0),
  (s) => {
    const ratio = s / 7;
    return Math.floor(ratio);
  },
];
export const byValue = each<i32>(byValueRules);

export const widthRules: Rule[] = [
  (s, u) => s + u,
  (s, u) => u - s,
  (_, u) => -u,
  (_, u) => i32(u),
  (s) => u32(s),
  (_s, _u, x) => i32(x),
  (_s, _u, x) => u32(x),
  (_s, _u, x) => x | 0,
  (_s, _u, x) => Math.floor(x),
  (_s, _u, x) => ~~x >>> 3,
  (s, u) => (s >> u) ^ (u << s) ^ (u >>> s),
  (s, u) => Math.clz32(s) + Math.sign(u) + Math.sign(s) + Math.abs(s % 1000),
  (s) => (s % 40000) ** 2,
  (_, u) => 2 ** (u % 32),
  (_, u) => (u % 2 ** 32) >>> 1,
  (s, u) => vec2u(s, u).x + vec2i(u).y,
];
export const width = each<u32>(widthRules);

function mean(a: number, b: number): number {
  return (a + b) / 2;
}

export const inferenceRules: Rule[] = [
  (s) => {
    let first = 0;
    let second = 0;
    for (let k = 0; k < 3; k++) {
      second = first + (s % 5);
      first += 0.25;
    }
    return second;
  },
  (_, u) => {
    let largest = 0;
    largest = Math.max(largest, u);
    return largest;
  },
  (s) => {
    const stats = { sum: 0, count: 0 };
    const weights = [1, 2];
    for (let k = 0; k < 2; k++) {
      weights[k] /= 4;
      stats.sum += weights[k] * (s % 9);
      stats.count++;
    }
    return stats.sum / stats.count;
  },
  (s) => {
    let late;
    if (s > 0) late = 1;
    else late = 0.5;
    return late;
  },
  (s, _, x) => mean(s % 100, 1) + mean(1, 2) + (Math.abs(x) < 100 ? mean(x, 0) : 0),
  (s) => {
    let product = 1.0;
    for (let k = 0; k < 3; k++) product *= 100000 + (s % 2);
    return product;
  },
  (s) => ((s % 100000) as f32) * 100000,
  (s) => (s % 100000) ** 2,
  (s) => 100000 * 100000 + (s & 1) * 1e10 * 0.5,
  (s, u) => f32(s) + f32(u) / 3,
];
export const inference = each<f32>(inferenceRules);

export const saturatedVectors = kernel((floats: readonly vec2f[], signed: vec2i[], unsigned: vec2u[]) => {
  signed[globalId.x] = vec2i(floats[globalId.x]);
  unsigned[globalId.x] = vec2u(floats[globalId.x]);
});

/** Nothing tells the compiler that the divisor is whole. */
export const byFloatRules: Rule[] = [
  (s, _, x) => (s % x) | 0,
  (_, u, x) => (u % x) | 0,
  (_, u, x) => (u % Math.ceil(x)) | 0,
  (s, _, x) => Math.floor(s / x),
  (_, u, x) => Math.ceil(u / x),
  (s, _, x) => i32(s / x),
  (s, u, x) => (((u >>> 1) - (s & 1023)) / x) | 0,
  (_, u) => Math.floor((u >>> 1) / 10 ** (u & 3)) % 10,
];
export const byFloat = each<i32>(byFloatRules);

export function withNumber(times: Int32Array, out: Int32Array, i: number, step: number) {
  out[5 * i] = times[i] + step;
  out[5 * i + 1] = times[i] * step;
  out[5 * i + 2] = times[i] - (times[i] % step);
  out[5 * i + 3] = Math.floor(times[i] / step) * step;
  out[5 * i + 4] = (i * 747796405 + step) >>> 0;
}
export const byArgument = kernel((times: Int32Array, out: Int32Array, step: number) =>
  withNumber(times, out, globalId.x, step),
);

const scrambled = (x: number) => (x ^ 61) >>> 0;

export function withWholeNumbers(times: Uint32Array, out: Uint32Array, i: number, period: number, start: number) {
  const [day, since] = [Math.floor(times[i] / period), times[i] - start];
  out[8 * i] = Math.floor(day / 7);
  out[8 * i + 1] = day % start;
  out[8 * i + 2] = Math.round(times[i] / period);
  out[8 * i + 3] = since % period;
  out[8 * i + 4] = Math.round(since / period);
  out[8 * i + 5] = scrambled(since);
  out[8 * i + 6] = Math.floor(times[i] % period);
  out[8 * i + 7] = Math.round(since);
}
export const byArguments = kernel((times: Uint32Array, out: Uint32Array, period: number, start: number) =>
  withWholeNumbers(times, out, globalId.x, period, start),
);

export function withProducts(a: Int32Array, b: Uint32Array, shorts: Uint16Array, out: Int32Array, i: number) {
  const [scaled, signed] = [a[i] * 250_000 + 7, b[i] | 0];
  const joined = shorts.subarray(i, i + 4).reduce((word, each) => word * 256 + (each & 255), 0);
  let energy = 0;
  for (let k = 0; k <= i; k++) energy += shorts[k] * shorts[k];
  out[11 * i] = Math.floor(scaled / signed);
  out[11 * i + 1] = Math.ceil(scaled / b[i]);
  out[11 * i + 2] = (b[i] * 1000) / (signed * 3);
  out[11 * i + 3] = Math.round((a[i] * 100) / 977);
  out[11 * i + 4] = i32((a[i] * 100) / (signed | 128));
  out[11 * i + 5] = Math.floor((a[i] + a[0]) / 2);
  out[11 * i + 6] = Math.min(scaled, signed * 999);
  out[11 * i + 7] = Number(scaled < b[i]) + 2 * Number(Math.abs(scaled) > 3e11);
  out[11 * i + 8] = Number(signed * signed >= a[i] * a[0]);
  out[11 * i + 9] = Number(energy > 2e9) + 2 * Number(energy >= 2 ** 34) + 4 * Number(joined > b[i]);
  out[11 * i + 10] = Math.round((shorts[i] * shorts[0]) / 65535);
}
export const products = kernel((a: Int32Array, b: Uint32Array, shorts: Uint16Array, out: Int32Array) =>
  withProducts(a, b, shorts, out, globalId.x),
);
