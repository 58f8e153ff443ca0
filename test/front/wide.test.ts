import { createDevice, f64, i64, u64, type LogLine } from 'typekernel';
import { expect, test } from 'vitest';
import { differences } from '../../runtime/testing/differences.js';
import { findBackend } from '../support/backends.js';
import { diagnosticsOf, loadKernels, warningsOf } from '../support/compile.js';

const PARAMETERS = 'u: u64[], s: i64[], d: f64[], scale: number, point: { x: number; y: f32 }';
const sourceOf = (body: string, parameters = PARAMETERS) => `
import { f32, kernel, mix, type Atomic, type Vec2, type f64, type i64, type u64 } from 'typekernel';
export const k = kernel((${parameters}) => { ${body} });`;
const FACTORIAL = 'let p = 1n; for (let k = 1n; k <= u[0]; k++) p *= k;';
const MASK = '0xffffffffffffffffn';

test.each([
  ['TK1104', 'u[0] = u[1] + 1;'],
  ['TK1104', 'u[0] = 5;'],
  ['TK1104', 'd[0] = u[0];'],
  ['TK1104', 'd[0] = d[u[0]];'],
  ['TK1104', 'd[0] = Math.abs(s[0]);'],
  ['TK1104', 'u[0] = u[1] >>> 1n;'],
  ['TK1107', 'd[0] = mix(d[0], d[1], 0.5);'],
  ['TK1011', 'u[0] = u[1] % (2n ** 255n - 19n);'],
  ['TK1011', 'u[0] = 3n ** 1000000000n % 7n;'],
  ['TK1010', 'u[0] = 1n / 0n;'],
])('%s refuses %s', async (code, body) => {
  expect(await diagnosticsOf(sourceOf(body))).toMatchObject([{ code, line: 3 }]);
});

test.each(['x: Atomic<u64>[]', 'x: Vec2<f64>'])('%s is refused', async (parameters) => {
  const [{ message }] = await diagnosticsOf(sourceOf('', parameters));
  expect(message).toMatch(/cannot be atomic|components of 64 bits/);
});

test.each([
  ['TK2102', 'let h = 1n; for (const x of u) h = (h ^ x) * 1099511628211n; u[0] = h % 1000n;'],
  ['TK2102', 'let h = 5381n; for (const x of u) h = h * 33n + x; u[0] = h % 1000n;'],
  ['TK2102', 'let x = u[0]; for (const _ of u) { x ^= x << 13n; x ^= x >> 7n; } u[0] = x;'],
  ['TK2102', 'u[0] = (u[0] * u[1] * u[2]) % u[3];'],
  ['TK2102', 'u[0] = (u[0] * u[1] * u[2]) / u[3];'],
  ['TK2102', 'u[0] = (u[0] << 80n) / u[1];'],
  ['TK2102', 'if (s[0] ** 3n > s[1]) d[0] = 1;'],
  ['TK2102', 'u[0] = (u[0] * u[1] + u[2] * u[3]) % u[4];'],
  ['TK2102', 'u[0] = (1n << u[0]) % 1000000007n;'],
  ['TK2102', `${FACTORIAL} d[0] = Number(p);`],
  ['TK2102', `${FACTORIAL} for (; p > 0n; p /= 10n) u[1]++;`],
  ['TK2102', 'let [a, b] = [0n, 1n]; for (const _ of u) [a, b] = [b, a + b]; u[0] = a % 1000n;'],
  ['', `${FACTORIAL} d[0] = Number(BigInt.asIntN(128, p));`],
  [
    '',
    `let [a, b, x, y] = [s[0], s[1], 1n, 0n];
     while (b !== 0n) { const q = a / b; [a, b] = [b, a - q * b]; [x, y] = [y, x - q * y]; }
     s[2] = ((x % s[1]) + s[1]) % s[1]; if (x < 0n) x += s[1]; s[3] = (x * s[4]) % s[1];`,
  ],
  ['', 'let p = 1n; while (p <= u[0]) p *= 10n; u[1] = u[2] % p; d[0] = Number(p / 10n);'],
  ['', 'let a = 0n, b = 0n; for (const x of s) { a += x * x; b += x; s[0] = b / 2n; } s[1] = (a * 100n) / b;'],
  ['', 'let a = 0n, b = 0n; for (const x of u) { a += x; b += a; } u[0] = b % 65521n; d[0] = Number(b);'],
  ['', 's[0] = (s[1] * 10n ** u[0]) / (1n << u[1]); s[2] = (BigInt(d[0]) * s[3]) / 100n + (BigInt(d[1]) % 10n);'],
  ['TK2104', 'd[0] *= scale;'],
  ['TK2104', 'const half = point.x / 2; d[0] = half;'],
  [
    '',
    `let h = 1n; for (const x of u) h = (h ^ x) * 1099511628211n; u[0] = (h & ${MASK}) % 1000n; u[1] = h % 2n ** 64n;`,
  ],
  ['', 'let v = 0n; for (let k = 0; k < 15; k++) v = v * 10n + (u[k] % 10n); u[0] = v % 97n;'],
  ['', 'u[0] = (u[0] * u[1] + u[2]) % u[3]; s[0] = ((s[0] - s[1]) * 1000n) / 7n;'],
  ['', 'for (let x = u[0]; x !== 1n; d[0]++) x = x % 2n === 0n ? x >> 1n : 3n * x + 1n;'],
  ['', 'd[0] *= f32(scale) + point.y; for (let k = 0; k < scale; k++) d[1] += k;'],
])('warnings "%s" for %s', async (code, body) => {
  expect([...new Set((await warningsOf(sourceOf(body))).map((warning) => warning.code))].join()).toBe(code);
});

