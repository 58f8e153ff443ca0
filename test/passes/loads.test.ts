import { expect, test } from 'vitest';
import { batchIterations } from '../../compiler/passes/optimise/batch-iterations.js';
import {
  checkChasesWithoutBranches,
  checkElementsWithoutBranches,
  checkTexelsWithoutBranches,
} from '../../compiler/passes/optimise/branchless-loads.js';
import { makeTestsEager } from '../../compiler/passes/workarounds/lazy-tests.js';
import { reuseLoads } from '../../compiler/passes/optimise/reuse-loads.js';
import { reuseTexels } from '../../compiler/passes/optimise/reuse-texels.js';
import type { Kernel } from '../../compiler/ir/nodes.js';
import { guardBounds } from '../../compiler/passes/lower/bounds.js';
import { keepLowBits } from '../../compiler/passes/lower/low-bits.js';
import { hoistLoopBounds } from '../../compiler/passes/optimise/loop-bounds.js';
import { shortenChecks } from '../../compiler/passes/optimise/short-checks.js';
import { unrollShortLoops } from '../../compiler/passes/optimise/unroll.js';
import { beforeAndAfter } from './harness.js';

test('batchIterations runs whole batches ahead of a counting loop', async () => {
  const source = `(a: readonly f32[], out: f32[], n: i32) => { let sum = 0; for (let k = 0; k < n; k++) sum += a[k]; out[0] = sum; }`;
  expect(await beforeAndAfter(batchIterations, source)).toMatchInlineSnapshot(`
    "
    kernel k(a: f32[], out: f32[], n: i32) {
      var sum: f32 = 0f32
      var k: i32 = 0i32
      loop loop while (k < n) {
        sum = (sum + a[k])
      } continuing {
        k = (k + 1i32)
      }
      out[0i32] = sum
    }
    ⇩
    kernel k(a: f32[], out: f32[], n: i32) {
      var sum: f32 = 0f32
      var k: i32 = 0i32
      let batches: i32 = (n >> 3u32)
      var batch: i32 = 0i32
      loop each while (batch < batches) {
        var ahead: i32 = 0i32
        loop loop while (ahead < 8i32) {
          let k#1: i32 = (k + ahead)
          sum = (sum + a[k#1])
        } continuing {
          ahead = (ahead + 1i32)
        }
        k = (k + 8i32)
      } continuing {
        batch = (batch + 1i32)
      }
      loop loop#1 while (k < n) {
        sum = (sum + a[k])
      } continuing {
        k = (k + 1i32)
      }
      out[0i32] = sum
    }
    "
  `);
});

