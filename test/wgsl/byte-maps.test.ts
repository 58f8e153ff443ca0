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

const [WIDTH, HEIGHT] = [1027, 21];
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
    ['rows and columns', `const { x, y } = globalId; if (x >= w || y >= h) return; ${rows}`, [1030, 24, 1]],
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
  ])('keeps the order of its iterations in %s', async (body) => {
    expect((await check(body, [HEIGHT, 1, 1])).isUsual).toBeUndefined();
  });

  test.each([
    'to[i] = SQUARES[from[i]];',
    'let v = (to[i] - 128) * 2.5; if (v < 0) v = -v / 2; to[i] = v;',
    'const old = to[i]; to[i] = 9; if (i % 4 !== 3) to[i] = Math.floor((old * w) / 1500);',
  ])('looks its answers up for %s', async (body) => {
    expect((await check(`const i = globalId.x; ${body}`, [COUNT, 1, 1])).code).toMatch(/_table/);
  });

  test('has no table for what follows from two bytes', async () => {
    const body = 'const i = globalId.x; let v = from[i] * 0.5; if (to[i] > 99) v += 1; to[i] = v;';
    expect((await check(body, [COUNT, 1, 1])).code).not.toMatch(/_table/);
  });

  test('stores RGB pixels by way of shared memory', async () => {
    const body = 'const at = 3 * globalId.x; to[at] = from[at + 2] * 1.5; to[at + 2] = from[at];';
    expect((await check(body, [COUNT / 3, 1, 1])).code).toMatch(/_stage/);
  });
});
