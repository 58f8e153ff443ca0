// The passes that only make code faster.
import { expect, test } from 'vitest';
import { removeDeadCode } from '../../compiler/passes/optimise/dead-code.js';
import { foldConstants } from '../../compiler/passes/optimise/fold.js';
import { fuseSquares } from '../../compiler/passes/optimise/fuse-squares.js';
import { mergeEqualBranches, mergeNestedBranches } from '../../compiler/passes/optimise/merge-branches.js';
import { moveOwnElementsAsRows } from '../../compiler/passes/optimise/own-elements.js';
import { useRanges } from '../../compiler/passes/optimise/ranges.js';
import { unrollLoops } from '../../compiler/passes/optimise/unroll.js';
import { beforeAndAfter } from './harness.js';

test('foldConstants works out operations on what is known', async () => {
  const source = `(out: i32[]) => { const pair = array<i32>(2); for (let k = 0; k < 2; k++) { const tens = k * 10; pair[k] = tens + 1; } out[0] = pair[1]; }`;
  expect(await beforeAndAfter(foldConstants, source, { after: [unrollLoops] })).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[]) {
     var pair: FixedArray<i32, 2> = FixedArray<i32, 2>()
     var k: i32 = 0i32
     let tens: i32 = 0i32
     pair[0i32] = (tens + 1i32)
     let tens#1: i32 = 10i32
     pair[1i32] = (tens#1 + 1i32)
     k = 2i32
     out[0i32] = pair[!1i32]
   }
   ⇩
   kernel k(out: i32[]) {
     var pair: FixedArray<i32, 2> = FixedArray<i32, 2>()
     var k: i32 = 0i32
     let tens: i32 = 0i32
     pair[0i32] = 1i32
     let tens#1: i32 = 10i32
     pair[1i32] = 11i32
     k = 2i32
     out[0i32] = pair[!1i32]
   }
   "
 `);
});

test('removeDeadCode removes what nothing uses', async () => {
  const source = `(out: i32[], n: i32) => { let unused = n; if (n > 0) unused++; out[0] = n; }`;
  expect(await beforeAndAfter(removeDeadCode, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], n: i32) {
     var unused: i32 = n
     if (n > 0i32) {
       unused = (unused + 1i32)
     }
     out[0i32] = n
   }
   ⇩
   kernel k(out: i32[], n: i32) {
     out[0i32] = n
   }
   "
 `);
});

test('unrollLoops writes out a loop whose counter indexes a local array', async () => {
  const source = `(out: i32[], n: i32) => { const pair = array<i32>(2); for (let k = 0; k < 2; k++) pair[k] = n; out[0] = pair[1]; }`;
  expect(await beforeAndAfter(unrollLoops, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], n: i32) {
     var pair: FixedArray<i32, 2> = FixedArray<i32, 2>()
     var k: i32 = 0i32
     loop loop while (k < 2i32) {
       pair[k] = n
     } continuing {
       k = (k + 1i32)
     }
     out[0i32] = pair[!1i32]
   }
   ⇩
   kernel k(out: i32[], n: i32) {
     var pair: FixedArray<i32, 2> = FixedArray<i32, 2>()
     var k: i32 = 0i32
     pair[0i32] = n
     pair[1i32] = n
     k = 2i32
     out[0i32] = pair[!1i32]
   }
   "
 `);
});

test('useRanges drops the checks and polyfills that it proves needless', async () => {
  const source = `(out: i32[]) => { const i = globalId.x; if (i < out.length) out[i] = i % 3; }`;
  expect(await beforeAndAfter(useRanges, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[]) {
     let i: i32 = @globalId.x
     if (i < out.length) {
       out[i] = @intRemainder(i, 3i32)
     }
   }
   ⇩
   kernel k(out: i32[]) {
     let i: i32 = @globalId.x
     if (i < out.length) {
       out[!i] = i32((u32(i) % 3u32))
     }
   }
   "
 `);
});

