// A checked device reaches the host's constants, however the kernels were built.
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import forEsbuild from '../../compiler/tools/bundlers/esbuild.js';
import { Project } from '../support/project.js';

const FILES = {
  'src/lib/settings.ts': 'export const settings = { gain: 2 };',
  'src/lib/helper.ts': `import { settings } from './settings.js';\nexport const gain = (): number => settings.gain;`,
  'src/scale.kernel.ts': `import { kernel, type f32 } from 'typekernel';
import { gain } from './lib/helper.js';
export const scale = kernel((values: f32[]) => { values[0] *= gain(); });`,
  'src/main.ts': `import { createDevice, f32 } from 'typekernel';
import { settings } from './lib/settings.js';
import { scale } from './scale.kernel.js';
const device = await createDevice({ check: true, log: ({ source, text }) => console.log(source.file, text) });
const values = device.buffer(f32, [1]);
settings.gain = 5;
device.run(scale, { threads: 1 }, values);
console.log((await values.read()).join());`,
};
const PRINTS = /^src\/lib\/settings\.ts settings\.gain is 5 on the host, but the kernel was built with 2\..*\n2$/;

test('with the Node loader', async () => {
  expect(await new Project(FILES).node('--import', 'typekernel/register', 'src/main.ts')).toMatch(PRINTS);
});

test('with typekernel build', async () => {
  const project = new Project(FILES);
  expect(await project.typekernel('build', 'src', '-o', 'out', '-t', 'cpu')).toMatchObject({ status: 0 });
  project.write({ 'out/main.js': FILES['src/main.ts'] });
  expect(await project.node('out/main.js')).toMatch(PRINTS);
});

test('with a bundler, which has none of it without checkable', async () => {
  const project = new Project(FILES);
  const bundle = (checkable: boolean) =>
    build({
      absWorkingDir: project.root,
      entryPoints: ['src/main.ts'],
      bundle: true,
      format: 'esm',
      outdir: 'out',
      plugins: [forEsbuild({ targets: ['cpu'], checkable })],
    });
  await bundle(true);
  expect(await project.node('out/main.js')).toMatch(PRINTS);
  await bundle(false);
  expect(project.read('out/main.js')).not.toContain('captured');
});
