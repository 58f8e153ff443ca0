import { CheckError, createDevice, f32, i32, u32, type CheckOptions, type LogLine } from 'typekernel';
import { beforeAll, describe, expect, test } from 'vitest';
import { loadKernels } from '../support/compile.js';

const BIG = 2 ** 31 - 1;

/** A body, the signed and the unsigned inputs, and what is said of it. */
const wrapping: [body: string, s: number[], u: number[], text: string][] = [
  [
    'for (const v of s) f[0] = v * s[1] > 5 ? 1 : 2;',
    [65536, 65536],
    [0],
    'is 4294967296 in JavaScript has wrapped to 0, and is then compared',
  ],
  [
    's[0] = Math.floor((s[0] + 3) / 2);',
    [BIG, 3],
    [0],
    'is 2147483650 in JavaScript has wrapped to -2147483646, and is then divided',
  ],
  [
    'f[0] = u[0] * u[0];',
    [0],
    [70000],
    'is 4900000000 in JavaScript has wrapped to 605032704, and is then made a float',
  ],
  ['const n: i32 = u[0]; f[0] = n - 100;', [0], [2 ** 32 - 8], 'is 4294967188 in JavaScript has wrapped to -108'],
  ['const all: i32 = 0xffffffff; f[0] = all;', [0], [0], 'is 4294967295 in JavaScript has wrapped to -1'],
  ['let n = s[0]; n -= 0xffffffff; f[0] = n;', [1], [0], 'is -4294967294 in JavaScript has wrapped to 2'],
  ['f[0] = u[0] - u[1];', [0], [3, 5], 'is -2 in JavaScript has wrapped to 4294967294'],
  ['const id: u32 = s[0]; if (id < 5) f[0] = 1;', [-1], [0], 'is -1 in JavaScript'],
  ['let h = u[0]; h ^= h << 13; u[0] = h % 7;', [0], [0x40000], 'is -2147221504 in JavaScript'],
  ['let total = 0; for (const v of s) total += v; s[0] = total % 10;', [BIG, BIG, 5], [0], 'is 4294967299 in'],
  ['s[0] = Math.max(twice(twice(s[0])), 0);', [2 ** 30], [0], 'is 4294967296 in'],
  ['const box = { sides: [s[0] * 4, 1] }; s[0] = box.sides[u[0]] % 3;', [2 ** 30], [0], 'is 4294967296 in'],
  ['s[0] = Math.floor((s[0] * s[0]) / 3);', [2 ** 26], [0], 'is 4503599627370496 in'],
  ['const n: i32 = Math.floor(f32(u[0] * 2.5)); if (n > 0) f[0] = 1;', [0], [1e9], 'is 2500000000 in'],
  ['if (Math.abs(s[0]) < 1) f[0] = 1;', [-(2 ** 31)], [0], 'is 2147483648 in'],
  ['let p = 1; for (let k = 0; k < 9; k++) p *= s[0]; s[0] = p % 7;', [1000], [0], 'is about 1.000e+27 in'],
  ['if (0xffffffff + s[0] === s[1] >>> 1) f[0] = 1;', [5, 8], [0], 'is 4294967300 in'],
  ['f[0] = (u[0] - 0.5) % 60;', [0], [284797343], 'the last digits of 284797344 are used'],
  ['s[0] = (Math.floor(u[0] * 0.7) + 1) & 7;', [0], [30069302], 'the last digits of 21048512 are used'],
  ['s[0] = Math.trunc(s[0] * 999999.5);', [41], [0], 'the last digits of 40999980 are used'],
  ['f[0] = 5 % s[0];', [0], [0], 'integer division by zero gives 0'],
  ['f[0] = Math.max(Math.sqrt(s[0]), 1);', [-1], [0], 'meets a NaN, which a GPU may skip'],
];

