import { expect, test } from 'vitest';
import { interfaceOf } from '../../compiler/analysis/interface.js';
import type { Kernel } from '../../compiler/ir/nodes.js';
import { keepLowBits } from '../../compiler/passes/lower/low-bits.js';
import { batchIterations } from '../../compiler/passes/optimise/batch-iterations.js';
import { unrollDescents } from '../../compiler/passes/optimise/descents.js';
import { useLiteralOperands } from '../../compiler/passes/optimise/literal-operands.js';
import { checkRoundedIndices } from '../../compiler/passes/optimise/rounded-indices.js';
import { selectReturns } from '../../compiler/passes/optimise/select-returns.js';
import { shareAngles } from '../../compiler/passes/optimise/share-angles.js';
import { specialise } from '../../compiler/passes/optimise/specialise.js';
import { wrapTogether } from '../../compiler/passes/optimise/wrap-together.js';
import { beforeAndAfter } from './harness.js';

const after = async (...args: Parameters<typeof beforeAndAfter>): Promise<string> =>
  (await beforeAndAfter(...args)).split('⇩')[1];
const specialised = (kernel: Kernel): Kernel => specialise(kernel, interfaceOf(kernel))!.kernel;

test('unrollDescents writes out a walk down a full tree, and no other', async () => {
  const source = `(a: readonly i32[], out: i32[]) => {
    let even = 1, uneven = 1;
    while (even < 4) even = 2 * even + (a[even] & 1);
    while (uneven < 3) uneven = 2 * uneven + (a[uneven] & 1);
    out[0] = even + uneven;
  }`;
  expect(await after(unrollDescents, source)).toMatchInlineSnapshot(`
    "
    kernel k(a: i32[], out: i32[]) {
      var even: i32 = 1i32
      var uneven: i32 = 1i32
      even = ((2i32 * even) + (a[even] & 1i32))
      even = ((2i32 * even) + (a[even] & 1i32))
      loop loop while (uneven < 3i32) {
        uneven = ((2i32 * uneven) + (a[uneven] & 1i32))
      }
      out[0i32] = (even + uneven)
    }
    "
  `);
});

test('useLiteralOperands shortens a remainder by a power of two, and a power of a positive number', async () => {
  const source = `(a: f32[]) => { a[0] = (a[1] % 4) + (a[1] % 3) + (a[1] % 0.5) + 10 ** a[1] + (-2) ** a[1]; }`;
  expect((await after(useLiteralOperands, source)).match(/@[\w.]+/g)).toMatchInlineSnapshot(`
    [
      "@remainderByPowerOfTwo",
      "@floatRemainder",
      "@floatRemainder",
      "@powerOfPositive",
      "@Math.pow",
    ]
  `);
});

test('selectReturns chooses between cheap pieces of a function', async () => {
  const declarations = `function curve(x: f32): f32 { if (x < 0) return 0; return x * x; }
    function wave(x: f32): f32 { if (x < 0) return 0; return Math.sin(x); }`;
  const source = `(a: f32[]) => { a[0] = curve(a[1]) + wave(a[1]); }`;
  expect(await after(selectReturns, source, { declarations })).toMatchInlineSnapshot(`
    "
    function curve(x: f32) {
      return ((x < 0f32) ? 0f32 : (x * x))
    }
    function wave(x#1: f32) {
      if (x#1 < 0f32) {
        return 0f32
      }
      return @Math.sin(x#1)
    }
    kernel k(a: f32[]) {
      a[0i32] = (curve(a[1i32]) + wave(a[1i32]))
    }
    "
  `);
});

test('shareAngles reduces an angle once, for as long as it stays the same', async () => {
  const source = `(a: f32[], start: f32) => {
    let angle = start;
    a[0] = Math.sin(angle) + Math.cos(angle);
    angle += 1;
    a[1] = Math.cos(angle);
  }`;
  expect(await after(shareAngles, source)).toMatchInlineSnapshot(`
    "
    kernel k(a: f32[], start: f32) {
      var angle: f32 = start
      let value: vec2u = @reducedAngle(angle)
      a[0i32] = (@sinOfReduced(value) + @cosOfReduced(value))
      angle = (angle + 1f32)
      a[1i32] = @cosOfReduced(@reducedAngle(angle))
    }
    "
  `);
});

const LOOK_UP = `const x = Math.floor(a[0]), y = Math.floor(a[1]);`;

