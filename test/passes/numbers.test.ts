import { createDevice, f32, i32 } from 'typekernel';
import { expect, test } from 'vitest';
import { dump } from '../../compiler/ir/dump.js';
import { unwrapFloats, unwrapSaturations } from '../../compiler/passes/lower/carries/index.js';
import { probeFloats } from '../../compiler/passes/lower/cpu/probe-floats.js';
import { probeWraps } from '../../compiler/passes/lower/cpu/probe-wraps.js';
import { unwrapProducts } from '../../compiler/passes/lower/carries/products.js';
import { markLargeWholes } from '../../compiler/passes/lower/large-wholes.js';
import { keepLowBits } from '../../compiler/passes/lower/low-bits.js';
import { exactQuotients } from '../../compiler/passes/lower/quotients.js';
import { loadKernels } from '../support/compile.js';
import { beforeAndAfter, irOf } from './harness.js';

test('unwrapFloats gives a float the whole of a signed result, and leaves alone what cannot wrap or is meant to', async () => {
  const source = `(out: f32[], a: i32, u: u32) => {
    const area = a * a;
    out[0] = area;
    out[1] = (a & 255) + 1;
    out[2] = u * u;
  }`;
  expect(await beforeAndAfter(unwrapFloats, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: f32[], a: i32, u: u32) {
      let area: i32 = (a * a)
      out[0i32] = f32(area)
      out[1i32] = f32(((a & 255i32) + 1i32))
      out[2i32] = f32((u * u))
    }
    ⇩
    kernel k(out: f32[], a: i32, u: u32) {
      let areaCarry: f32 = @carryOfProduct(a, 0f32, a, 0f32)
      let area: i32 = (a * a)
      out[0i32] = @unwrap(area, areaCarry)
      out[1i32] = f32(((a & 255i32) + 1i32))
      out[2i32] = f32((u * u))
    }
    "
  `);
});

test('a count in nested loops keeps no carry', async () => {
  const kernel = await irOf(`(out: f32[], n: i32) => {
    let count = 0;
    for (let y = -n; y < n; y++) for (let x = -n; x < n; x++) if (out[y + x] > 0) count++;
    out[0] = 1 / count;
  }`);
  expect(unwrapFloats(kernel)).toBe(kernel);
});

test('unwrapSaturations lets i32() see that a difference of two u32 is negative', async () => {
  const source = '(out: i32[], a: u32, b: u32) => { out[0] = i32(a - b); out[1] = i32(a); }';
  expect(await beforeAndAfter(unwrapSaturations, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: i32[], a: u32, b: u32) {
      out[0i32] = i32(@min((a - b), 2147483647u32))
      out[1i32] = i32(@min(a, 2147483647u32))
    }
    ⇩
    kernel k(out: i32[], a: u32, b: u32) {
      let bits: u32 = (a - b)
      let carry: f32 = @carryOfDifference(a, 0f32, b, 0f32)
      out[0i32] = i32(((carry < 0f32) ? ((carry == -1f32) ? @max(bits, 2147483648u32) : 2147483648u32) : ((carry == 0f32) ? @min(bits, 2147483647u32) : 2147483647u32)))
      out[1i32] = i32(@min(a, 2147483647u32))
    }
    "
  `);
});

test('keepLowBits gives an index the digits that its float lacks, and leaves alone a float that has them all', async () => {
  const source = `(out: f32[], row: i32, f: f32) => {
    const at = row + Math.floor(f);
    out[at] = out[Math.floor(f)];
  }`;
  expect(await beforeAndAfter(keepLowBits, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: f32[], row: i32, f: f32) {
      let at: f32 = (f32(row) + @floor(f))
      out[@floatAsIndex(at)] = out[@floatAsIndex(@floor(f))]
    }
    ⇩
    kernel k(out: f32[], row: i32, f: f32) {
      let rounded: f32 = @floor(f)
      let atBits: i32 = (row + @wrapToI32(rounded))
      let at: f32 = (f32(row) + rounded)
      out[@ifSmall(at, 2147483648f32, atBits, -1i32)] = out[@floatAsIndex(@floor(f))]
    }
    "
  `);
});

test('exactQuotients replaces the divisions that are rounded and may be of whole numbers', async () => {
  const source = `(out: f32[], a: f32, b: f32) => {
    const q = a / b;
    out[0] = Math.floor(q) + Math.round(b / 3);
    out[1] = Math.floor(a / 4) + Math.floor(a / 0.1) + b / a;
  }`;
  expect(await beforeAndAfter(exactQuotients, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: f32[], a: f32, b: f32) {
      let q: f32 = (a / b)
      out[0i32] = (@floor(q) + @Math.round((b / 3f32)))
      out[1i32] = ((@floor((a / 4f32)) + @floor((a / 0.10000000149011612f32))) + (b / a))
    }
    ⇩
    kernel k(out: f32[], a: f32, b: f32) {
      let q: f32 = @quotientToFloor(a, b)
      out[0i32] = (@floor(q) + @Math.round(@quotientToRound(b, 3f32)))
      out[1i32] = ((@floor((a / 4f32)) + @floor((a / 0.10000000149011612f32))) + (b / a))
    }
    "
  `);
});

