import { expect, test } from 'vitest';
import { interfaceOf } from '../../compiler/analysis/interface.js';
import type { Kernel } from '../../compiler/ir/nodes.js';
import { addUnfoldedPrologue } from '../../compiler/passes/lower/launch.js';
import { useUniformBlock } from '../../compiler/passes/lower/uniform-block.js';
import { batchIterations } from '../../compiler/passes/optimise/batch-iterations.js';
import {
  checkChasesWithoutBranches,
  checkElementsWithoutBranches,
  checkTexelsWithoutBranches,
} from '../../compiler/passes/optimise/branchless-loads.js';
import { coarsenThreads } from '../../compiler/passes/optimise/coarsen.js';
import { removeDeadCode } from '../../compiler/passes/optimise/dead-code.js';
import { privatiseAtomics } from '../../compiler/passes/optimise/privatise-atomics.js';
import { reuseTexels } from '../../compiler/passes/optimise/reuse-texels.js';
import { specialise } from '../../compiler/passes/optimise/specialise.js';
import { unrollForDriver } from '../../compiler/passes/optimise/unroll.js';
import { beforeAndAfter } from './harness.js';

const sized = (kernel: Kernel): Kernel => ({ ...kernel, workgroupSize: [64, 1, 1] });
const ROWS = { tile: [1, 2, 1], workgroupSize: [32, 4, 1], isSpread: false } as const;
const GUARDED = `(a: readonly f32[], out: f32[], h: i32) => { const y = globalId.y; if (y >= h) return; out[y] = a[y] * a[0]; }`;

test('coarsenThreads masks the threads that a guard sends away, and puts the loads first', async () => {
  expect(await beforeAndAfter(coarsenThreads(ROWS), GUARDED)).toMatchInlineSnapshot(`
    "
    kernel k(a: f32[], out: f32[], h: i32) {
      let y: i32 = @globalId.y
      if (y >= h) {
        return
      }
      out[y] = (a[y] * a[0i32])
    }
    ⇩
    kernel k(a: f32[], out: f32[], h: i32) {
      let first_y: i32 = (@globalId.y * 2i32)
      if ((@globalId.x < @threadCount.x) && (first_y < @threadCount.y)) {
        var some: boolean = false
        var isActive: FixedArray<boolean, 2> = FixedArray<boolean, 2>()
        var t: i32 = 0i32
        loop each while (t < 2i32) {
          isActive[!t] = (((first_y + t) < @threadCount.y) & !((first_y + t) >= h))
          some = (some | isActive[!t])
        } continuing {
          t = (t + 1i32)
        }
        if some {
          var value: FixedArray<f32, 2> = FixedArray<f32, 2>()
          var t#1: i32 = 0i32
          loop each#1 while (t#1 < 2i32) {
            value[!t#1] = (a[(first_y + t#1)] * a[0i32])
          } continuing {
            t#1 = (t#1 + 1i32)
          }
          var t#2: i32 = 0i32
          loop each#2 while (t#2 < 2i32) {
            if isActive[!t#2] {
              out[(first_y + t#2)] = value[!t#2]
            }
          } continuing {
            t#2 = (t#2 + 1i32)
          }
        }
      }
    }
    "
  `);
});

test('coarsenThreads moves the tile inside the guard, if the host sees that it fits', async () => {
  expect(
    await beforeAndAfter(
      coarsenThreads(ROWS, () => {}),
      GUARDED,
    ),
  ).toMatchInlineSnapshot(`
    "
    kernel k(a: f32[], out: f32[], h: i32) {
      let y: i32 = @globalId.y
      if (y >= h) {
        return
      }
      out[y] = (a[y] * a[0i32])
    }
    ⇩
    kernel k(a: f32[], out: f32[], h: i32) {
      let first_y: i32 = (@globalId.y * 2i32)
      let end_y: i32 = @min(@threadCount.y, h)
      let moved_y: i32 = @min(first_y, (end_y + -2i32))
      if ((@globalId.x < @threadCount.x) && (first_y < end_y)) {
        var value: FixedArray<f32, 2> = FixedArray<f32, 2>()
        var t: i32 = 0i32
        loop each while (t < 2i32) {
          value[!t] = (a[(moved_y + t)] * a[0i32])
        } continuing {
          t = (t + 1i32)
        }
        var t#1: i32 = 0i32
        loop each#1 while (t#1 < 2i32) {
          if ((moved_y + t#1) >= first_y) {
            out[(moved_y + t#1)] = value[!t#1]
          }
        } continuing {
          t#1 = (t#1 + 1i32)
        }
      }
    }
    "
  `);
});

