import { expect, test } from 'vitest';
import { chooseSampling, useNativeMath } from '../../compiler/passes/lower/fast-math.js';
import { removeDeadCode } from '../../compiler/passes/optimise/dead-code.js';
import { beforeAndAfter } from './harness.js';

test('useNativeMath gives Math the instructions of the library, or a plain formula', async () => {
  const source = `(out: f32[], x: f32) => { out[0] = Math.sin(x) + Math.log1p(x); }`;
  expect(await beforeAndAfter(useNativeMath, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: f32[], x: f32) {
      out[0i32] = (@Math.sin(x) + @Math.log1p(x))
    }
    ⇩
    function log1p_f32(a: f32) {
      return @log((a + 1f32))
    }
    kernel k(out: f32[], x: f32) {
      out[0i32] = (@sin(x) + log1p_f32(x))
    }
    "
  `);
});

test('chooseSampling keeps the sampler, which becomes a parameter', async () => {
  const source = `{ fastMath: true }, (out: vec4f[], t: Texture2D, uv: vec2f) => { out[0] = t.sample(uv, { filter: 'nearest' }); }`;
  expect(await beforeAndAfter((kernel) => chooseSampling(kernel, true), source, { after: [removeDeadCode] }))
    .toMatchInlineSnapshot(`
    "
    function nearestTexel(u: f32, size: i32) {
      let at: i32 = @saturateToI32(@floor((u * f32(size))))
      return @min(@max(at, 0i32), (size - 1i32))
    }
    kernel k(out: vec4f[], t: Texture2D, uv: vec2f) {
      var texel: vec4f = vec4f()
      if @opaqueCondition(true) {
        texel = t[!uv]
      } else {
        let size#1: vec2i = t.size
        texel = t[!vec2i(nearestTexel(uv.x, size#1.x), nearestTexel(uv.y, size#1.y))]
      }
      let texel#1: vec4f = texel
      out[0i32] = texel#1
    }
    ⇩
    kernel k(out: vec4f[], t: Texture2D, uv: vec2f, t_nearest_clamp: Texture2D) {
      var texel: vec4f = vec4f()
      texel = t_nearest_clamp[!uv]
      let texel#1: vec4f = texel
      out[0i32] = texel#1
    }
    "
  `);
});
