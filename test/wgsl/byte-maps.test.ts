// Maps of bytes as large launches get them: as one long row, through a table, or stored by way of shared memory.
import { afterAll, describe, expect, test, vi } from 'vitest';
import type { CompiledKernel, ShaderVariant } from '../../runtime/core/format.js';
import { u8 } from '../../runtime/index.js';
import { runAsJavaScript } from '../random/oracle.js';
import type { Program, Triple } from '../random/programs.js';
import { findBackend, openWithFirstVariants } from '../support/backends.js';
import { loadKernels } from '../support/compile.js';

const gpu = (await findBackend('webgpu')) && (await openWithFirstVariants());
afterAll(() => gpu?.dispose());

// Invocations share 32 rows or more at a time, and those that are left go another way.
const [WIDTH, HEIGHT] = [35, 710];
const COUNT = WIDTH * HEIGHT;
const BYTES = Uint8Array.from({ length: COUNT + 8 }, (_, k) => Math.imul(k, 0x9e3779b1) >> 11);

const sourceOf = (body: string): string => `
import { globalId, kernel, localIndex, threadCount, workgroupId, type i32 } from 'typekernel';
const SQUARES = Uint8Array.from({ length: 256 }, (_, k) => (k * k) >> 8);
export const main = kernel(${/localIndex/.test(body) ? '{ workgroupSize: 64 }, ' : ''}(from: Uint8Array, to: Uint8ClampedArray, w: i32, h: i32) => {
  ${body}
});`;

/** Checks runs whose buffers start with a word, and inside one. Gives the variant that they took. */
async function check(body: string, threads: Triple, before?: (variant: ShaderVariant) => void): Promise<ShaderVariant> {
  const source = sourceOf(body);
  const { main } = await loadKernels(source, { targets: ['wgsl'] });
  const [variant] = (main as CompiledKernel).programs.wgsl!.variants;
  before?.(variant);
  for (const [source0, target0] of [
    [0, 0],
    [2, 3],
  ]) {
    const [from, to] = [BYTES.subarray(source0, source0 + COUNT), BYTES.toReversed()];
    const args = [
      { declared: 'Uint8Array', element: 'u8', data: from },
      { declared: 'Uint8ClampedArray', element: 'u8', data: to.subarray(target0, target0 + COUNT) },
      ...[WIDTH, HEIGHT].map((value) => ({ declared: 'i32', value })),
    ];
    const workgroupSize = /localIndex/.test(body) ? [64, 1, 1] : undefined;
    const right = runAsJavaScript({ source, threads, workgroupSize, args } as unknown as Program)[1] as number[];
    const [input, output] = [gpu!.buffer(u8, BYTES), gpu!.buffer(u8, to)];
    const views = [input.subarray(source0, source0 + COUNT), output.subarray(target0, target0 + COUNT)];
    gpu!.run(main, { threads }, ...views, WIDTH, HEIGHT);
    to.set(right, target0);
    expect((await output.read()).findIndex((byte, k) => byte !== to[k])).toBe(-1);
  }
  return variant;
}