const harmless: [body: string, s: number[], u: number[]][] = [
  ['u[0] = u[0] * u[0] - 9; s[0] = s[0] * s[0];', [BIG], [70000]],
  ['f[0] = ((u[0] * u[0]) >>> 0) / 7 + ((s[0] * 3) | 0) + Math.imul(s[0], 5);', [BIG], [70000]],
  ['f[0] = s[0] * s[0] + Math.abs(i32(u[0] - u[1]));', [BIG], [3, 5]],
  ['s[0] = (Math.round(u[0] / u[1]) % 1000) + Math.min(Math.floor(u[0] * 0.7), s[0]);', [9], [63145533, 3]],
  ['f[0] = u[0] - u[1] + 2;', [0], [3, 5]],
  ['const a = u[0], b = u[1]; f[0] = a > b ? (a - b) * 0.5 : 0; if (a > b && a - b > 1) f[0] = 1;', [0], [3, 5]],
  ['const sum: u32 = s[0] + u[0]; f[0] = sum;', [-5], [4e9]],
  ['f[0] = vec2i(s[0] * 3, 1).mul(7).x;', [BIG], [0]],
  ['if (s[0] + u[0] === s[1] >>> 1) f[0] = 1;', [-5, 8], [4e9]],
  ['if (s[0] + u[0] === s[1] >>> 1) f[0] = 2;', [-5, 8], [2]],
  ['f[0] = 0.75; u[0] = (f[0] * 2 ** 32) >>> 0;', [0], [0]],
  [
    's[0] = Math.floor(f32(u[0] * 1.5)); s[1] = i32(u[0] * 1000.5); s[2] = i32(Math.sqrt(u[0] * 3.0));',
    [0, 0, 0],
    [1e9],
  ],
  ['let h = s[0] * 3; h = 4; f[0] = h % 3;', [BIG], [0]],
];

/** With what JavaScript has in `f[0]`. */
const whole: [body: string, s: number[], u: number[], right: number][] = [
  ['f[0] = s[0] * s[1] > 5 ? 1 : 2;', [65536, 65536], [0], 1],
  ['f[0] = Math.floor((s[0] + s[1]) / 2) & 7;', [BIG, 3], [0], 1],
  ['if (s[0] * s[0] > 3e9) f[0] = 1;', [60000], [0], 1],
  ['let bits = 0xffffffff * 16; bits ^= s[0]; f[0] = bits;', [4], [0], (0xffffffff * 16) ^ 4],
  ['f[0] = (u[0] - 1.0) % 60;', [0], [284797343], 284797342 % 60],
];

const bodies = [...wrapping, ...harmless, ...whole].map(([body]) => body);
let kernels: Record<string, any>;
beforeAll(async () => {
  const source = [
    "import { f32, i32, kernel, vec2i, type u32 } from 'typekernel'; const twice = (x: i32): i32 => x + x;",
    ...bodies.map((body, k) => `export const k${k} = kernel((f: f32[], s: i32[], u: u32[]) => { ${body} });`),
  ];
  kernels = await loadKernels(source.join('\n'), { targets: ['cpu'] });
});

async function runTwice(body: string, s: number[], u: number[], check: true | CheckOptions) {
  const lines: LogLine[] = [];
  const device = await createDevice({ check, log: (line) => lines.push(line) });
  const out = device.buffer(f32, 1);
  for (let run = 0; run < 2; run++)
    device.run(kernels[`k${bodies.indexOf(body)}`], { threads: 1 }, out, device.buffer(i32, s), device.buffer(u32, u));
  const outcome: { result?: number; error?: any } = await out.read().then(
    ([result]) => ({ result }),
    (error) => ({ error }),
  );
  return { lines, ...outcome };
}

describe('a wrap that a use shows', () => {
  test.each(wrapping)('is logged once, and is no fault: %s', async (body, s, u, text) => {
    const { lines, error } = await runTwice(body, s, u, true);
    expect(error).toBeUndefined();
    const source = { file: 'main.kernel.ts', line: bodies.indexOf(body) + 2 };
    expect(lines).toMatchObject([{ level: 'warning', source, thread: [0, 0, 0], text: expect.stringContaining(text) }]);
  });

  const [[body, s, u, text]] = wrapping;
  test('is a finding on request', async () => {
    const { lines, error } = await runTwice(body, s, u, { wraps: true });
    expect(lines).toEqual([]);
    expect(error).toBeInstanceOf(CheckError);
    expect(error.findings[0]).toMatchObject({
      kind: 'wrap',
      message: expect.stringContaining(text),
      sites: [{ line: 2 }],
    });
  });

  test('can be left unreported', async () => {
    expect(await runTwice(body, s, u, { wraps: false })).toEqual({ lines: [], result: expect.any(Number) });
  });
});

test.each(harmless)('a wrap that is meant, undone or never seen is not reported: %s', async (body, s, u) => {
  expect(await runTwice(body, s, u, { wraps: true })).toEqual({ lines: [], result: expect.any(Number) });
});

test.each(whole)('a use that gets the whole number is right, and is not reported: %s', async (body, s, u, result) => {
  expect(await runTwice(body, s, u, { wraps: true })).toEqual({ lines: [], result });
});
