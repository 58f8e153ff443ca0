import { expect, test } from 'vitest';
import { dump } from '../../compiler/ir/dump.js';
import { unwrapFloats, unwrapSaturations } from '../../compiler/passes/lower/carries/index.js';
import { exactQuotients } from '../../compiler/passes/lower/quotients.js';
import { lowerBigints } from '../../compiler/passes/lower/wide/bigints.js';
import { lowerDoubles } from '../../compiler/passes/lower/wide/doubles.js';
import { runPasses } from '../../compiler/passes/run.js';
import { irOf, beforeAndAfter } from './harness.js';
import { probeBigints } from '../../compiler/passes/lower/cpu/probe-bigints.js';

const IN_WORDS = [lowerBigints, lowerDoubles];

/** Without the library's functions, which come before it. */
const kernelText = (kernel: Parameters<typeof dump>[0]): string =>
  `\n${dump(kernel).replace(/^[^]*?^(?=kernel )/m, '')}\n`;

// The front end runs these five itself.
test('promoteToDoubles works out in f64 what flows into one, and nothing else', async () => {
  const source = '(x: f32[], y: f64[]) => { const t = x[0] * 0.1; y[0] = t + f32(x[1] / 3); x[2] = x[3] * 0.1; }';
  expect(kernelText(await irOf(source))).toMatchInlineSnapshot(`
    "
    kernel k(x: f32[], y: f64[]) {
      let t: f64 = (f64(x[0i32]) * 0.1f64)
      y[0i32] = (t + f64(@Math.fround((x[1i32] / 3f32))))
      x[2i32] = (x[3i32] * 0.10000000149011612f32)
    }
    "
  `);
});

test('roundHalvesOnce takes a double to an f32 by rounding to odd', async () => {
  expect(kernelText(await irOf('(x: f64, y: f16[]) => { y[0] = x; }'))).toMatchInlineSnapshot(`
    "
    kernel k(x: f64, y: f16[]) {
      let word: u32 = @wordOfDouble(x, 0u32)
      let word#1: u32 = @wordOfDouble(x, 1u32)
      y[0i32] = f16(f32(@doubleOfWords(((word | ((word & 536870911u32) + 536870911u32)) & ~536870911u32), word#1)))
    }
    "
  `);
});

test('keepIntegersWhole gives a product a twin that does not wrap', async () => {
  const source = '(n: i32, y: f64[], z: i64[]) => { const p = n * n; y[0] = p + 1; z[0] = BigInt(p); }';
  expect(kernelText(await irOf(source))).toMatchInlineSnapshot(`
    "
    kernel k(n: i32, y: f64[], z: i64[]) {
      let p: i32 = (n * n)
      let p#1: f64 = (f64(n) * f64(n))
      let p#2: i64 = (@bigintOfNumber(n) * @bigintOfNumber(n))
      y[0i32] = (p#1 + 1f64)
      z[0i32] = p#2
    }
    "
  `);
});

test('promoteGrowingIntegers makes a product an f64, and leaves its counter alone', async () => {
  const source = '(y: f64[], z: i32[]) => { let p = 1; for (let k = 1; k < 20; k++) p *= k; y[0] = p; z[0] = p ^ 1; }';
  expect(kernelText(await irOf(source))).toMatchInlineSnapshot(`
    "
    kernel k(y: f64[], z: i32[]) {
      var p: f64 = 1f64
      var k: i32 = 1i32
      loop loop while (k < 20i32) {
        p = (p * f64(k))
      } continuing {
        k = (k + 1i32)
      }
      y[0i32] = p
      z[0i32] = (@wrapToI32(p) ^ 1i32)
    }
    "
  `);
});

