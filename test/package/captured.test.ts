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

test('in packages, JSON and constants that are not exported', async () => {
  const project = new Project({
    'node_modules/lib/package.json': '{ "name": "lib", "type": "module", "main": "index.js", "sideEffects": false }',
    'node_modules/lib/index.js': `import * as common from './common.js'; export { common };
      export const Colours = { enabled: true };
      export const f = (x) => new common.LIST(2).length * (Colours.enabled ? x : 0);`,
    'node_modules/lib/common.js': 'export var LIST = Float32Array; export function setList(type) { LIST = type; }',
    'src/data.json': '{ "gain": 2 }',
    'src/tables.ts': `const A = [1], B = [1];
      export const all = { first: A };
      export function second() { return B; }
      export const sum = () => A[0] + B[0];`,
    'src/scale.kernel.ts': `import { kernel, type f32 } from 'typekernel';
      import { f } from 'lib';
      import data from './data.json' with { type: 'json' };
      import { sum } from './tables.js';
      export const scale = kernel((values: f32[]) => { values[0] = f(values[0]) * data.gain * sum(); });`,
    'src/main.ts': `import { createDevice, f32 } from 'typekernel';
      import { Colours, common } from 'lib';
      import data from './data.json' with { type: 'json' };
      import { scale } from './scale.kernel.js';
      import { all, second } from './tables.js';
      const device = await createDevice({ check: true, log: ({ text }) => console.log(text.split(' on the host')[0]) });
      device.run(scale, { threads: 1 }, device.buffer(f32, [1]));
      console.log('then');
      [Colours.enabled, data.gain, all.first[0], second()[0]] = [false, 3, 4, 5];
      common.setList(Array);
      device.run(scale, { threads: 1 }, device.buffer(f32, [1]));`,
  });
  const printed = await project.node('--no-warnings', '--import', 'typekernel/register', 'src/main.ts');
  expect(printed.split('\n')).toEqual([
    'then',
    'common.LIST.name is Array',
    'Colours.enabled is false',
    'default.gain is 3',
    'all.first[0] is 4',
    'second()[0] is 5',
  ]);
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