test('probeWraps reports the carry of an integer that is compared, on the side of a choice that runs', async () => {
  const source = '(out: i32[], a: i32, b: i32) => { const sum = a + b; out[0] = a > 0 ? sum % 3 : sum; }';
  expect(await beforeAndAfter(probeWraps, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: i32[], a: i32, b: i32) {
      let sum: i32 = (a + b)
      out[0i32] = ((a > 0i32) ? @intRemainder(sum, 3i32) : sum)
    }
    ⇩
    kernel k(out: i32[], a: i32, b: i32) {
      let sumCarry: f32 = @carryOfSum(a, 0f32, b, 0f32)
      let sum: i32 = (a + b)
      var chosen: i32 = 0i32
      if (a > 0i32) {
        host wrapped(1i32, sum, sumCarry)
        let side: i32 = @intRemainder(sum, 3i32)
        chosen = side
      } else {
        chosen = sum
      }
      out[0i32] = chosen
    }
    "
  `);
});

test('probeFloats looks at a float whose last digits are used, and at the arguments of max', async () => {
  const source = '(f: f32[], u: u32[]) => { f[0] = (u[0] - 1.0) % 60; f[1] = Math.max(f[1], 1); }';
  expect(await beforeAndAfter(probeFloats, source)).toMatchInlineSnapshot(`
    "
    kernel k(f: f32[], u: u32[]) {
      f[0i32] = @floatRemainder((f32(u[0i32]) - 1f32), 60f32)
      f[1i32] = @max(f[1i32], 1f32)
    }
    ⇩
    kernel k(f: f32[], u: u32[]) {
      let used: f32 = (f32(u[0i32]) - 1f32)
      host digitsUsed(used, Infinityf32)
      f[0i32] = @floatRemainder(used, 60f32)
      let ordered: f32 = f[1i32]
      host ordered(ordered)
      f[1i32] = @max(ordered, 1f32)
    }
    "
  `);
});

test('markLargeWholes has data divided as integers where a float would lose digits, and leaves ids alone', async () => {
  const divisionsIn = async (dividend: string) => {
    const kernel = await irOf(
      `(times: readonly u32[], out: f32[], period: number) => { out[0] = ${dividend} % period; }`,
    );
    return dump(keepLowBits(markLargeWholes(kernel))).match(/@floorDivide/g)?.length ?? 0;
  };
  expect(await Promise.all(['times[0]', 'globalId.x', '(times[0] * 0.5)'].map(divisionsIn))).toEqual([1, 0, 0]);
});

test('markLargeWholes lets data keep its digits beside a whole argument, and leaves a byte of it alone', async () => {
  const source =
    '(data: i32[], step: number) => { data[0] = (data[0] + step) | 0; data[1] = ((data[1] & 255) * step) | 0; }';
  expect(await beforeAndAfter(markLargeWholes, source)).toMatchInlineSnapshot(`
    "
    kernel k(data: i32[], step: f32) {
      data[0i32] = @wrapToI32((f32(data[0i32]) + step))
      data[1i32] = @wrapToI32((f32((data[1i32] & 255i32)) * step))
    }
    ⇩
    kernel k(data: i32[], step: f32) {
      var whole: i32 = 0i32
      if (step == @floor(step)) {
        whole = @wrapToI32((f32(data[0i32]) + step))
      } else {
        whole = @wrapToI32((f32(data[0i32]) + step))
      }
      data[0i32] = whole
      data[1i32] = @wrapToI32((f32((data[1i32] & 255i32)) * step))
    }
    "
  `);
});

test('markLargeWholes takes no float that other threads gave for whole', async () => {
  const { main } = await loadKernels(
    `import { kernel, shared, workgroupUniformLoad, type Atomic, type f32 } from 'typekernel';
    export const main = kernel({ workgroupSize: 1 }, (data: Int32Array, gains: Atomic<f32>[]) => {
      const tile = shared<f32>(1);
      tile[0] = 1.5;
      data[0] *= gains[0].load();
      data[1] = Math.floor(data[1] * workgroupUniformLoad(tile, 0)) * 2;
    });`,
    { targets: ['cpu'] },
  );
  const device = await createDevice({ backend: 'cpu' });
  const data = device.buffer(i32, [3, -3]);
  device.run(main, { threads: 1 }, data, device.buffer(f32, [2.5]));
  expect([...(await data.read())]).toEqual([7, -10]);
  device.dispose();
});

test('unwrapProducts compares the whole product of data, but not in a loop or with an index', async () => {
  const source = `(data: i32[], limit: i32) => {
    if (data[0] * 3 < limit) data[1] = 1;
    if (data[0] * 3 < globalId.x) data[1] = 2;
    for (const each of data) if (each * each < limit) data[1] = 3;
  }`;
  expect((await beforeAndAfter(unwrapProducts, source)).split('⇩')[1]).toMatchInlineSnapshot(`
    "
    kernel k(data: i32[], limit: i32) {
      let operand: i32 = data[0i32]
      let operandCarry: f32 = @carryOfProduct(operand, 0f32, 3i32, 0f32)
      let operand#1: i32 = (operand * 3i32)
      let operand#2: i32 = limit
      if (@unwrap((operand#1 - operand#2), @carryOfDifference(operand#1, operandCarry, operand#2, 0f32)) < 0f32) {
        data[1i32] = 1i32
      }
      if ((data[0i32] * 3i32) < @globalId.x) {
        data[1i32] = 2i32
      }
      var index: i32 = 0i32
      loop loop while (index < data.length) {
        let each: i32 = data[!index]
        if ((each * each) < limit) {
          data[1i32] = 3i32
        }
      } continuing {
        index = (index + 1i32)
      }
    }
    "
  `);
});
