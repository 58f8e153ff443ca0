import { expect, test } from 'vitest';
import { compile, formatReport } from '../../compiler/index.js';
import { packageDirectory } from '../../compiler/tools/disk.js';
import { EXAMPLES } from '../../samples/gallery/playground/examples.js';
import { warningsOf } from '../support/compile.js';

const refused = (options = '{}') => `import { globalId, kernel, type Image2D } from 'typekernel';
export const brighten = kernel(${options}, (image: Image2D<'rgba8unorm'>) => {
  for (;;) image.store(globalId.xy, image.load(globalId.xy).mul(2));
});`;

test('compile() builds a kernel that WebGPU refuses, with a warning', async () => {
  const files = { 'main.kernel.ts': refused() };
  const { errors, warnings, kernels } = await compile({ files });
  expect([errors, kernels.length]).toEqual([[], 1]);
  expect(warnings.map(formatReport)).toEqual([
    expect.stringMatching(/^main\.kernel\.ts:3:3: warning TK3003: .*WebGPU[^]*> 3 \|[^]*fix: .*targets/),
  ]);
  const strict = await compile({ files, warningsAsErrors: true });
  expect(strict).toMatchObject({ errors: [{ code: 'TK3003', line: 3 }], warnings: [], kernels: [] });
});

test('there is none if the kernel or the build is meant for other targets', async () => {
  expect(await warningsOf(refused(), { targets: ['wgsl', 'cpu'] })).toHaveLength(1);
  expect(await warningsOf(refused(`{ targets: ['cpu'] }`), { targets: ['wgsl', 'cpu'] })).toEqual([]);
  expect(await warningsOf(refused(), { targets: ['glsl310es', 'cpu'] })).toEqual([]);
});

// test/package/docs.test.ts asks the same of the manual's examples.
test("the samples, the playground's examples and the package's own kernels get no warning", async () => {
  const files = Object.fromEntries(
    Object.values(EXAMPLES).map(({ source }, index) => [`samples/example${index}.kernel.ts`, source]),
  );
  const inputs = ['samples', 'runtime', 'compiler'];
  const { errors, warnings, kernels } = await compile({
    root: packageDirectory,
    inputs,
    files,
    targets: ['wgsl'],
    optimize: false,
  });
  expect([...errors, ...warnings].map(formatReport)).toEqual([]);
  expect(kernels.map(({ name }) => name)).toEqual(expect.arrayContaining(['mandelbrot', 'add', 'square']));
});
