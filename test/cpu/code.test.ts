// What is particular to generated JavaScript. The conformance suite has the rest.
import { createDevice, f16, f32, i32, u32, type DeviceOptions } from 'typekernel';
import { assertValues } from 'typekernel/testing';
import { describe, expect, test } from 'vitest';
import { fromHalfBits, toHalfBits } from '../../runtime/lang/half.js';
import { loadKernels } from '../support/compile.js';
import * as k from './code.kernel.js';

const open = (check: DeviceOptions['check']) => createDevice({ backend: 'cpu', check });

describe.each([false, true])('with check: %s', (check) => {
  test('f32 rounds wherever a sum or a comparison could tell', async () => {
    using device = await open(check);
    const out = device.buffer(f32, 8);
    device.run(k.rounding, { threads: 1 }, 2 ** 24, 1 / 3, 2 ** 24 + 1, out);
    expect([...(await out.read())]).toEqual([0, 1, 2, 0, 0, 0, 0, 0]);
  });

  test('every f16 loads exactly, and every value between two rounds to the even one', async () => {
    using device = await open(check);
    const bits = Uint16Array.from({ length: 2 ** 16 }, (_, pattern) => pattern);
    const [halves, values, back] = [
      device.buffer(f16, 2 ** 16),
      device.buffer(f32, 2 ** 16),
      device.buffer(f32, 2 ** 16),
    ];
    halves.writeBytes(bits);
    device.run(k.fromHalves, { threads: 2 ** 16 }, halves, values);
    await assertValues(values, Float32Array.from(bits, fromHalfBits));

    const between = Float32Array.from(bits, (b) =>
      b === 0x7bff ? 65520 : (fromHalfBits(b) + fromHalfBits(b + 1)) / 2,
    );
    values.write(between);
    device.run(k.toHalves, { threads: 2 ** 16 }, values, halves, back);
    const right = Uint16Array.from(between, toHalfBits);
    await assertValues(new Uint16Array(await halves.readBytes()), right);
    await assertValues(back, Float32Array.from(right, fromHalfBits));
  });

  test('large values are copied through calls, shared memory and barriers', async () => {
    using device = await open(check);
    const data = [3, 5, 7, 9].map((id) => ({ id, cells: Array.from({ length: 80 }, (_, cell) => cell * id) }));
    const rows = device.buffer(k.Row, data);
    device.run(k.largeValues, { threads: 4 }, rows);
    const own = data.map((row, at) => k.shifted(k.shifted(row, 1), (at % 2) + 2));
    await assertValues(
      rows,
      own.map(({ id }, at) => ({ id, cells: own[at ^ 1].cells })),
    );
  });

  test('a subgroup operation in a branch sees only the threads that take it', async () => {
    using device = await open(check);
    const out = device.buffer(i32, 8);
    device.run(k.someLanes, { workgroups: 1 }, out);
    await assertValues(out, [0, 1, 0, 4, -4, 9, -4, 16]);
  });
});

test.each([undefined, 4, 8, 16, 64, 128])('subgroup operations at the size %s', async (subgroupSize) => {
  using device = await open(subgroupSize !== undefined && { subgroupSize, seed: subgroupSize });
  const size = subgroupSize ?? 32;
  const values = Array.from({ length: 256 }, (_, at) => ((at * 37) % 101) - 50);
  const out = device.buffer(k.Lanes, 256);
  device.run(k.lanes, { threads: 256 }, device.buffer(i32, values), out);

  const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
  const right = values.map((_, at) => {
    const lane = at % size;
    const group = values.slice(at - lane, at - lane + size);
    const upTo = group.slice(0, lane + 1);
    return {
      size,
      lane,
      sum: [sum(group), size / 2],
      inclusive: sum(upTo),
      exclusive: sum(group.slice(0, lane)),
      product: upTo.reduce((product, x) => Math.imul(product, x | 1), 1),
      least: Math.min(...group),
      most: Math.max(...group),
      common: group.reduce((bits, x) => bits & (x | 12), -1),
      all: group.every((x) => x > -40),
      any: group.some((x) => x > 40),
      ballot: [0, 32, 64, 96].map((start) =>
        sum(group.slice(start, start + 32).map((x, bit) => (x > 0 ? 2 ** bit : 0))),
      ),
      elected: lane === 0,
      first: group[0],
      second: group[1],
      mirrored: group[size - 1 - lane],
      partner: group[lane ^ 1],
      up: group[lane - 1] ?? 0,
      down: group[lane + 1] ?? 0,
      quad: group[(lane & ~3) + 2],
      diagonal: group[lane ^ 3],
    };
  });
  await assertValues(out, right);
});

