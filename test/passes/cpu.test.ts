import { expect, test } from 'vitest';
import { interfaceOf } from '../../compiler/analysis/interface.js';
import { guardBounds } from '../../compiler/passes/lower/bounds.js';
import { lowerCalls } from '../../compiler/passes/lower/cpu/calls.js';
import { flattenMemory } from '../../compiler/passes/lower/cpu/flat-memory.js';
import { logsAsHostCalls } from '../../compiler/passes/lower/cpu/host.js';
import { loopAsChecked, loopOverLaunch } from '../../compiler/passes/lower/cpu/launch-loops.js';
import { atomicsAsStores } from '../../compiler/passes/lower/cpu/plain-atomics.js';
import { CheckSites, probeAccesses, probeLoops } from '../../compiler/passes/lower/cpu/probe-accesses.js';
import { probeArithmetic } from '../../compiler/passes/lower/cpu/probe-arithmetic.js';
import { placeRoundings } from '../../compiler/passes/lower/cpu/rounding.js';
import { unrollShortLoops } from '../../compiler/passes/lower/cpu/short-loops.js';
import { productsAsShifts } from '../../compiler/passes/lower/cpu/shifts.js';
import { texelsAsElements } from '../../compiler/passes/lower/cpu/texels.js';
import { expandUniformLoads } from '../../compiler/passes/lower/cut/index.js';
import { scalarise } from '../../compiler/passes/lower/scalarise.js';
import type { Pass } from '../../compiler/passes/run.js';
import { beforeAndAfter } from './harness.js';

const flatten: Pass = (kernel) => flattenMemory(interfaceOf(kernel))(kernel);
const launch: Pass = (kernel) => loopOverLaunch(interfaceOf(kernel), { optimize: true })(kernel);

test('unrollShortLoops writes out any short loop, for JavaScript', async () => {
  const source = `(out: i32[]) => { for (let k = 0; k < 2; k++) out[k] = k; }`;
  expect(await beforeAndAfter(unrollShortLoops, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[]) {
     var k: i32 = 0i32
     loop loop while (k < 2i32) {
       out[k] = k
     } continuing {
       k = (k + 1i32)
     }
   }
   ⇩
   kernel k(out: i32[]) {
     var k: i32 = 0i32
     out[0i32] = 0i32
     out[1i32] = 1i32
     k = 2i32
   }
   "
 `);
});

test('atomicsAsStores reads and writes as any other code does', async () => {
  const source = `(bins: Atomic<u32>[], out: u32[]) => { out[0] = bins[1].add(2); }`;
  expect(await beforeAndAfter(atomicsAsStores, source)).toMatchInlineSnapshot(`
    "
    kernel k(bins: Atomic<u32>[], out: u32[]) {
      let before: u32 = bins[1i32].add(2u32)
      out[0i32] = before
    }
    ⇩
    kernel k(bins: u32[], out: u32[]) {
      let before: u32 = bins[1i32]
      bins[1i32] = (bins[1i32] + 2u32)
      out[0i32] = before
    }
    "
  `);
});

test('logsAsHostCalls hands over the thread and each scalar', async () => {
  const source = `(v: vec2f) => { console.log('at', v); }`;
  expect(await beforeAndAfter((kernel) => logsAsHostCalls(kernel)(kernel), source)).toMatchInlineSnapshot(`
    "
    kernel k(v: vec2f) {
      log "at " v
    }
    ⇩
    kernel k(v: vec2f) {
      host log(0i32, @globalId, v.x, v.y)
    }
    "
  `);
});

test("loopOverLaunch tests once whether the threads' own elements all exist", async () => {
  const source = `(out: i32[]) => { out[globalId.x] = 1; }`;
  expect(await beforeAndAfter(launch, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: i32[]) {
      out[@globalId.x] = 1i32
    }
    ⇩
    kernel k(out: i32[]) {
      if (@threadCount.x <= out.length) {
        var globalId_z: i32 = 0i32
        loop each while (globalId_z < @threadCount.z) {
          var globalId_y: i32 = 0i32
          loop each#1 while (globalId_y < @threadCount.y) {
            var globalId_x: i32 = 0i32
            loop each#2 while (globalId_x < @threadCount.x) {
              block thread {
                out[!globalId_x] = 1i32
              }
            } continuing {
              globalId_x = (globalId_x + 1i32)
            }
          } continuing {
            globalId_y = (globalId_y + 1i32)
          }
        } continuing {
          globalId_z = (globalId_z + 1i32)
        }
      } else {
        var globalId_z#1: i32 = 0i32
        loop each#3 while (globalId_z#1 < @threadCount.z) {
          var globalId_y#1: i32 = 0i32
          loop each#4 while (globalId_y#1 < @threadCount.y) {
            var globalId_x#1: i32 = 0i32
            loop each#5 while (globalId_x#1 < @threadCount.x) {
              block thread#1 {
                out[globalId_x#1] = 1i32
              }
            } continuing {
              globalId_x#1 = (globalId_x#1 + 1i32)
            }
          } continuing {
            globalId_y#1 = (globalId_y#1 + 1i32)
          }
        } continuing {
          globalId_z#1 = (globalId_z#1 + 1i32)
        }
      }
    }
    "
  `);
});