describe.skipIf(!gpu)('a map of bytes', () => {
  const rows = 'to[y * w + x] = from[y * w + x] + (x ^ y) - 300;';

  test.each<[string, string, Triple]>([
    [
      'rows and columns',
      `const { x, y } = globalId; if (x >= w || y >= h) return; ${rows}`,
      [WIDTH + 3, HEIGHT + 3, 1],
    ],
    ['both from one id', `const x = globalId.x % w, y = Math.floor(globalId.x / w); ${rows}`, [COUNT + 5, 1, 1]],
    ['a thread for each row', `const y = globalId.x; for (let x = 0; x < w; x++) ${rows}`, [HEIGHT, 1, 1]],
    [
      'a workgroup for each',
      `const y = workgroupId.x; for (let x = localIndex; x < w; x += 64) ${rows}`,
      [64 * HEIGHT, 1, 1],
    ],
    ['a grid-stride loop', 'for (let i = globalId.x; i < to.length; i += threadCount.x) to[i] -= from[i];', [77, 1, 1]],
    [
      'equal shares',
      `const share = Math.ceil(to.length / threadCount.x), start = globalId.x * share;
      for (let i = start; i < Math.min(start + share, to.length); i++) to[i] = from[i] * 1.5;`,
      [10, 1, 1],
    ],
    [
      'padded rows',
      'const { x, y } = globalId; if (x < w - 5) to[y * w + x] = from[y * w + x] + 1;',
      [WIDTH + 5, HEIGHT, 1],
    ],
    [
      'rows upside down, and mirrored',
      'const { x, y } = globalId; to[(h - 1 - y) * w + x] = from[y * w + w - 1 - x];',
      [WIDTH, HEIGHT, 1],
    ],
    [
      'a box in a volume',
      'const { x, y, z } = globalId; to[(z * 10 + y) * w + x] = from[x] - z;',
      [3, 10, HEIGHT / 10],
    ],
    [
      'three coordinates from one id',
      `const i = globalId.x, x = i % w, y = Math.floor((i % (w * 10)) / w), z = Math.floor(i / (w * 10));
      to[(z * 10 + y) * w + x] = x + y - z;`,
      [COUNT - 3, 1, 1],
    ],
    [
      'one id, into longer rows',
      'const i = globalId.x; to[Math.floor(i / 30) * w + (i % 30)] = from[i];',
      [30 * HEIGHT - 7, 1, 1],
    ],
    [
      'the inside of a picture',
      `const { x, y } = globalId; if (x < 1 || y < 1 || x >= w - 1) return; ${rows}`,
      [WIDTH, HEIGHT, 1],
    ],
    ['one id and a shifted key', 'const i = globalId.x; to[i] ^= from[(i + h) % (w - 24)];', [COUNT, 1, 1]],
    [
      'stretches that end early',
      'for (let k = 0; k < 50; k++) { const i = 50 * globalId.x + k; if (i >= h * (w - 1) + 3) return; to[i] = from[i] + k; }',
      [COUNT / 50, 1, 1],
    ],
    ['one id and a key', 'const i = globalId.x; to[i] ^= from[i % 3];', [COUNT, 1, 1]],
  ])('runs as one row with no atomic, by %s', async (_, body, threads) => {
    const variant = await check(body, threads, (first) => vi.spyOn(first as Required<ShaderVariant>, 'isUsual'));
    expect(variant.isUsual).toHaveNthReturnedWith(1, true);
    expect(variant.isUsual).toHaveNthReturnedWith(2, true);
    expect(variant.specialised! + variant.shifted!).not.toMatch(/atomic/);
  });

  test('keeps its threads where the launch leaves gaps', async () => {
    const body = 'for (let i = globalId.x; i < to.length; i += w) to[i] = from[i];';
    const variant = await check(body, [WIDTH - 1, 1, 1], (first) =>
      vi.spyOn(first as Required<ShaderVariant>, 'isUsual'),
    );
    expect(variant.isUsual).not.toHaveReturnedWith(true);
  });

  test.each([
    'let sum = 0; for (let x = 0; x < w; x++) to[globalId.x * w + x] = sum += from[x] & 1;',
    'for (let x = 1; x < w; x++) to[globalId.x * w + x] = to[globalId.x * w + x - 1] ^ 1;',
    'for (let x = 0; x < w; x++) { if (from[x] === 7) break; to[globalId.x * w + x] = 0; }',
    'for (let x = 0; x < w; x++) { if ((x ^ 1) >= 7) break; to[globalId.x * w + x] = 0; }',
  ])('keeps the order of its iterations in %s', async (body) => {
    expect((await check(body, [HEIGHT, 1, 1])).isUsual).toBeUndefined();
  });

  test.each([
    'to[i] = SQUARES[from[i]];',
    'let v = (to[i] - 128) * 2.5; if (v < 0) v = -v / 2; to[i] = v;',
    'const old = to[i]; to[i] = 9; if (i % 4 !== 3) to[i] = Math.floor((old * w) / 1500);',
    'const c = from[i]; if (c < 65) to[i] = c; else if (c < 91) to[i] = ((c - 52) % 26) + 65; else to[i] = 0;',
    'if (to[i] > 96 && to[i] < 123) to[i] = ((to[i] - 97 + w) % 26) + 97;',
    'let v = from[i], ones = 0; while (v !== 0) { v &= v - 1; ones++; } to[i] = ones;',
    'let turned = 0; for (let k = 0; k < 8; k++) if (from[i] & (1 << k)) turned |= 128 >> k; to[i] = turned;',
  ])('looks its answers up for %s', async (body) => {
    expect((await check(`const i = globalId.x; ${body}`, [COUNT, 1, 1])).code).toMatch(/_table/);
  });

  test.each([
    ['what follows from two bytes', 'let v = from[i] * 0.5; if (to[i] > 99) v += 1; to[i] = v;'],
    [
      'a loop that some byte would never leave',
      'let v = from[i], n = 0; if (v === 0 || i < 2) return; while ((v & 1) === 0) { v >>= 1; n++; } to[i] = n;',
    ],
  ])('has no table for %s', async (_, body) => {
    expect((await check(`const i = globalId.x; ${body}`, [COUNT, 1, 1])).code).not.toMatch(/_table/);
  });

  test('keeps to a guard on its index', async () => {
    await check('const at = 2 * globalId.x; if (at + w < 2 * 9001) to[at] = to[at + 1] = from[at];', [
      COUNT >> 1,
      1,
      1,
    ]);
  });

  test.each(['if (i < 9001)', 'if (i >= h * w - 9) return;'])(
    'stores stretches whose every byte has `%s`',
    async (guard) => {
      const body = `for (let k = 0; k < 16; k++) { const i = globalId.x * 16 + k; ${guard} to[i] = from[i] + k; }`;
      await check(body, [(COUNT >> 4) + 9, 1, 1]);
    },
  );

  test('keeps to a guard on its rows that is far past them', async () => {
    const guard = 'const { x, y, z } = globalId; if (y >= h * 2 ** 21) return;';
    await check(`${guard} to[(z * 10 + y) * w + x] = from[x] - z;`, [WIDTH, 8, HEIGHT / 10]);
  });

  test('stores RGBA bytes beside an output whose start the host cannot follow', async () => {
    const { main } = await loadKernels(
      `import { globalId, kernel, type i32 } from 'typekernel';
      export const main = kernel((a: Uint8Array, b: Uint8Array, start: i32) => {
        for (let c = 0; c < 4; c++) a[4 * globalId.x + c] = b[4 * globalId.x + c + (start & 3)] = c + 1;
      });`,
      { targets: ['wgsl'] },
    );
    const [a, b] = [gpu!.buffer(u8, 8), gpu!.buffer(u8, 9)];
    gpu!.run(main, { threads: 2 }, a, b, 1);
    expect([...(await a.read()), ...(await b.read())].join('')).toBe('12341234' + '012341234');
  });

  test('does once for each thread the long work that comes before its loop', async () => {
    const body = `const y = globalId.x, counts = [0, 0, 0, 0];
      for (let k = 0; k < 12; k++) counts[from[y + k] & 3]++;
      for (let x = 0; x < w; x++) to[y * w + x] = counts[x & 3];`;
    expect((await check(body, [HEIGHT, 1, 1])).isUsual).toBeUndefined();
  });

  test('stores RGB pixels by way of shared memory', async () => {
    const body = 'const at = 3 * globalId.x; to[at] = from[at + 2] * 1.5; to[at + 2] = from[at];';
    expect((await check(body, [Math.floor(COUNT / 3), 1, 1])).code).toMatch(/_stage/);
  });

  test.each([
    [2, 'to[2 * i] = from[2 * i + 1]; to[2 * i + 1] += 7;', /_stage/],
    [4, 'for (let c = 0; c < 3; c++) to[4 * i + c] = 255 - to[4 * i + c];', /_stage/],
    [8, 'for (let c = 0; c < 8; c++) to[8 * i + c] = from[8 * i + 7 - c];', /_stage/],
    [4, 'for (let c = 0; c < 4; c++) to[to.length - 4 * i - 4 + c] = from[4 * i + c];', /atomicXor/],
  ])('stores %i bytes a thread that start inside a word: %s', async (bytes, body, method) => {
    expect((await check(`const i = globalId.x; ${body}`, [Math.floor(COUNT / bytes), 1, 1])).code).toMatch(method);
  });

  test.each([
    ['4 * (y * 150 + x)', 'if (x >= 150 || y >= 37) return;'],
    ['y * 603 + 4 * x', 'if (x >= 150 || y < 3) return;'],
    ['(40 - y) * 601 + 4 * x', ''],
  ])('stores RGBA bytes at %s, in rows that start inside a word', async (at, guard) => {
    const body = `const { x, y } = globalId; ${guard} const at = ${at}; to[at] = to[at + 2] + y; to[at + 3] = from[at];`;
    expect((await check(body, [150, 41, 1])).code).toMatch(/_stage/);
  });

  test('stores two outputs that start at different places in their words', async () => {
    const { main } = await loadKernels(
      `import { globalId, kernel } from 'typekernel';
      export const main = kernel((from: Uint8Array, low: Uint8Array, high: Uint8Array) => {
        low[globalId.x] = from[globalId.x] & 15;
        high[globalId.x] = from[globalId.x] >> 4;
      });`,
      { targets: ['wgsl'] },
    );
    const bytes = BYTES.subarray(0, COUNT);
    for (const start of [COUNT + 1, COUNT + 3, COUNT + 4]) {
      const [arena, right] = [
        gpu!.buffer(u8, new Uint8Array(2 * COUNT + 8).fill(85)),
        new Uint8Array(2 * COUNT + 8).fill(85),
      ];
      gpu!.run(
        main,
        { threads: COUNT },
        gpu!.buffer(u8, bytes),
        arena.subarray(1, COUNT + 1),
        arena.subarray(start, start + COUNT),
      );
      bytes.forEach((byte, k) => ([right[1 + k], right[start + k]] = [byte & 15, byte >> 4]));
      expect((await arena.read()).findIndex((byte, k) => byte !== right[k])).toBe(-1);
    }
  });
});
