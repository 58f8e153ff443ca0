import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { createDevice, f32 } from 'typekernel';
import { describe, expect, test } from 'vitest';
import { pipelineOptions } from '../../compiler/compiler.js';
import type { Diagnostic } from '../../compiler/diagnostics/diagnostic.js';
import { emitKernel } from '../../compiler/pipeline.js';
import { compileSource, diagnosticsOf, loadKernels, lowerKernels } from '../support/compile.js';

const IMPORTS = `import { globalId, kernel, localIndex, struct, subgroupExclusiveAdd, workgroupBarrier, type Atomic, type f32, type u32 } from 'typekernel';\n`;
const device = await createDevice({ backend: 'cpu' });

async function resultOf(kernel: any, input: number) {
  const values = device.buffer(f32, [input]);
  device.run(kernel, { threads: 1 }, values);
  return (await values.read())[0];
}

describe('the generated module', () => {
  test('keeps other exports, and data around kernels', async () => {
    const module = await loadKernels(`${IMPORTS}
      const times = (n: number) => kernel((values: f32[]) => { values[0] *= n; });
      export const table = { sizes: [-0, Infinity, NaN], text: '*/ "\\n', kernels: [times(2), times(3)], 'a-b': true };
      export default times(5);
      export enum Plain { Seven = 7 }`);
    expect(module.table).toMatchObject({ sizes: [-0, Infinity, NaN], text: '*/ "\n', 'a-b': true });
    expect(await Promise.all([...module.table.kernels, module.default].map((k) => resultOf(k, 1)))).toEqual([2, 3, 5]);
    expect(module.Plain.Seven).toBe(7);
  });

  test('works in a file that hides the globals and the name that it uses', async () => {
    const { root } = await loadKernels({
      'main.kernel.ts': `${IMPORTS} import { squareRoot } from './helper.js';
        export const Math = struct<{ a: f32 }>(), Float32Array = 1, compiled$ = 2, compiled$0 = 3;
        export const root = kernel((values: f32[]) => { values[0] = squareRoot(values[0]); });`,
      'helper.ts': 'export const squareRoot = (x: number) => Math.sqrt(x);',
    });
    expect(await resultOf(root, 49)).toBe(7);
  });

  test("maps CPU code to the helper's line, and other code to itself", async () => {
    const { module } = await compileSource(
      {
        'main.kernel.ts': `${IMPORTS}import { shift } from './lib/helper.js';
export const move = kernel((values: f32[]) => {
  values[0] = shift(values[0]);
});
export const after = 'marker';`,
        'lib/helper.ts': 'export function shift(x: number) {\n  let y = x * x;\n  y += 4321;\n  return y * y;\n}',
      },
      { targets: ['cpu'] },
    );
    const origin = (text: string) => {
      const before = module.code.slice(0, module.code.indexOf(text)).split('\n');
      return originalPositionFor(new TraceMap(module.map as any), {
        line: before.length,
        column: before.at(-1)!.length,
      });
    };
    expect(origin('4321')).toMatchObject({ source: 'lib/helper.ts', line: 3 });
    expect(origin('after')).toMatchObject({ source: 'main.kernel.ts', line: 6, column: 13 });
  });

  test("a kernel's name cannot choose where its files go, or take another's", async () => {
    const { files } = await compileSource(
      `${IMPORTS} const make = (n: number) => kernel((values: f32[]) => { values[0] = n; });
       export const add = make(1), Add = make(2), größe = make(3), all = { '../../x': make(4) };`,
      { targets: [] },
    );
    expect(Object.keys(files)).toEqual([
      'add.json',
      'Add_2.json',
      'größe.json',
      expect.stringMatching(/^all_+x\.json$/),
    ]);
  });
});

describe('the pipeline', () => {
  const tickets = (
    options: string,
  ) => `${IMPORTS}export const tickets = kernel({ workgroupSize: 64, ${options} }, (mine: u32[]) => {
    mine[globalId.x] = subgroupExclusiveAdd(mine[globalId.x]);
  });`;

  test('a refusal is kept with the kernel, and is an error only where the kernel or the build requires the target', async () => {
    const loaded = await loadKernels(tickets(''), { targets: ['webgl2', 'cpu'] });
    expect(loaded.tickets.refusals).toEqual({ webgl2: expect.objectContaining({ file: 'main.kernel.ts', line: 3 }) });
    expect(Object.keys(loaded.tickets.programs)).toEqual(['cpu']);

    const error = { line: 3, message: expect.stringContaining('must build for webgl2') };
    expect(await diagnosticsOf(tickets(''), { require: ['webgl2'] })).toMatchObject([error]);
    expect(await diagnosticsOf(tickets(`targets: ['webgl2']`), { targets: ['webgl2'] })).toMatchObject([error]);
  });

  test('a barrier that only some threads reach builds only in a kernel that is meant for the CPU alone', async () => {
    const source = (more: string) => `${IMPORTS}export const split = kernel({ workgroupSize: 4, ${more} }, () => {
      if (localIndex === 0) workgroupBarrier();
    });`;
    expect(await diagnosticsOf(source(''))).toMatchObject([{ code: expect.stringMatching(/^TK2/), line: 3 }]);
    const { split } = await loadKernels(source(`targets: ['cpu']`), { targets: ['wgsl', 'cpu'] });
    expect([Object.keys(split.programs), Object.keys(split.refusals)]).toEqual([['cpu'], ['wgsl']]);
  });

  test("a target's crash is TK4003 at the kernel, never a refusal", async () => {
    const kernel = (await lowerKernels(tickets(''))).tickets;
    const crashing = { name: 'wgsl' as const, emit: () => JSON.parse('{') };
    const errors: Diagnostic[] = [];
    expect(
      emitKernel(kernel, { ...(await pipelineOptions({ targets: [] })), targets: [crashing] }, errors),
    ).toBeUndefined();
    expect(errors).toMatchObject([{ code: 'TK4003', message: expect.stringContaining('SyntaxError') }]);
  });
});