test('mergeNestedBranches makes one test of two', async () => {
  const source = `(out: i32[], a: i32, b: i32) => { if (a > 0) if (b > 0) out[0] = 1; }`;
  expect(await beforeAndAfter(mergeNestedBranches, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], a: i32, b: i32) {
     if (a > 0i32) {
       if (b > 0i32) {
         out[0i32] = 1i32
       }
     }
   }
   ⇩
   kernel k(out: i32[], a: i32, b: i32) {
     if ((a > 0i32) & (b > 0i32)) {
       out[0i32] = 1i32
     }
   }
   "
 `);
});

test('fuseSquares starts a sum of squares from its other term', async () => {
  const source = `(out: f32[], v: vec2f, c: f32) => { out[0] = dot(v, v) + c; }`;
  expect(await beforeAndAfter(fuseSquares, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: f32[], v: vec2f, c: f32) {
     out[0i32] = (@dot(v, v) + c)
   }
   ⇩
   kernel k(out: f32[], v: vec2f, c: f32) {
     out[0i32] = @fma(v.y, v.y, @fma(v.x, v.x, c))
   }
   "
 `);
});

test('fuseSquares follows a name that is used once, and takes squares that are spelled out', async () => {
  const source = `(out: f32[], v: vec2f, c: f32) => {
    const once = dot(v, v), twice = dot(v, v), outside = dot(v, v);
    out[0] = once + c;
    out[1] = c + (v.x * v.x + c * c);
    out[2] = (twice + c) * twice;
    while (out[3] < c) out[3] += outside;
  }`;
  expect(await beforeAndAfter(fuseSquares, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: f32[], v: vec2f, c: f32) {
      let once: f32 = @dot(v, v)
      let twice: f32 = @dot(v, v)
      let outside: f32 = @dot(v, v)
      out[0i32] = (once + c)
      out[1i32] = (c + ((v.x * v.x) + (c * c)))
      out[2i32] = ((twice + c) * twice)
      loop loop while (out[3i32] < c) {
        out[3i32] = (out[3i32] + outside)
      }
    }
    ⇩
    kernel k(out: f32[], v: vec2f, c: f32) {
      let once: f32 = @dot(v, v)
      let twice: f32 = @dot(v, v)
      let outside: f32 = @dot(v, v)
      out[0i32] = @fma(v.y, v.y, @fma(v.x, v.x, c))
      out[1i32] = @fma(c, c, @fma(v.x, v.x, c))
      out[2i32] = ((twice + c) * twice)
      loop loop while (out[3i32] < c) {
        out[3i32] = (out[3i32] + outside)
      }
    }
    "
  `);
});

test('moveOwnElementsAsRows loads a struct as whole rows, and stores those that changed', async () => {
  const source = `(p: Particle[]) => { p[globalId.x].life -= p[globalId.x].pos.y; }`;
  expect(
    await beforeAndAfter(moveOwnElementsAsRows, source, {
      declarations: 'interface Particle { pos: vec3f; life: f32; color: vec4f }',
    }),
  ).toMatchInlineSnapshot(`
    "
    kernel k(p: Particle[]) {
      p[@globalId.x].life = (p[@globalId.x].life - p[@globalId.x].pos.y)
    }
    ⇩
    kernel k(p: FixedArray<vec4u, 2>[]) {
      if !(u32(@globalId.x) < u32(p.length)) {
        return
      }
      let p_rows: FixedArray<vec4u, 2> = FixedArray<vec4u, 2>(p[@globalId.x][!0i32], vec4u())
      let pos: vec3f = @bitcastToF32(p_rows[!0i32].xyz)
      var life: f32 = @bitcastToF32(p_rows[!0i32].w)
      let color: vec4f = @bitcastToF32(p_rows[!1i32])
      if (u32(@globalId.x) < u32(p.length)) {
        life = (life - pos.y)
      }
      p[@globalId.x][!0i32] = vec4u(p_rows[!0i32].x, p_rows[!0i32].y, p_rows[!0i32].z, @bitcastToU32(life))
    }
    "
  `);
});

test('mergeEqualBranches joins branches until one changes their test', async () => {
  const source = `(out: i32[], a: i32) => { let b = a; if (b > 0) out[0] = 1; if (b > 0) b--; if (b > 0) out[1] = 1; }`;
  expect(await beforeAndAfter(mergeEqualBranches, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: i32[], a: i32) {
      var b: i32 = a
      if (b > 0i32) {
        out[0i32] = 1i32
      }
      if (b > 0i32) {
        b = (b - 1i32)
      }
      if (b > 0i32) {
        out[1i32] = 1i32
      }
    }
    ⇩
    kernel k(out: i32[], a: i32) {
      var b: i32 = a
      if (b > 0i32) {
        out[0i32] = 1i32
        b = (b - 1i32)
      }
      if (b > 0i32) {
        out[1i32] = 1i32
      }
    }
    "
  `);
});
