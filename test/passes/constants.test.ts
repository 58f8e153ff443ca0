// The passes for `Const` parameters.
import { expect, test } from 'vitest';
import { collect } from '../../compiler/ir/walk.js';
import { constantsAsLets, deferFixedIndices } from '../../compiler/passes/lower/constants.js';
import { iterationsOf } from '../../compiler/passes/optimise/loops.js';
import { assumeValues, fixValue } from '../../compiler/passes/optimise/typical-values.js';
import { clampFoldedIndices } from '../../compiler/passes/workarounds/constant-indices.js';
import { floatConstantsAsBits } from '../../compiler/targets/wgsl/constants.js';
import { beforeAndAfter, irOf } from './harness.js';

test('deferFixedIndices hides an index that is past the end for some lengths', async () => {
  const source = `(n: Const<i32>, out: f32[]) => { const items = array<f32>(n); out[0] = items[2]; }`;
  expect(await beforeAndAfter(deferFixedIndices, source)).toMatchInlineSnapshot(`
    "
    kernel k(n: i32, out: f32[]) {
      var items: f32[] = f32[]()
      out[0i32] = items[2i32]
    }
    ⇩
    kernel k(n: i32, out: f32[]) {
      var items: f32[] = f32[]()
      var index: i32 = 2i32
      out[0i32] = items[index]
    }
    "
  `);
});

test('clampFoldedIndices clamps an index unless it differs by thread or by run', async () => {
  const source = `(n: Const<i32>, out: i32[]) => { const [items, k] = [[n, 2], out[n] + n]; out[0] = items[n] + items[k]; }`;
  expect(await beforeAndAfter(clampFoldedIndices, source)).toMatchInlineSnapshot(`
    "
    kernel k(n: i32, out: i32[]) {
      let held: i32 = (out[n] + n)
      var items: FixedArray<i32, 2> = FixedArray<i32, 2>(n, 2i32)
      let k: i32 = held
      out[0i32] = (items[n] + items[k])
    }
    ⇩
    kernel k(n: i32, out: i32[]) {
      let held: i32 = (out[n] + n)
      var items: FixedArray<i32, 2> = FixedArray<i32, 2>(n, 2i32)
      let k: i32 = held
      out[0i32] = (items[@min(u32(n), 1u32)] + items[k])
    }
    "
  `);
});

test('constantsAsLets leaves no constant expression that divides by zero for some values', async () => {
  const source = `(n: Const<i32>, out: i32[]) => { out[0] = 8 % n; }`;
  expect(await beforeAndAfter(constantsAsLets, source)).toMatchInlineSnapshot(`
    "
    kernel k(n: i32, out: i32[]) {
      out[0i32] = @intRemainder(8i32, n)
    }
    ⇩
    kernel k(n: i32, out: i32[]) {
      let n#1: i32 = n
      out[0i32] = @intRemainder(8i32, n#1)
    }
    "
  `);
});

test('floatConstantsAsBits lets a float be infinite', async () => {
  const source = `(mask: Const<f32>, out: f32[]) => { out[0] = mask; }`;
  expect(await beforeAndAfter(floatConstantsAsBits, source)).toMatchInlineSnapshot(`
    "
    kernel k(mask: f32, out: f32[]) {
      out[0i32] = mask
    }
    ⇩
    function floatConstant_u32(a: u32) {
      return @bitcastToF32(a)
    }
    kernel k(mask: u32, out: f32[]) {
      out[0i32] = floatConstant_u32(mask)
    }
    "
  `);
});

test('assumeValues tells the cost model how long the loops would be', async () => {
  const loops = ['k < 2 * n', 'k < n * n', 'k < m'].map((test) => `for (let k = 0; ${test}; k++) out[k]++;`);
  const kernel = await irOf(`(n: Const<i32>, m: i32, out: i32[]) => { ${loops.join(' ')} }`);
  const { body } = assumeValues(new Map([['n', 16]]))(kernel);
  const counts = body.flatMap((each, k) => (each.kind === 'loop' ? [[iterationsOf(body, k), each.typicalCount]] : []));
  expect(counts).toEqual([
    [32, 32],
    [undefined, Infinity],
    [undefined, undefined],
  ]);
});

test('markForRuntime marks the loops that a literal would write out, also behind an outer counter', async () => {
  const kernel = await irOf(`(n: Const<i32>, m: i32, out: i32[]) => {
    const items = array<i32>(n);
    for (let a = n - 1; a >= 0; a--) for (let b = 0; b < a; b++) items[a] += items[b];
    for (let k = 0; k < n; k++) out[k]++;
    for (let k = 0; k < m; k++) out[k] = items[k];
  }`);
  const { body } = assumeValues(new Map([['n', 9]]))(kernel);
  const loops = collect(body, (each) => each.kind === 'loop' && [each.typicalCount, !!each.unrollsLater].join());
  expect([...loops]).toEqual(['9,true', '4,true', '9,false', ',false']);
});

test('fixValue makes a literal of one Const', async () => {
  const source = '(a: Const<i32>, b: Const<i32>, out: i32[]) => { out[a] = b; }';
  expect(await beforeAndAfter(fixValue('a', 3), source)).toMatchInlineSnapshot(`
    "
    kernel k(a: i32, b: i32, out: i32[]) {
      out[a] = b
    }
    ⇩
    kernel k(a: i32, b: i32, out: i32[]) {
      out[3i32] = b
    }
    "
  `);
});
