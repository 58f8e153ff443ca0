// `GRIDS=500` in the environment tries more kernels.
import { afterAll, expect, test } from 'vitest';
import type { CompiledKernel, WgslProgram } from '../../runtime/core/format.js';
import { i32 } from '../../runtime/index.js';
import { runCase } from '../conformance/case.js';
import { findBackend } from '../support/backends.js';
import { loadKernels } from '../support/compile.js';
import { gridKernel } from './random-grids.js';

const gpu = (await (await findBackend('webgpu'))?.())!;
afterAll(() => gpu?.dispose());

const COUNT = Number(process.env.GRIDS ?? 24);
/** The threads along x and y, `w`, `h`, `n`, and the inputs' length. */
const RUNS = [
  [13, 18, 13, 18, 2, 900],
  [40, 21, 37, 19, 11, 4000],
  [9, 7, 9, 7, 3, 63],
  [9, 6, 8, 5, -1, 30],
];

test.skipIf(!gpu)(
  'every variant of random grid kernels gives what plain JavaScript gives',
  { timeout: 10_000 * COUNT },
  async () => {
    const tried = { large: 0, longRunning: 0, usual: 0, unusual: 0 };
    for (let seed = 0; seed < COUNT; seed++) {
      const { source, script, isFlat } = gridKernel(seed);
      const text = `import { globalId, i32, kernel, type Atomic, type u32 } from 'typekernel'; export const grid = kernel(${source});`;
      const { grid } = await loadKernels(text, { targets: ['wgsl'] });
      const { variants, isUsual } = (grid as CompiledKernel).programs.wgsl!;
      const noting = (...run: Parameters<Required<WgslProgram>['isUsual']>) =>
        isUsual?.(...run) ? ++tried.usual > 0 : ++tried.unusual < 0;
      const thread = new Function('x', 'y', 'a', 'b', 'out', 'total', 'w', 'h', 'n', script);
      if (variants[0].hardwareOnly) tried.large++;
      // The larger of the two workgroups that a kernel with a long loop has.
      if (variants.some(({ minThreads, hardwareOnly }) => minThreads && !hardwareOnly)) tried.longRunning++;

      for (const [columns, rows, w, h, n, length] of RUNS) {
        const [a, b] = [37, 59].map((step) => Array.from({ length }, (_, k) => ((k * step) % 101) + 1));
        const [out, total] = [Array(64 * rows).fill(0), Array(8).fill(0)];
        const threads = isFlat ? 64 * (rows - 1) + columns : ([columns, rows] as const);
        for (let y = 0; y < rows; y++) {
          for (let x = 0; x < (isFlat && y < rows - 1 ? 64 : columns); x++) thread(x, y, a, b, out, total, w, h, n);
        }
        const inputs = [a, b].map((data) => ({ buffer: i32, data }));
        const args = [
          ...inputs,
          { buffer: i32, length: out.length },
          { buffer: i32, length: 8 },
          ...[w, h, n].map((value) => ({ value })),
        ];
        for (const variant of variants.slice(0, -1)) {
          const kernel = { ...grid, programs: { wgsl: { variants: [variant], isUsual: noting } } };
          await runCase(gpu, { kernel, launch: { threads }, args, expect: { 2: out, 3: total } }).catch((cause) => {
            throw new Error(
              `Seed ${seed}, at ${variant.threadsPerWorkgroup}, with ${[columns, rows, w, h, n]}: ${source}`,
              { cause },
            );
          });
        }
      }
    }
    expect(Math.min(...Object.values(tried))).toBeGreaterThanOrEqual(COUNT / 2);
  },
);
