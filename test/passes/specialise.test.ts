import { expect, test } from 'vitest';
import { interfaceOf } from '../../compiler/analysis/interface.js';
import type { Kernel } from '../../compiler/ir/nodes.js';
import { addUnfoldedPrologue } from '../../compiler/passes/lower/launch.js';
import { useUniformBlock } from '../../compiler/passes/lower/uniform-block.js';
import { exactQuotients } from '../../compiler/passes/lower/quotients.js';
import { fuseRoundings } from '../../compiler/passes/optimise/roundings.js';
import { specialise } from '../../compiler/passes/optimise/specialise.js';
import { beforeAndAfter } from './harness.js';

const sized = (kernel: Kernel): Kernel => ({ ...kernel, workgroupSize: [64, 1, 1] });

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

test('specialise converts plainly the floats that the host can bound, in helpers and through loops', async () => {
  const source = `(a: readonly f32[], out: i32[], scale: f32) => {
    let at = globalId.x * scale;
    let squared = at;
    for (let k = 0; k < 100; k++) {
      out[k] = cell(at) + i32(squared) + i32(a[k]);
      at += scale;
      squared *= squared;
    }
  }`;
  const pass = (kernel: Kernel): Kernel => specialise(kernel, interfaceOf(kernel))!.kernel;
  const declarations = 'const cell = (x: f32): i32 => Math.floor(x) & 255';
  const [before, after] = (await beforeAndAfter(pass, source, { declarations })).split('⇩');
  const totalConversions = /\w+ToI32\(@?\w+/g;
  expect(before.match(totalConversions)).toHaveLength(3);
  expect(after.match(totalConversions)).toEqual(['saturateToI32(squared', 'saturateToI32(a']);
});

const specialised = async (source: string): Promise<string> =>
  (await beforeAndAfter((kernel) => specialise(kernel, interfaceOf(kernel))!.kernel, source)).split('⇩')[1];

test('specialise bounds an index by a test of its sum with a length', async () => {
  const source = `(a: readonly i32[], b: readonly i32[], out: i32[]) => {
    if (globalId.x + b.length <= a.length) out[globalId.x] = a[globalId.x + b.length - 1];
  }`;
  let test = '';
  await beforeAndAfter((kernel) => {
    const made = specialise(kernel, interfaceOf(kernel))!;
    test = made.test();
    return made.kernel;
  }, source);
  const isUsual = new Function(`return ${test}`)() as (uniforms: number[]) => boolean;
  const run = (out: number): boolean => isUsual([1000, 1, 1, 0, 0, 0, 0, 900, 0, 8, 0, out, 0]);
  expect([run(893), run(892)]).toEqual([true, false]);
});

test('specialise takes the branch for huge arguments out of the maths that the host can bound', async () => {
  const after = await specialised(`(a: readonly f32[], out: f32[], f: f32) => {
    out[globalId.y] = Math.sin(globalId.x * f) + Math.cos(a[0]) + ((globalId.x * f) % f) + (a[0] % f);
  }`);
  expect(after.match(/@(Math\.)?(sin|cos|remainder|floatRemainder)\w*/g)).toEqual([
    '@sinOfShort',
    '@Math.cos',
    '@remainderOfSmall',
    '@floatRemainder',
  ]);
});

test('fuseRoundings shortens the floor of a quotient, and the wrapping of a float', async () => {
  const source = `(a: readonly f32[], out: i32[], f: f32) => { out[0] = Math.floor(a[0] / f) ^ (a[1] | 0); }`;
  const [, after] = (await beforeAndAfter((kernel) => fuseRoundings(exactQuotients(kernel)), source)).split('⇩');
  expect(after.match(/@\w+/g)).toEqual(['@wrapOfWhole', '@floorOfQuotient', '@wrapOfSmall']);
});
