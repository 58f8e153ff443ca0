// The workarounds for halves, and for texels of 8 or 16 bits.
import { expect, test } from 'vitest';
import { clampIntegerTexels } from '../../compiler/passes/workarounds/integer-texels.js';
import { rewriteKernelExpressions } from '../../compiler/ir/rewrite.js';
import { widenNarrowTexels, widenUnpackedHalves } from '../../compiler/passes/workarounds/medium-precision.js';
import { beforeAndAfter } from './harness.js';

test('widenUnpackedHalves gives the halves full precision', async () => {
  const source = '(out: f32[], word: u32) => { out[0] = unpack2x16float(word).x * 4097; }';
  // As the loads of packed halves are.
  const asNative = (kernel: any) =>
    rewriteKernelExpressions(kernel, (expr) => (expr.kind === 'builtin' ? { ...expr, name: 'loadHalves' } : expr));
  expect(await beforeAndAfter(widenUnpackedHalves, source, { after: [asNative] })).toMatchInlineSnapshot(`
    "
    kernel k(out: f32[], word: u32) {
      out[0i32] = (@loadHalves(word).x * 4097f32)
    }
    ⇩
    function widen_vec2f(a: vec2f) {
      return a
    }
    kernel k(out: f32[], word: u32) {
      out[0i32] = (widen_vec2f(@loadHalves(word)).x * 4097f32)
    }
    "
  `);
});

test('widenNarrowTexels passes a narrow texel through a function', async () => {
  const source = `(out: f32[], image: Image2D<'rgba16float'>) => { out[0] = image.load(vec2i(0)).x * 4097; }`;
  expect(await beforeAndAfter(widenNarrowTexels, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: f32[], image: Image2D<'rgba16float'>) {
      out[0i32] = (image[vec2i(0i32)].x * 4097f32)
    }
    ⇩
    function widen_vec4f(a: vec4f) {
      return a
    }
    kernel k(out: f32[], image: Image2D<'rgba16float'>) {
      out[0i32] = (widen_vec4f(image[vec2i(0i32)]).x * 4097f32)
    }
    "
  `);
});

test('clampIntegerTexels leaves nothing to the driver', async () => {
  const source = `(texel: vec4i, image: Image2D<'rgba8sint'>) => { image.store(vec2i(0), texel); }`;
  expect(await beforeAndAfter(clampIntegerTexels, source)).toMatchInlineSnapshot(`
    "
    kernel k(texel: vec4i, image: Image2D<'rgba8sint'>) {
      image[vec2i(0i32)] = texel
    }
    ⇩
    kernel k(texel: vec4i, image: Image2D<'rgba8sint'>) {
      image[vec2i(0i32)] = @clamp(texel, vec4i(-128i32), vec4i(127i32))
    }
    "
  `);
});