test('loopOverLaunch runs each phase for the threads that take part, and saves what lives across a barrier', async () => {
  const source = `{ workgroupSize: 4 }, (out: i32[]) => { const mine = out[localIndex]; storageBarrier(); if (localIndex < 2) out[localIndex] = mine; }`;
  expect(await beforeAndAfter(launch, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: i32[]) {
      let mine: i32 = out[@localIndex]
      barrier buffer
      if (@localIndex < 2i32) {
        out[@localIndex] = mine
      }
    }
    ⇩
    kernel k(out: i32[]) {
      var workgroupId_z: i32 = 0i32
      loop each while (workgroupId_z < @numWorkgroups.z) {
        var workgroupId_y: i32 = 0i32
        loop each#1 while (workgroupId_y < @numWorkgroups.y) {
          var workgroupId_x: i32 = 0i32
          loop each#2 while (workgroupId_x < @numWorkgroups.x) {
            let first_x: i32 = (workgroupId_x * 4i32)
            block workgroup {
              var localIndex: i32 = 0i32
              loop each#3 while (localIndex < 4i32) {
                var mine: i32 = 0i32
                block phase {
                  mine = out[localIndex]
                }
                mine_saved[!localIndex] = mine
              } continuing {
                localIndex = (localIndex + 1i32)
              }
              let end: i32 = @min(2i32, 4i32)
              var localIndex#1: i32 = 0i32
              loop each#4 while (localIndex#1 < end) {
                var mine#1: i32 = mine_saved[!localIndex#1]
                block phase#1 {
                  out[localIndex#1] = mine#1
                }
              } continuing {
                localIndex#1 = (localIndex#1 + 1i32)
              }
            }
          } continuing {
            workgroupId_x = (workgroupId_x + 1i32)
          }
        } continuing {
          workgroupId_y = (workgroupId_y + 1i32)
        }
      } continuing {
        workgroupId_z = (workgroupId_z + 1i32)
      }
    }
    "
  `);
});

test('loopAsChecked lets the checker choose the order, and tells it of barriers', async () => {
  const source = `{ workgroupSize: 4 }, (out: i32[]) => { workgroupBarrier(); out[globalId.x] = 1; }`;
  expect(await beforeAndAfter(loopAsChecked, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: i32[]) {
      barrier shared
      out[@globalId.x] = 1i32
    }
    ⇩
    kernel k(out: i32[]) {
      loop launch {
        let more: boolean = host nextWorkgroup()
        if !more {
          break launch
        }
        let workgroupId_x: i32 = host workgroupId(0i32)
        let workgroupId_y: i32 = host workgroupId(1i32)
        let workgroupId_z: i32 = host workgroupId(2i32)
        let first_x: i32 = (workgroupId_x * 4i32)
        block workgroup {
          host sharedBarrier()
          host orderThreads()
          var k: i32 = 0i32
          loop each while (k < 4i32) {
            let localIndex: i32 = host threadAt(k)
            host enterThread(localIndex)
            block phase {
              out[(first_x + localIndex)] = 1i32
            }
          } continuing {
            k = (k + 1i32)
          }
        }
      }
    }
    "
  `);
});

test('expandUniformLoads puts a plain load between two barriers', async () => {
  const source = `{ workgroupSize: 4 }, (out: i32[]) => { const tile = shared<i32>(4); out[0] = workgroupUniformLoad(tile, 1); }`;
  expect(await beforeAndAfter(expandUniformLoads, source)).toMatchInlineSnapshot(`
    "
    shared tile: FixedArray<i32, 4>
    kernel k(out: i32[]) {
      let uniformValue: i32 = uniformLoad tile[!1i32]
      out[0i32] = uniformValue
    }
    ⇩
    shared tile: FixedArray<i32, 4>
    kernel k(out: i32[]) {
      barrier shared
      let uniformValue: i32 = tile[!1i32]
      barrier shared
      out[0i32] = uniformValue
    }
    "
  `);
});

test('probeLoops counts each iteration', async () => {
  const source = `(n: i32, out: i32[]) => { while (out[0] < n) out[0]++; }`;
  expect(await beforeAndAfter(probeLoops, source)).toMatchInlineSnapshot(`
    "
    kernel k(n: i32, out: i32[]) {
      loop loop while (out[0i32] < n) {
        out[0i32] = (out[0i32] + 1i32)
      }
    }
    ⇩
    kernel k(n: i32, out: i32[]) {
      loop loop while (out[0i32] < n) {
        host step()
        out[0i32] = (out[0i32] + 1i32)
      }
    }
    "
  `);
});