test('coarsenThreads runs a declared workgroup on fewer invocations', async () => {
  const source = `{ workgroupSize: 128 }, (out: f32[]) => { const s = shared<f32>(128); s[localId.x] = out[globalId.x]; workgroupBarrier(); out[globalId.x] = s[127 - localId.x]; }`;
  const pass = coarsenThreads({ tile: [2, 1, 1], workgroupSize: [64, 1, 1], isSpread: true });
  expect(await beforeAndAfter(pass, source)).toMatchInlineSnapshot(`
    "
    shared s: FixedArray<f32, 128>
    kernel k(out: f32[]) {
      s[@localId.x] = out[@globalId.x]
      barrier shared
      out[@globalId.x] = s[(127i32 - @localId.x)]
    }
    ⇩
    shared s: FixedArray<f32, 128>
    kernel k(out: f32[]) {
      let first_x: i32 = ((@workgroupId.x * 128i32) + @localId.x)
      var value: FixedArray<f32, 2> = FixedArray<f32, 2>()
      var t: i32 = 0i32
      loop each while (t < 2i32) {
        value[!t] = out[(first_x + (t * 64i32))]
      } continuing {
        t = (t + 1i32)
      }
      var t#1: i32 = 0i32
      loop each#1 while (t#1 < 2i32) {
        s[(@localId.x + (t#1 * 64i32))] = value[!t#1]
      } continuing {
        t#1 = (t#1 + 1i32)
      }
      barrier shared
      var t#2: i32 = 0i32
      loop each#2 while (t#2 < 2i32) {
        out[(first_x + (t#2 * 64i32))] = s[(127i32 - (@localId.x + (t#2 * 64i32)))]
      } continuing {
        t#2 = (t#2 + 1i32)
      }
    }
    "
  `);
});

test('specialise marks the indices that the host can vouch for', async () => {
  let script = '';
  const pass = (kernel: Kernel) => {
    const made = specialise(kernel, interfaceOf(kernel))!;
    script = made.test();
    return made.kernel;
  };
  const source = `(a: readonly i32[], out: i32[], n: i32) => { out[globalId.x] = a[a[globalId.x % n]]; }`;
  expect(await beforeAndAfter(pass, source)).toMatchInlineSnapshot(`
    "
    kernel k(a: i32[], out: i32[], n: i32) {
      out[@globalId.x] = a[a[@intRemainder(@globalId.x, n)]]
    }
    ⇩
    kernel k(a: i32[], out: i32[], n: i32) {
      out[!@globalId.x] = a[a[!i32((u32(@globalId.x) % u32(n)))]]
    }
    "
  `);
  expect(script).toMatchInlineSnapshot(
    `"(u, c) => { const t0 = (u[0] - 1), t1 = (t0 + 1), t2 = (u[11] - 1), t3 = Math.min(t0, t2), t4 = (t3 + 1); return u[3] <= 0 && t1 <= u[9] && 1 <= u[11] && t4 <= u[7]; }"`,
  );
});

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

