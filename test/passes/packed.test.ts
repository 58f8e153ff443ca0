// The passes for numbers of 8 and 16 bits.
import { expect, test } from 'vitest';
import { withoutIdleCode } from '../../compiler/passes/lower/packed/byte-formulas.js';
import { emulateHalves, keepRoundings, widenHalves } from '../../compiler/passes/lower/halves.js';
import { packMemory, packMemoryInGroups } from '../../compiler/passes/lower/packed/index.js';
import { relayStores, runNeighboursInStep } from '../../compiler/passes/lower/packed/neighbours.js';
import type { Pass } from '../../compiler/passes/run.js';
import { compileSource, loadKernels } from '../support/compile.js';
import { beforeAndAfter } from './harness.js';

test('widenHalves computes in f32, and rounds only to store', async () => {
  const source = `(halves: f16[], sums: f32[]) => { const v = halves[0]; sums[0] = v * v; halves[0] = v + 1; }`;
  expect(await beforeAndAfter(widenHalves, source)).toMatchInlineSnapshot(`
    "
    kernel k(halves: f16[], sums: f32[]) {
      let v: f16 = halves[0i32]
      sums[0i32] = f32((v * v))
      halves[0i32] = (v + 1f16)
    }
    ⇩
    kernel k(halves: f16[], sums: f32[]) {
      let v: f32 = f32(halves[0i32])
      sums[0i32] = (v * v)
      halves[0i32] = f16((v + 1f32))
    }
    "
  `);
});

test('emulateHalves rounds without the type', async () => {
  const source = `(x: f32[]) => { x[0] = f16(x[1]); }`;
  expect(await beforeAndAfter(emulateHalves, source, { after: [widenHalves] })).toMatchInlineSnapshot(`
    "
    kernel k(x: f32[]) {
      x[0i32] = f32(f16(x[1i32]))
    }
    ⇩
    kernel k(x: f32[]) {
      x[0i32] = @quantizeToF16(x[1i32])
    }
    "
  `);
});

test('keepRoundings rounds in a way that no driver leaves out', async () => {
  const source = `(x: f32[]) => { x[0] = f16(x[1]); }`;
  expect(await beforeAndAfter(keepRoundings, source, { after: [widenHalves] })).toMatchInlineSnapshot(`
    "
    kernel k(x: f32[]) {
      x[0i32] = f32(f16(x[1i32]))
    }
    ⇩
    kernel k(x: f32[]) {
      x[0i32] = @quantizeToF16(x[1i32])
    }
    "
  `);
});

test('packMemory exchanges a word that threads may share', async () => {
  const source = `{ boundsChecks: false }, (bytes: u8[], shorts: readonly i16[], n: i32) => { bytes[n] = shorts[n]; }`;
  expect(await beforeAndAfter(packMemory(), source)).toMatchInlineSnapshot(`
    "
    kernel k(bytes: u8[], shorts: i16[], n: i32) {
      bytes[!n] = shorts[!n]
    }
    ⇩
    kernel k(bytes: Atomic<u32>[], shorts: u32[], n: i32) {
      let byte: u32 = u32(((shorts.start + n) * 2i32))
      let word: i32 = i32((byte >> 2u32))
      let bits: u32 = shorts[!word]
      let byte#1: u32 = u32((bytes.start + n))
      let word#1: i32 = i32((byte#1 >> 2u32))
      let shift: u32 = ((byte#1 & 3u32) << 3u32)
      let bits#1: u32 = (u32((i32((bits << (16u32 - ((byte & 3u32) << 3u32)))) >> 16u32)) & 255u32)
      let bits#2: u32 = bytes[!word#1].load()
      var expected: u32 = bits#2
      loop retry {
        let seen: u32 = bytes[!word#1].compareExchange(expected, ((expected & ~(255u32 << shift)) | (bits#1 << shift)))
        if (seen == expected) {
          break retry
        }
        expected = seen
      }
    }
    "
  `);
});

