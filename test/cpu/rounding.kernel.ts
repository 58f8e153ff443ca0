// Formulas that work only if each written rounding happens. The tests also call them as plain JavaScript.
import { f16, f32, globalId, kernel, vec2f } from 'typekernel';

const { fround } = Math;
export const PARTS = 10;

function highPart(a: f32): f32 {
  const t = Math.fround(4097 * a);
  return f32(t - f32(t - a));
}

function productError(a: f32, b: f32): f32 {
  const [aHigh, bHigh] = [highPart(a), highPart(b)];
  const [aLow, bLow] = [f32(a - aHigh), f32(b - bHigh)];
  const first = f32(f32(aHigh * bHigh) - f32(a * b));
  return f32(f32(f32(first + f32(aHigh * bLow)) + f32(aLow * bHigh)) + f32(aLow * bLow));
}

function compensatedSum(a: f32, b: f32): f32 {
  let [sum, lost] = [f32(0), f32(0)];
  for (let k = 1; k <= 6; k++) {
    const term = f32(f32(a * f32(b / k)) - lost);
    const next = f32(sum + term);
    lost = f32(f32(next - sum) - term);
    sum = next;
  }
  return lost;
}

export function formula(part: number, a: f32, b: f32): f32 {
  const t = fround(4097 * a);
  const pair = vec2f(f32(4097 * a), Math.fround(4097 * b));
  const half = f32(f16(f32(a * b)));
  if (part === 0) return t - fround(t - a);
  if (part === 1) return productError(a, b);
  if (part === 2) return compensatedSum(a, b);
  if (part === 3) return pair.y - f32(pair.sub(vec2f(a, b)).y);
  if (part === 4) return f32(a * b) * b;
  if (part === 5) return f32(a / b) - a;
  if (part === 6) return f32(f32(Math.sqrt(a)) * f32(Math.sqrt(a))) - a;
  if (part === 7) return f32(-(a * b)) + f32(b * 3);
  if (part === 8) return half - f32(a * b);
  return Math.sqrt(f32(a + b));
}

export const formulas = kernel({ targets: ['cpu'] }, (pairs: readonly vec2f[], out: f32[]) => {
  const { x, y } = pairs[globalId.x];
  for (let part = 0; part < PARTS; part++) out[globalId.x * PARTS + part] = formula(part, x, y);
});

export const split = kernel((a: f32, out: f32[]) => {
  const t = Math.fround(4097 * a);
  out[0] = t - (t - a);
});