test('noteIterations lets eight bytes fit two words', async () => {
  const source =
    '(x: u64[]) => { let v = 0n; for (let k = 0; k < 8; k++) v = (v << 8n) | (x[k] & 255n); x[0] = v % 7n; }';
  expect(kernelText(runPasses(await irOf(source), [lowerBigints]))).toMatchInlineSnapshot(`
    "
    kernel k(x#1: vec2u[]) {
      var v: vec2u = vec2u(0u32, 0u32)
      var k: i32 = 0i32
      loop loop while (k < 8i32) {
        v = (shiftLeft64(v, 8u32) | (x#1[k] & vec2u(255u32, 0u32)))
      } continuing {
        k = (k + 1i32)
      }
      x#1[0i32] = remainderByWordU64(v, vec2u(7u32, 0u32))
    }
    "
  `);
});

test('lowerBigints takes four words only where a use sees the upper two', async () => {
  const source = '(x: u64[]) => { x[0] = x[1] * x[2]; x[3] = (x[1] * x[2]) % x[4]; }';
  expect(kernelText(runPasses(await irOf(source), [lowerBigints]))).toMatchInlineSnapshot(`
    "
    kernel k(x: vec2u[]) {
      x[0i32] = multiply64(x[1i32], x[2i32])
      x[3i32] = remainderU128(multiply128(vec4u(x[1i32], 0u32, 0u32), vec4u(x[2i32], 0u32, 0u32)), vec4u(x[4i32], 0u32, 0u32)).xy
    }
    "
  `);
});

test('probeBigints watches a divisor, and a product that may pass 128 bits on its way to a use', async () => {
  expect(await beforeAndAfter(probeBigints, '(a: u64, x: u64[]) => { x[0] = a * a * a; x[1] = (a * a * a) / a; }'))
    .toMatchInlineSnapshot(`
    "
    kernel k(a: u64, x: u64[]) {
      x[0i32] = ((a * a) * a)
      x[1i32] = (((a * a) * a) / a)
    }
    ⇩
    kernel k(a: u64, x: u64[]) {
      x[0i32] = ((a * a) * a)
      let operand: u64 = (a * a)
      let probed: f64 = (@numberOfBigint(operand) * @numberOfBigint(a))
      host hugeBigint(probed, 3.402823669209385e+38f64)
      let operand#1: u64 = (operand * a)
      let probed#1: f64 = @numberOfBigint(a)
      host zeroDivisor(probed#1)
      x[1i32] = (operand#1 / a)
    }
    "
  `);
});

test('lowerDoubles calls the library', async () => {
  const source = '(x: f64[]) => { if (x[0] > 1) x[0] = Math.sqrt(x[0]) - 0.1; }';
  expect(kernelText(runPasses(await irOf(source), IN_WORDS))).toMatchInlineSnapshot(`
    "
    kernel k(x: vec2u[]) {
      if lessF64(vec2u(0u32, 1072693248u32), x[0i32]) {
        x[0i32] = subtractF64(sqrtF64(x[0i32]), vec2u(2576980378u32, 1069128089u32))
      }
    }
    "
  `);
});

test('the library needs none of the passes that have run by the time it is called', async () => {
  const unary = Object.getOwnPropertyNames(Math).filter((name) => (Math as any)[name].length === 1);
  const calls = unary.map((name) => `x[0] = Math.${name}(x[0]);`).join(' ');
  const source = `(x: f64[], n: i64[], m: u64[]) => {
    ${calls} x[1] = Math.hypot(x[0] % x[1], Math.atan2(x[0] / x[1], x[0] ** x[1])) + Number(n[0] * n[1]) + u32(x[0]);
    n[0] = ((n[0] * n[1]) / n[2]) ** (n[1] % n[2]) + BigInt(x[0]) + u64(x[1]) + i64(x[2]) + ((m[0] * m[1]) % m[2]) / m[0];
  }`;
  const lowered = runPasses(await irOf(source), IN_WORDS);
  expect(dump(runPasses(lowered, [unwrapSaturations, unwrapFloats, exactQuotients]))).toBe(dump(lowered));
});