test('a log has every digit', async () => {
  const { k } = await loadKernels(sourceOf('console.log(a * a, { b, list: [c, -1 / c] });', 'a: u64, b: i64, c: f64'));
  const [a, b] = [2n ** 64n - 1n, -1790000000000000001n];
  for (const backend of ['cpu', ...((await findBackend('webgpu')) ? ['webgpu' as const] : [])] as const) {
    const lines: LogLine[] = [];
    using gpu = await createDevice({ backend, log: (line) => lines.push(line) });
    gpu.run(k, { threads: 1 }, a, b, 0.1 + 0.2);
    await gpu.buffer(f64, 1).read();
    await expect
      .poll(() => lines.map(({ text }) => text))
      .toEqual([`${a * a} { b: ${b}, list: [${0.1 + 0.2}, ${-1 / (0.1 + 0.2)}] }`]);
  }
});

test('the checked CPU reports a bigint past 128 bits, and a zero divisor', async () => {
  const { k } = await loadKernels(
    sourceOf('let p = 1n; for (let k = 1n; k <= u[0]; k++) p *= k; u[1] = p / u[1];', 'u: u64[]'),
  );
  const run = async (data: bigint[]) => {
    using gpu = await createDevice({ backend: 'cpu', check: { wraps: true, zeroDivisor: true } });
    const u = gpu.buffer(u64, data);
    gpu.run(k, { threads: 1 }, u);
    return await u.read();
  };
  expect((await run([30n, 10n ** 15n]))[1]).toBe(265252859812191058n);
  await expect(run([40n, 1n])).rejects.toThrow(/has wrapped at 128 bits/);
  await expect(run([3n, 0n])).rejects.toThrow(/division by zero/);
});

test('the host refuses what a 64-bit element cannot hold', async () => {
  using gpu = await createDevice({ backend: 'cpu' });
  expect(() => gpu.buffer(u64, [1 as any])).toThrow('data[0] must be a bigint, not 1');
  expect(() => gpu.buffer(i64, [2n ** 64n])).toThrow(/must be a 64-bit integer/);
  expect(() => gpu.buffer(f64, [1n as any])).toThrow(/must be a number/);
  expect([i64(1e30), i64(-2.5), u64(-1n), u64(NaN), f64(3n)]).toEqual([2n ** 63n - 1n, -2n, 0n, 0n, 3]);
});

test('a test compares doubles as doubles', () => {
  const near = Float64Array.of(0.1 + 2 ** -55);
  expect(differences(near, [0.1], {})).toMatch(/2 ULP/);
  expect(differences(near, [0.1], { ulps: 2 })).toBeUndefined();
  expect(differences(BigInt64Array.of(2n ** 60n), [2n ** 60n + 1n], { relative: 1 })).toMatch(/1 value differs/);
});

test('a graph takes 64-bit buffers and inputs', async () => {
  const { k } = await loadKernels(sourceOf('u[0] *= by; d[0] += Number(u[0]) / 10;', 'u: u64[], d: f64[], by: u64'));
  using gpu = await ((await findBackend('webgpu')) ?? (() => createDevice({ backend: 'cpu' })))();
  const [u, d] = [gpu.buffer(u64, [0n, 1n]), gpu.buffer(f64, 2)];
  let by = 0n;
  const graph = await gpu.graph((g) =>
    g.run(
      k,
      { threads: 1 },
      u.subarray(1),
      d.subarray(1),
      g.input(() => by),
    ),
  );
  for (by of [3n, 2n ** 40n]) graph.run();
  expect([[...(await u.read())], [...(await d.read())]]).toEqual([
    [0n, 3n * 2n ** 40n],
    [0, 0.3 + (3 * 2 ** 40) / 10],
  ]);
});