test('unrollForDriver writes out a short loop of much work, and leaves the one inside it', async () => {
  const source = `(out: i32[], n: u32) => { for (let j = 0; j < 2; j++) for (let k = 0; k < 50; k++) out[k] = u32(j + k) % n; }`;
  const plain = (kernel: Kernel) => specialise(kernel, interfaceOf(kernel))!.kernel;
  expect(await beforeAndAfter(unrollForDriver, source, { after: [plain] })).toMatchInlineSnapshot(`
    "
    kernel k(out: i32[], n: u32) {
      var j: i32 = 0i32
      loop loop while (j < 2i32) {
        var k: i32 = 0i32
        loop loop#1 while (k < 50i32) {
          out[!k] = i32((u32((j + k)) % n))
        } continuing {
          k = (k + 1i32)
        }
      } continuing {
        j = (j + 1i32)
      }
    }
    ⇩
    kernel k(out: i32[], n: u32) {
      var j: i32 = 0i32
      var k: i32 = 0i32
      loop loop while (k < 50i32) {
        out[!k] = i32((u32(k) % n))
      } continuing {
        k = (k + 1i32)
      }
      var k#1: i32 = 0i32
      loop loop#1 while (k#1 < 50i32) {
        out[!k#1] = i32((u32((1i32 + k#1)) % n))
      } continuing {
        k#1 = (k#1 + 1i32)
      }
      j = 2i32
    }
    "
  `);
});

test('privatiseAtomics adds into shared memory first', async () => {
  const source = `(keys: readonly i32[], bins: Atomic<u32>[]) => { bins[keys[globalId.x]].add(1); }`;
  expect(await beforeAndAfter(privatiseAtomics, source, { after: [sized, removeDeadCode] })).toMatchInlineSnapshot(`
    "
    kernel k(keys: i32[], bins: Atomic<u32>[]) {
      bins[keys[@globalId.x]].add(1u32)
    }
    ⇩
    shared bins_copy: FixedArray<Atomic<u32>, 1024>
    kernel k(keys: i32[], bins: Atomic<u32>[]) {
      if (((@globalId.x < @threadCount.x) && (@globalId.y < @threadCount.y)) && (@globalId.z < @threadCount.z)) {
        block thread {
          if (bins.length <= 1024i32) {
            bins_copy[keys[@globalId.x]].add(1u32)
          } else {
            bins[keys[@globalId.x]].add(1u32)
          }
        }
      }
      if (bins.length <= 1024i32) {
        barrier shared
        var k: i32 = @localIndex
        loop elements while (k < bins.length) {
          let sum: u32 = bins_copy[!k].load()
          if (sum != 0u32) {
            bins[!k].add(sum)
          }
        } continuing {
          k = (k + 64i32)
        }
      }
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
      out[0i32] = (inside ? image[!(inside ? @globalId.xy : vec2i())] : vec4f())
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

test('specialise follows the ends of a binary search', async () => {
  const source = `(a: readonly f32[]) => { let low = 0, high = a.length; while (low < high) { const middle = (low + high) >> 1; if (a[middle] < 0) low = middle + 1; else high = middle; } }`;
  expect(await beforeAndAfter((kernel) => specialise(kernel, interfaceOf(kernel))!.kernel, source))
    .toMatchInlineSnapshot(`
    "
    kernel k(a: f32[]) {
      var low: i32 = 0i32
      var high: i32 = a.length
      loop loop while (low < high) {
        let middle: i32 = ((low + high) >> 1u32)
        if (a[middle] < 0f32) {
          low = (middle + 1i32)
        } else {
          high = middle
        }
      }
    }
    ⇩
    kernel k(a: f32[]) {
      var low: i32 = 0i32
      var high: i32 = a.length
      loop loop while (low < high) {
        let middle: i32 = ((low + high) >> 1u32)
        if (a[!middle] < 0f32) {
          low = (middle + 1i32)
        } else {
          high = middle
        }
      }
    }
    "
  `);
});

test('addUnfoldedPrologue takes the ids as the hardware gives them', async () => {
  const inBlock = (kernel: Kernel) => useUniformBlock(interfaceOf(kernel))(kernel);
  const source = `(out: i32[]) => { out[globalId.x] = 1; }`;
  expect(await beforeAndAfter(addUnfoldedPrologue, source, { after: [sized, inBlock] })).toMatchInlineSnapshot(`
    "
    kernel k(out: i32[], params: Params) {
      out[@globalId.x] = 1i32
    }
    ⇩
    kernel k(out: i32[], params: Params) {
      if (u32(@globalId.x) >= u32(params.threads.x)) {
        return
      }
      out[@globalId.x] = 1i32
    }
    "
  `);
});