test('probeAccesses looks for races only in memory that is written', async () => {
  const source = `(k: i32, a: readonly f32[], out: f32[]) => { out[k] = a[k]; }`;
  expect(await beforeAndAfter((kernel) => probeAccesses(interfaceOf(kernel), new CheckSites())(kernel), source))
    .toMatchInlineSnapshot(`
    "
    kernel k(k: i32, a: f32[], out: f32[]) {
      out[k] = a[k]
    }
    ⇩
    kernel k(k: i32, a: f32[], out: f32[]) {
      if !(u32(k) < u32(a.length)) {
        host outOfRange(0i32, k, a.length)
      }
      let value: f32 = a[k]
      if !(u32(k) < u32(out.length)) {
        host outOfRange(1i32, k, out.length)
      } else {
        host touch(1i32, (k * 4i32), 4i32)
      }
      out[k] = value
    }
    "
  `);
});

test('probeArithmetic looks at each float and divisor, only on the side of a choice that runs', async () => {
  const source = `(x: f32, n: i32, out: f32[]) => { out[7 % n] = x > 0 ? 1 / x : 2; }`;
  expect(await beforeAndAfter(probeArithmetic, source)).toMatchInlineSnapshot(`
    "
    kernel k(x: f32, n: i32, out: f32[]) {
      out[@intRemainder(7i32, n)] = ((x > 0f32) ? (1f32 / x) : 2f32)
    }
    ⇩
    kernel k(x: f32, n: i32, out: f32[]) {
      host zeroDivisor(n)
      var chosen: f32 = 0f32
      if (x > 0f32) {
        let t: f32 = (1f32 / x)
        host notFinite(t, 1f32, x)
        chosen = t
      } else {
        chosen = 2f32
      }
      out[@intRemainder(7i32, n)] = chosen
    }
    "
  `);
});

test('lowerCalls inlines a small function', async () => {
  const source = `(x: f32, out: f32[]) => { out[0] = square(x + 1); }`;
  expect(await beforeAndAfter(lowerCalls, source, { declarations: 'function square(y: f32): f32 { return y * y; }' }))
    .toMatchInlineSnapshot(`
    "
    function square(y: f32) {
      return (y * y)
    }
    kernel k(x: f32, out: f32[]) {
      out[0i32] = square((x + 1f32))
    }
    ⇩
    kernel k(x: f32, out: f32[]) {
      let y: f32 = (x + 1f32)
      let square: f32 = (y * y)
      out[0i32] = square
    }
    "
  `);
});

test("lowerCalls passes a large function's values in static memory", async () => {
  const source = `(m: mat4x4f, out: mat4x4f[]) => { out[0] = power(m); }`;
  expect(
    await beforeAndAfter(lowerCalls, source, {
      declarations: `function power(m: mat4x4f) { return m${'.mul(m)'.repeat(11)}; }`,
    }),
  ).toMatchInlineSnapshot(`
    "
    function power(m: mat4x4f) {
      return (((((((((((m * m) * m) * m) * m) * m) * m) * m) * m) * m) * m) * m)
    }
    kernel k(m#1: mat4x4f, out: mat4x4f[]) {
      out[0i32] = power(m#1)
    }
    ⇩
    function power() {
      let m: mat4x4f = power_m
      let power#1: mat4x4f = (((((((((((m * m) * m) * m) * m) * m) * m) * m) * m) * m) * m) * m)
      power_result = power#1
      return true
    }
    kernel k(m#1: mat4x4f, out: mat4x4f[]) {
      power_m = m#1
      let called: boolean = power()
      let power#2: mat4x4f = power_result
      out[0i32] = power#2
    }
    "
  `);
});

test("texelsAsElements finds a texel's channels in a view of the image", async () => {
  const source = `(at: vec2i, image: Image2D<'r32float'>) => { image.store(at, vec4f(1)); }`;
  expect(await beforeAndAfter(texelsAsElements, source)).toMatchInlineSnapshot(`
    "
    kernel k(at: vec2i, image: Image2D<'r32float'>) {
      image[at] = vec4f(1f32)
    }
    ⇩
    kernel k(at: vec2i, image: Image2D<'r32float'>) {
      let texel: i32 = ((at.y * image.size.x) + at.x)
      if ((u32(at.x) < u32(image.size.x)) && (u32(at.y) < u32(image.size.y))) {
        image#1[!texel] = 1f32
      }
    }
    "
  `);
});

