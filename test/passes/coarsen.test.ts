import { expect, test } from 'vitest';
import { interfaceOf } from '../../compiler/analysis/interface.js';
import type { Kernel } from '../../compiler/ir/nodes.js';
import { coarsenThreads } from '../../compiler/passes/optimise/coarsen.js';
import { removeDeadCode } from '../../compiler/passes/optimise/dead-code.js';
import { privatiseAtomics } from '../../compiler/passes/optimise/privatise-atomics.js';
import { specialise } from '../../compiler/passes/optimise/specialise.js';
import { unrollForDriver, unrollGroups } from '../../compiler/passes/optimise/unroll.js';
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

test('unrollGroups writes out such a loop only if it indexes a local array', async () => {
  const inner = (index: string) => `for (let k = 0; k < 50; k++) out[k] = u32(sums[${index}] + k) % n;`;
  const source = `(out: i32[], n: u32) => {
    const sums = [out[0], out[1]];
    for (let i = 0; i < 2; i++) ${inner('i')}
    for (let j = 0; j < 2; j++) ${inner('1')}
  }`;
  const plain = (kernel: Kernel) => specialise(kernel, interfaceOf(kernel))!.kernel;
  const [, after] = (await beforeAndAfter(unrollGroups, source, { after: [plain] })).split('⇩');
  expect(after.match(/while \(\w/g)).toEqual(['k', 'k', 'j', 'k'].map((counter) => `while (${counter}`));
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