test('wrapTogether takes the low bits of all the floats of an index at once', async () => {
  const source = `(a: f32[], n: i32) => { ${LOOK_UP} a[2] = a[y * n + x]; }`;
  expect(await after(wrapTogether, source, { after: [keepLowBits] })).toMatchInlineSnapshot(`
    "
    kernel k(a: f32[], n: i32) {
      let x: f32 = @floor(a[0i32])
      let y: f32 = @floor(a[1i32])
      let whole: f32 = ((y * f32(n)) + x)
      let value: vec2i = @wrapOfWholes(vec2f(y, x))
      let bits: i32 = ((value.x * n) + value.y)
      a[2i32] = a[@ifSmall(whole, 2147483648f32, bits, -1i32)]
    }
    "
  `);
});

test('checkRoundedIndices tests the size of the float along with the bounds', async () => {
  const source = `(a: readonly f32[], out: f32[], n: i32) => { ${LOOK_UP} out[0] = a[y * n + x]; }`;
  expect(await after(checkRoundedIndices, source, { after: [keepLowBits] })).toMatchInlineSnapshot(`
    "
    kernel k(a: f32[], out: f32[], n: i32) {
      let x: f32 = @floor(a[0i32])
      let y: f32 = @floor(a[1i32])
      let whole: f32 = ((y * f32(n)) + x)
      let bits: i32 = ((@wrapToI32(y) * n) + @wrapToI32(x))
      var a_value: f32 = 0f32
      if (@ifSmall(whole, 2147483648f32, true, false) & ((bits >= 0i32) && (bits < a.length))) {
        a_value = a[!bits]
      }
      out[0i32] = a_value
    }
    "
  `);
});

test('specialise converts plainly the floats that the kernel has tested on both sides', async () => {
  const source = `(a: f32[], n: i32) => { ${LOOK_UP} if (x >= 0 && x < n && y < n) a[2] = a[y * n + x]; }`;
  expect((await after(specialised, source, { after: [keepLowBits] })).match(/@wrapToI32\(\w+/g)).toEqual([
    '@wrapToI32(y',
  ]);
});

test('specialise leaves the check of a texel that lies outside on purpose', async () => {
  const source = `(src: Texture2D, dst: Image2D<'rgba8unorm'>) => {
    dst.store(globalId.xy, src.load(globalId.xy.mul(2)).sub(src.load(globalId.xy.add(1))));
  }`;
  expect(await after(specialised, source)).toMatchInlineSnapshot(`
    "
    kernel k(src: Texture2D, dst: Image2D<'rgba8unorm'>) {
      dst[!@globalId.xy] = (src[!(@globalId.xy * vec2i(2i32))] - src[(@globalId.xy + vec2i(1i32))])
    }
    "
  `);
});

test('batchIterations checks once that a list lies in its buffer', async () => {
  const source = `(ends: readonly u32[], a: readonly f32[], out: f32[]) => {
    let sum = 0;
    for (let k = ends[0]; k < ends[1]; k++) sum += a[k];
    out[0] = sum;
  }`;
  expect(await after(batchIterations, source)).toMatchInlineSnapshot(`
    "
    kernel k(ends: u32[], a: f32[], out: f32[]) {
      var sum: f32 = 0f32
      var k: u32 = ends[0i32]
      let end: u32 = ends[1i32]
      let inside: u32 = @min(end, u32(a.length))
      let batches: u32 = ((k < inside) ? ((inside - k) / 4u32) : 0u32)
      var batch: u32 = 0u32
      loop each while (batch < batches) {
        var ahead: u32 = 0u32
        loop loop while (ahead < 4u32) {
          let k#1: u32 = (k + ahead)
          block iteration {
            sum = (sum + a[!k#1])
          }
        } continuing {
          ahead = (ahead + 1u32)
        }
        k = (k + 4u32)
      } continuing {
        batch = (batch + 1u32)
      }
      var ahead#1: u32 = 0u32
      loop each#1 while (ahead#1 < 3u32) {
        if !(k < inside) {
          break each#1
        }
        block iteration#1 {
          sum = (sum + a[!k])
        }
        k = (k + 1u32)
      } continuing {
        ahead#1 = (ahead#1 + 1u32)
      }
      loop loop#1 while (k < end) {
        sum = (sum + a[k])
      } continuing {
        k = (k + 1u32)
      }
      out[0i32] = sum
    }
    "
  `);
});