test('texelsAsElements scales and clamps a channel of 8 bits', async () => {
  const source = `{ boundsChecks: false }, (at: vec2i, image: Image2D<'rgba8snorm'>, out: f32[]) => { image.store(at, vec4f(out[0], 0, 0, 0)); }`;
  expect(
    (await beforeAndAfter(texelsAsElements, source)).split('\n').find((line) => line.includes('floor')),
  ).toMatchInlineSnapshot(
    `"  image#1[!(texel * 4i32)] = i32(@floor(((f64(@clamp(t, -1f32, 1f32)) * 127f64) + 0.5f64)))"`,
  );
});

test('productsAsShifts takes the powers of two', async () => {
  const source = `(n: i32, out: i32[]) => { out[0] = (n * 8) ^ (n * 6); }`;
  expect(await beforeAndAfter(productsAsShifts, source)).toMatchInlineSnapshot(`
    "
    kernel k(n: i32, out: i32[]) {
      out[0i32] = ((n * 8i32) ^ (n * 6i32))
    }
    ⇩
    kernel k(n: i32, out: i32[]) {
      out[0i32] = ((n << 3u32) ^ (n * 6i32))
    }
    "
  `);
});

test('flattenMemory reads uniforms once, and indexes flat arrays', async () => {
  const source = `{ boundsChecks: false }, (k: i32, bodies: Body[]) => { bodies[k].pos = vec2f(bodies[k].mass); }`;
  expect(
    await beforeAndAfter(flatten, source, {
      declarations: 'interface Body { mass: f32; pos: vec2f }',
      after: [guardBounds({ lazySelect: true })],
    }),
  ).toMatchInlineSnapshot(`
    "
    kernel k(k: i32, bodies: Body[]) {
      bodies[!k].pos = vec2f(bodies[!k].mass)
    }
    ⇩
    kernel k(k: i32, bodies: Body[]) {
      let k#1: i32 = k#2[!7i32]
      let t: f32 = bodies#1[!(k#1 * 4i32)]
      let at: i32 = (k#1 * 4i32)
      bodies#1[!(at + 2i32)] = t
      bodies#1[!(at + 3i32)] = t
    }
    "
  `);
});

test('scalarise works by component, and keeps a scalar that an earlier store would change', async () => {
  const source = `(out: f32[]) => { let v = vec2f(out[0], 1); v = v.yx.add(v); out[0] = v.y; }`;
  expect(await beforeAndAfter(scalarise, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: f32[]) {
      var v: vec2f = vec2f(out[0i32], 1f32)
      v = (v.yx + v)
      out[0i32] = v.y
    }
    ⇩
    kernel k(out: f32[]) {
      var v_x: f32 = out[0i32]
      var v_y: f32 = 1f32
      let t: f32 = (v_x + v_y)
      v_x = (v_y + v_x)
      v_y = t
      out[0i32] = v_y
    }
    "
  `);
});

test('placeRoundings fuses a product into a sum, but not two sums or a written rounding', async () => {
  const source = `(a: f32, b: f32, n: u32, out: f32[]) => { out[0] = a * b + a - b; out[1] = f32(a * b) + a; out[2] = (n & 7) * 0.5 + 1 + a; }`;
  expect(await beforeAndAfter(placeRoundings({ everyStep: false }), source, { after: [flatten] }))
    .toMatchInlineSnapshot(`
    "
    kernel k(a: f32, b: f32, n: u32, out: f32[]) {
      let a#1: f32 = a#2[!7i32]
      let b#1: f32 = b#2[!8i32]
      let n#1: u32 = n#2[!9i32]
      out#1[!0i32] = (((a#1 * b#1) + a#1) - b#1)
      out#1[!1i32] = (@Math.fround((a#1 * b#1)) + a#1)
      out#1[!2i32] = (((f32(i32((n#1 & 7u32))) * 0.5f32) + 1f32) + a#1)
    }
    ⇩
    kernel k(a: f32, b: f32, n: u32, out: f32[]) {
      let a#1: f32 = a#2[!7i32]
      let b#1: f32 = b#2[!8i32]
      let n#1: u32 = n#2[!9i32]
      out#1[!0i32] = (@Math.fround(((a#1 * b#1) + a#1)) - b#1)
      out#1[!1i32] = (@Math.fround((a#1 * b#1)) + a#1)
      out#1[!2i32] = (((f32(i32((n#1 & 7u32))) * 0.5f32) + 1f32) + a#1)
    }
    "
  `);
});

test('placeRoundings rounds every step for checked code', async () => {
  const source = `(a: f32, b: f32, out: f32[]) => { out[0] = a * b + a; }`;
  expect(await beforeAndAfter(placeRoundings({ everyStep: true }), source)).toMatchInlineSnapshot(`
    "
    kernel k(a: f32, b: f32, out: f32[]) {
      out[0i32] = ((a * b) + a)
    }
    ⇩
    kernel k(a: f32, b: f32, out: f32[]) {
      out[0i32] = @Math.fround((@Math.fround((a * b)) + a))
    }
    "
  `);
});