test('batchIterations repeats the body of a small loop that may end at any time', async () => {
  const source = `(out: f32[]) => { let x = out[0]; while (x > 1) x *= 0.5; out[0] = x; }`;
  expect(await beforeAndAfter(batchIterations, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: f32[]) {
      var x: f32 = out[0i32]
      loop loop while (x > 1f32) {
        x = (x * 0.5f32)
      }
      out[0i32] = x
    }
    ⇩
    kernel k(out: f32[]) {
      var x: f32 = out[0i32]
      loop loop while (x > 1f32) {
        x = (x * 0.5f32)
        if !(x > 1f32) {
          break loop
        }
        x = (x * 0.5f32)
        if !(x > 1f32) {
          break loop
        }
        x = (x * 0.5f32)
        if !(x > 1f32) {
          break loop
        }
        x = (x * 0.5f32)
      }
      out[0i32] = x
    }
    "
  `);
});

test('checkTexelsWithoutBranches chooses the place and then the value', async () => {
  const source = `(image: Texture2D, out: vec4f[]) => { out[0] = image.load(globalId.xy); }`;
  expect(await beforeAndAfter(checkTexelsWithoutBranches, source)).toMatchInlineSnapshot(`
    "
    kernel k(image: Texture2D, out: vec4f[]) {
      out[0i32] = image[@globalId.xy]
    }
    ⇩
    kernel k(image: Texture2D, out: vec4f[]) {
      let inside: boolean = (@all((@globalId.xy >= vec2i(0i32))) && @all((@globalId.xy < image.size)))
      out[0i32] = (inside ? image[!@globalId.xy] : vec4f())
    }
    "
  `);
});

test('checkElementsWithoutBranches does so for a buffer', async () => {
  const source = `(a: readonly f32[], out: f32[]) => { out[0] = a[globalId.x - 1]; }`;
  expect(await beforeAndAfter(checkElementsWithoutBranches, source)).toMatchInlineSnapshot(`
    "
    kernel k(a: f32[], out: f32[]) {
      out[0i32] = a[(@globalId.x - 1i32)]
    }
    ⇩
    kernel k(a: f32[], out: f32[]) {
      let index: i32 = (@globalId.x - 1i32)
      let inside: boolean = ((index >= 0i32) && (index < a.length))
      out[0i32] = (inside ? a[!(inside ? index : 0i32)] : 0f32)
    }
    "
  `);
});

test('checkChasesWithoutBranches leaves the two loads alike', async () => {
  const source = `(next: u32[]) => { let k = next[0]; while (next[k] !== k) k = next[k]; next[1] = k; }`;
  expect(await beforeAndAfter(checkChasesWithoutBranches, source)).toMatchInlineSnapshot(`
    "
    kernel k(next: u32[]) {
      var k: u32 = next[0i32]
      loop loop while (next[k] != k) {
        k = next[k]
      }
      next[1i32] = k
    }
    ⇩
    kernel k(next: u32[]) {
      var k: u32 = next[0i32]
      loop loop {
        let inside: boolean = (k < u32(next.length))
        if !((inside ? next[!(inside ? k : 0u32)] : 0u32) != k) {
          break loop
        }
        let inside#1: boolean = (k < u32(next.length))
        k = (inside#1 ? next[!(inside#1 ? k : 0u32)] : 0u32)
      }
      next[1i32] = k
    }
    "
  `);
});

test('reuseTexels loads the corners again only once a sample has left them', async () => {
  const source = `(volume: Texture3D, out: vec4f[]) => { for (let k = 0; k < out.length; k++) out[k] = volume.sample(vec3f(k / 99)); }`;
  const body = (await beforeAndAfter(reuseTexels, source)).split('⇩')[1].split('kernel k')[1];
  expect(body).toMatchInlineSnapshot(`
    "(volume: Texture3D, out: vec4f[]) {
      var kept: i32 = -1i32
      var kept#1: i32 = -1i32
      var kept#2: i32 = -1i32
      var kept#3: i32 = -1i32
      var kept#4: i32 = -1i32
      var kept#5: i32 = -1i32
      var texel: vec4f = vec4f()
      var texel#1: vec4f = vec4f()
      var texel#2: vec4f = vec4f()
      var texel#3: vec4f = vec4f()
      var texel#4: vec4f = vec4f()
      var texel#5: vec4f = vec4f()
      var texel#6: vec4f = vec4f()
      var texel#7: vec4f = vec4f()
      var k: i32 = 0i32
      loop loop while (k < out.length) {
        let uvw: vec3f = vec3f((f32(k) / 99f32))
        let size#1: vec3i = volume.size
        let whole: Neighbours = neighboursOf(uvw.x, size#1.x)
        let left: i32 = whole.0
        let right: i32 = whole.1
        let across: f32 = whole.2
        let whole#1: Neighbours = neighboursOf(uvw.y, size#1.y)
        let top: i32 = whole#1.0
        let bottom: i32 = whole#1.1
        let down: f32 = whole#1.2
        let whole#2: Neighbours = neighboursOf(uvw.z, size#1.z)
        let front: i32 = whole#2.0
        let back: i32 = whole#2.1
        let deep: f32 = whole#2.2
        if (((((((kept ^ left) | (kept#1 ^ top)) | (kept#2 ^ front)) | (kept#3 ^ right)) | (kept#4 ^ bottom)) | (kept#5 ^ back)) != 0i32) {
          kept = left
          kept#1 = top
          kept#2 = front
          kept#3 = right
          kept#4 = bottom
          kept#5 = back
          texel = volume[!vec3i(left, top, front)]
          texel#1 = volume[!vec3i(right, top, front)]
          texel#2 = volume[!vec3i(left, bottom, front)]
          texel#3 = volume[!vec3i(right, bottom, front)]
          texel#4 = volume[!vec3i(left, top, back)]
          texel#5 = volume[!vec3i(right, top, back)]
          texel#6 = volume[!vec3i(left, bottom, back)]
          texel#7 = volume[!vec3i(right, bottom, back)]
        }
        out[k] = @mix(@mix(@mix(texel, texel#1, vec4f(across)), @mix(texel#2, texel#3, vec4f(across)), vec4f(down)), @mix(@mix(texel#4, texel#5, vec4f(across)), @mix(texel#6, texel#7, vec4f(across)), vec4f(down)), vec4f(deep))
      } continuing {
        k = (k + 1i32)
      }
    }
    "
  `);
});

test('reuseLoads keeps a value until its index changes, and none of a buffer that is written', async () => {
  const source = `(a: readonly i32[], out: i32[], k: i32) => {
    let at = k;
    out[0] = a[at] * a[at] + out[1] * out[1];
    if (k > 0 && a[0] > a[at]) at++;
    out[2] = a[at] + a[0];
    while (at < 9) out[at] = a[at++] + a[0];
  }`;
  expect(await beforeAndAfter(reuseLoads, source)).toMatchInlineSnapshot(`
    "
    kernel k(a: i32[], out: i32[], k: i32) {
      var at: i32 = k
      out[0i32] = ((a[at] * a[at]) + (out[1i32] * out[1i32]))
      if ((k > 0i32) && (a[0i32] > a[at])) {
        at = (at + 1i32)
      }
      out[2i32] = (a[at] + a[0i32])
      loop loop while (at < 9i32) {
        let index: i32 = at
        let before: i32 = at
        at = (before + 1i32)
        out[index] = (a[before] + a[0i32])
      }
    }
    ⇩
    kernel k(a: i32[], out: i32[], k: i32) {
      var at: i32 = k
      let a_at: i32 = a[at]
      out[0i32] = ((a_at * a_at) + (out[1i32] * out[1i32]))
      if ((k > 0i32) && (a[0i32] > a_at)) {
        at = (at + 1i32)
      }
      let a_at#1: i32 = a[0i32]
      out[2i32] = (a[at] + a_at#1)
      loop loop while (at < 9i32) {
        let index: i32 = at
        let before: i32 = at
        at = (before + 1i32)
        out[index] = (a[before] + a_at#1)
      }
    }
    "
  `);
});

test('makeTestsEager leaves lazy only the test that guards a load', async () => {
  const tests = Array.from({ length: 11 }, (_, k) => `k !== ${k}`).join(' && ');
  const source = `(a: i32[], n: i32) => { for (let k = 0; k < n; k++) if (${tests} && a[k] > 0) a[k] = 0; }`;
  const [, after] = (await beforeAndAfter(makeTestsEager, source)).split('⇩');
  expect(after.match(/&+/g)).toEqual([...Array(10).fill('&'), '&&']);
});

test('reuseLoads loads ahead of a loop what each iteration would', async () => {
  const source = `(a: readonly i32[], out: i32[]) => { for (let k = 0; k < 9; k++) out[k] = a[k] + a[globalId.x]; }`;
  expect((await beforeAndAfter(reuseLoads, source)).split('⇩')[1]).toMatchInlineSnapshot(`
    "
    kernel k(a: i32[], out: i32[]) {
      let a_at: i32 = a[@globalId.x]
      var k: i32 = 0i32
      loop loop while (k < 9i32) {
        out[k] = (a[k] + a_at)
      } continuing {
        k = (k + 1i32)
      }
    }
    "
  `);
});

test('hoistLoopBounds gives a loop its test back, unless the loop changes what that reads', async () => {
  const source = `(ends: readonly i32[], out: i32[], f: f32, w: i32) => {
    for (let k = 0; k < ends[Math.floor(f) * w]; k++) out[k] = 1;
    for (let k = 0; k < ends[Math.floor(f) * k]; k++) out[k] = 3;
  }`;
  const [, after] = (await beforeAndAfter((kernel) => hoistLoopBounds(keepLowBits(kernel)), source)).split('⇩');
  expect(after.match(/loop loop\S* \S+/g)).toEqual(['loop loop while', 'loop loop#1 {']);
});

test('unrollShortLoops writes out a short loop that loads and hides a branch', async () => {
  const source = `(a: readonly f32[], out: f32[]) => {
    for (let k = 0; k < 2; k++) out[k] = Math.sin(a[k]);
    for (let k = 0; k < 2; k++) out[k] += Math.sqrt(a[k]);
  }`;
  expect((await beforeAndAfter(unrollShortLoops, source)).split('⇩')[1]).toMatchInlineSnapshot(`
    "
    kernel k(a: f32[], out: f32[]) {
      var k: i32 = 0i32
      out[0i32] = @Math.sin(a[0i32])
      out[1i32] = @Math.sin(a[1i32])
      k = 2i32
      var k#1: i32 = 0i32
      loop loop while (k#1 < 2i32) {
        let index: i32 = k#1
        out[index] = (out[index] + @sqrt(a[k#1]))
      } continuing {
        k#1 = (k#1 + 1i32)
      }
    }
    "
  `);
});

test('shortenChecks tests both ends of an index at once', async () => {
  const pass = (kernel: Kernel): Kernel => shortenChecks(guardBounds({ lazySelect: true })(kernel));
  const source = `(a: readonly i32[], out: i32[], k: i32) => { if (k < a.length) out[0] = a[k]; }`;
  expect((await beforeAndAfter(pass, source)).split('⇩')[1]).toMatchInlineSnapshot(`
    "
    kernel k(a: i32[], out: i32[], k: i32) {
      let limit: u32 = (u32(a.length) | (u32(a.start) >> 31u32))
      if (k < a.length) {
        if (0i32 < out.length) {
          out[!0i32] = ((u32(k) < limit) ? a[!k] : 0i32)
        }
      }
    }
    "
  `);
});