test('packMemoryInGroups gives an invocation the threads of a word', async () => {
  const source = `{ workgroupSize: 64 }, (shorts: u16[]) => { shorts[globalId.x] = globalId.x; }`;
  expect(await beforeAndAfter(packMemoryInGroups, source)).toMatchInlineSnapshot(`
    "
    kernel k(shorts: u16[]) {
      shorts[@globalId.x] = @globalId.x
    }
    ⇩
    kernel k(shorts: u32[]) {
      if !(((@globalId.x <= ((@threadCount.x + 1i32) >> 1u32)) && (@globalId.y < 1i32)) && (@globalId.z < 1i32)) {
        return
      }
      let first: i32 = ((@globalId.x * 2i32) - (((shorts.start * 2i32) >> 1u32) & 1i32))
      if ((((first >= 0i32) && ((first + 1i32) < @threadCount.x)) && (first >= 0i32)) && (first <= (shorts.length + -2i32))) {
        var shorts_own: FixedArray<FixedArray<i32, 2>, 1> = FixedArray<FixedArray<i32, 2>, 1>()
        var k: i32 = 0i32
        loop each while (k < 2i32) {
          let x: i32 = (first + k)
          shorts_own[!0i32][!k] = x
        } continuing {
          k = (k + 1i32)
        }
        let byte: u32 = u32(((shorts.start + first) * 2i32))
        let word: i32 = i32((byte >> 2u32))
        let bits: u32 = ((u32(shorts_own[!0i32].0) & 65535u32) | ((u32(shorts_own[!0i32].1) & 65535u32) << 16u32))
        shorts[!word] = bits
      } else {
        var k#1: i32 = 0i32
        loop each#1 while (k#1 < 2i32) {
          let x#1: i32 = (first + k#1)
          if ((x#1 >= 0i32) && (x#1 < @threadCount.x)) {
            block thread {
              if ((x#1 >= 0i32) && (x#1 < shorts.length)) {
                let byte#1: u32 = u32(((shorts.start + x#1) * 2i32))
                let word#1: i32 = i32((byte#1 >> 2u32))
                let shift: u32 = ((byte#1 & 3u32) << 3u32)
                let bits#1: u32 = (u32(x#1) & 65535u32)
                let bits#2: u32 = shorts[!word#1]
                shorts[!word#1] = ((bits#2 & ~(65535u32 << shift)) | (bits#1 << shift))
              }
            }
          }
        } continuing {
          k#1 = (k#1 + 1i32)
        }
      }
    }
    "
  `);
});

test('relayStores leaves the stores of neighbours to one thread', async () => {
  const relay: Pass = (kernel) => relayStores(kernel.parameters, 2)(kernel);
  const source = `{ workgroupSize: 8 }, (shorts: u16[]) => { shorts[globalId.x] = localIndex; }`;
  expect(await beforeAndAfter(relay, source)).toMatchInlineSnapshot(`
    "
    kernel k(shorts: u16[]) {
      shorts[@globalId.x] = @localIndex
    }
    ⇩
    shared shorts_indices: FixedArray<i32, 8>
    shared shorts_values: FixedArray<i32, 8>
    kernel k(shorts: u16[]) {
      shorts_indices[!@localIndex] = (@globalId.x + 1i32)
      shorts_values[!@localIndex] = @localIndex
      barrier shared
      if (@localIndex < 4i32) {
        var k: i32 = 0i32
        loop each while (k < 2i32) {
          shorts[(shorts_indices[!((@localIndex * 2i32) + k)] + -1i32)] = shorts_values[!((@localIndex * 2i32) + k)]
        } continuing {
          k = (k + 1i32)
        }
      }
    }
    "
  `);
});