test.each([true, false])("no name of the user's meets one of the generated code's (optimize: %s)", async (optimize) => {
  const names =
    `run uniforms checker t at k end index first_x globalId_x localIndex_1 tile_bytes out_length out_argument
    Float32Array Int32Array NaN globalThis toString constructor __proto__ $ _ größe 数 type async of phase thread`.split(
      /\s+/,
    );
  const { named } = await loadKernels(
    `import { kernel, localIndex, shared, workgroupBarrier, type i32 } from 'typekernel';
    const ArrayBuffer = 1, Math = 2, Float64Array = 3;
    interface Odd { '*/ \\n</script>': i32; 'a b': i32; a_b: i32 }
    export const named = kernel({ workgroupSize: 2 }, (odd: Odd, out: i32[]) => {
      const tile = shared<i32>(2);
      ${names.map((name, at) => `let ${name} = odd.a_b * ${at} + localIndex;`).join('\n')}
      tile[localIndex] = odd['a b'] * odd['*/ \\n</script>'];
      workgroupBarrier();
      out[localIndex] = ${names.join(' + ')} + tile[1 - localIndex] + ArrayBuffer + Math + Float64Array;
    });`,
    { targets: ['cpu'], optimize },
  );
  const base = names.length * (names.length - 1) + 35 + 6;
  for (const check of [false, true]) {
    using device = await open(check);
    const out = device.buffer(i32, 2);
    (device as any).run(named, { threads: 2 }, { '*/ \n</script>': 5, 'a b': 7, a_b: 2 }, out);
    await assertValues(out, [base, base + names.length]);
  }
});

test('a function too large to inline may be given its own result', async () => {
  const steps = Array.from(
    { length: 60 },
    (_, at) => `h = (Math.imul(h, ${2 * at + 3}) ^ (b >>> ${at % 32})) >>> 0;`,
  ).join('\n');
  const call = 'stir(stir(x, 5), stir(7, x)) ^ stir(x, x)';
  const { stirred } = await loadKernels(
    `import { kernel, type u32 } from 'typekernel';
    function stir(a: u32, b: u32): u32 { let h = a; ${steps} return h; }
    export const stirred = kernel((x: u32, out: u32[]) => { out[0] = ${call}; });`,
    { targets: ['cpu'] },
  );
  expect(String(stirred.programs.cpu.load)).toMatch(/function stir\w*\(\)/);
  using device = await open(false);
  const out = device.buffer(u32, 1);
  (device as any).run(stirred, { threads: 1 }, 0xdeadbeef, out);
  const plain = new Function('x', `function stir(a, b) { let h = a; ${steps} return h; } return (${call}) >>> 0;`);
  await assertValues(out, [plain(0xdeadbeef)]);
});

test('a count that only the device knows is refused past the limit', async () => {
  using device = await open(false);
  const run = () =>
    device.run(
      k.fromHalves,
      { threads: device.buffer(u32, [2 ** 32 - 1]) },
      device.buffer(f16, 1),
      device.buffer(f32, 1),
    );
  expect(run).toThrow(/maxThreads/);
});

test('a const that is compared has the same value in arithmetic', async () => {
  const { root } = await loadKernels(
    `import { kernel, type f32 } from 'typekernel';
    export const root = kernel((a: f32, b: f32, out: f32[]) => {
      const product = a * b;
      out[0] = product >= 7 ? Math.sqrt(product - 7) : -1;
      out[1] = product - Math.floor(product);
    });`,
    { targets: ['cpu'] },
  );
  using cpu = await createDevice({ backend: 'cpu' });
  const out = cpu.buffer(f32, 2);
  cpu.run(root, { threads: 1 }, 0.7, 10, out);
  expect([...(await out.read())]).toEqual([0, 0]);
});