test('runNeighboursInStep halves a workgroup whose threads share a loop', async () => {
  const source = `{ workgroupSize: 8 }, (shorts: u16[], from: readonly i32[], n: i32) => {
    for (let k = 0; k < n; k += 8) shorts[k + localIndex] = from[k];
  }`;
  expect(await beforeAndAfter(runNeighboursInStep(2), source)).toMatchInlineSnapshot(`
    "
    kernel k(shorts: u16[], from: i32[], n: i32) {
      var k: i32 = 0i32
      loop loop while (k < n) {
        shorts[(k + @localIndex)] = from[k]
      } continuing {
        k = (k + 8i32)
      }
    }
    ⇩
    kernel k(shorts: u16[], from: i32[], n: i32) {
      let first_x: i32 = (@globalId.x * 2i32)
      var k: i32 = 0i32
      loop loop while (k < n) {
        var value: FixedArray<i32, 2> = FixedArray<i32, 2>()
        var t: i32 = 0i32
        loop each while (t < 2i32) {
          value[!t] = from[k]
        } continuing {
          t = (t + 1i32)
        }
        var t#1: i32 = 0i32
        loop each#1 while (t#1 < 2i32) {
          shorts[(k + ((@localId.x * 2i32) + t#1))] = value[!t#1]
        } continuing {
          t#1 = (t#1 + 1i32)
        }
      } continuing {
        k = (k + 8i32)
      }
    }
    "
  `);
});

test('withoutIdleCode drops a loop whose result nothing reads, and keeps one that is needed', async () => {
  const source = `(bytes: u8[]) => { let a = bytes[0], b = a; while (a > 1) a >>= 1; while (b > 9) b -= 7; bytes[1] = b; }`;
  expect(await beforeAndAfter(withoutIdleCode, source)).toMatchInlineSnapshot(`
    "
    kernel k(bytes: u8[]) {
      var a: i32 = bytes[0i32]
      var b: i32 = a
      loop loop while (a > 1i32) {
        a = (a >> 1u32)
      }
      loop loop#1 while (b > 9i32) {
        b = (b - 7i32)
      }
      bytes[1i32] = b
    }
    ⇩
    kernel k(bytes: u8[]) {
      var a: i32 = bytes[0i32]
      var b: i32 = a
      loop loop while (b > 9i32) {
        b = (b - 7i32)
      }
      bytes[1i32] = b
    }
    "
  `);
});

const mapping = (
  body: string,
): string => `import { globalId, kernel, localIndex, threadCount, workgroupId, type i32 } from 'typekernel';
  export const map = kernel(${/localIndex/.test(body) ? '{ workgroupSize: 64 }, ' : ''}(from: Uint8Array, to: Uint8ClampedArray, more: Int16Array, w: i32, h: i32) => {
    const { x, y, z } = globalId;
    ${body}
  });`;

test.each([
  'if (x < w) to[x] = 255 - from[x];',
  'to[x * h + y] = from[y * w + x];',
  'to[to.length - 1 - x] = from[x];',
  'to[(h - 1 - y) * w + x] = from[y * w + x];',
  'for (let c = 0; c < 3; c++) to[3 * (y * w + x) + c] = from[y * w + x];',
])('no shader has an atomic for %s', async (body) => {
  const { files } = await compileSource(mapping(body), { targets: ['wgsl', 'glsl430'] });
  const shaders = Object.entries(files).filter(([name]) => !name.endsWith('.json'));
  expect(shaders.length).toBeGreaterThan(2);
  expect(shaders.filter(([, text]) => /atomic/i.test(text))).toEqual([]);
});

test.each([
  'for (let c = 0; c < 4; c++) to[4 * (y * w + x) + c] = from[y * w + x];',
  'to[x] = more[x] = from[x];',
  'to[(z * h + y) * w + x] = x;',
  'for (let c = 0; c < w; c++) to[x * w + c] = c;',
  'for (let i = x; i < w; i += threadCount.x) to[i] = i;',
  'for (let i = x * h; i < Math.min(x * h + h, w); i++) to[i] = i;',
  'to[x] = to[w + x] = to[2 * w + x] = x;',
  'to[workgroupId.x * 64 + localIndex] = x;',
  'for (let i = localIndex; i < w; i += 64) more[workgroupId.x * w + i] = i;',
])('a run whose words line up has no atomic for %s', async (body) => {
  const { variants } = (await loadKernels(mapping(body))).map.programs.wgsl!;
  expect(variants[0].code).toMatch(/atomic/);
  expect(variants[0].specialised).not.toMatch(/atomic/);
});
