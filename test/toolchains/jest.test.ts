import { expect, test } from 'vitest';
import { APP, BROKEN_FACTOR, factor } from '../package/app.js';
import { findBackend } from '../support/backends.js';
import type { Project } from '../support/project.js';
import { installed, tool } from './installed.js';

const hasVulkan = Boolean(await findBackend('webgpu'));

const TEST = `import { createDevice, f32 } from 'typekernel';
import { sort } from 'typekernel/primitives';
import { scale } from './scale.kernel.js';

test.each(process.env.BACKENDS.split(','))('%s', async (backend) => {
  const device = await createDevice({ backend, check: backend === 'cpu' });
  const values = device.buffer(f32, new Float32Array([3, 1, 2]));
  device.run(scale, { threads: 3 }, values);
  if (backend === 'cpu') sort(device, values);
  process.stdout.write(backend + ' ' + (await values.read()).join() + '\\n');
  device.dispose();
});`;

const BACKENDS = hasVulkan ? 'cpu,webgpu' : 'cpu';
const PRINTS = `cpu 3,5,7\n${hasVulkan ? 'webgpu 7,3,5\n' : ''}`;

const jest = (project: Project, flags: string[] = [], env = { BACKENDS }) =>
  project.run(process.execPath, [...flags, tool('jest/bin/jest.js'), '--cacheDirectory=cache'], env);

const tsconfig = (module: string) =>
  JSON.stringify({ compilerOptions: { module, isolatedModules: true, rootDir: '.' } });

test('Jest runs kernels as CommonJS, and its cache follows an edit to a helper', async () => {
  const project = installed({
    ...APP,
    'package.json': '{}',
    'tsconfig.json': tsconfig('commonjs'),
    'jest.config.mjs': `import typekernel from 'typekernel/jest';\nexport default typekernel({ preset: 'ts-jest' });`,
    'src/scale.test.ts': TEST,
  });
  const first = await jest(project);
  expect(first, first.stderr).toMatchObject({ status: 0, stdout: PRINTS });
  project.write({ 'src/factor.ts': factor('x * 10') });
  expect(await jest(project, [], { BACKENDS: 'cpu' })).toMatchObject({ status: 0, stdout: 'cpu 11,21,31\n' });
  project.write({ 'src/factor.ts': BROKEN_FACTOR });
  expect(await jest(project)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/factor\.ts:2:\d+: error TK1/),
  });
});

test('Jest runs kernels as ES modules', async () => {
  const project = installed({
    ...APP,
    'tsconfig.json': tsconfig('esnext'),
    'jest.config.cjs': `module.exports = require('typekernel/jest').default({ preset: 'ts-jest/presets/default-esm' });`,
    'src/scale.test.ts': TEST,
  });
  const result = await jest(project, ['--experimental-vm-modules']);
  expect(result, result.stderr).toMatchObject({ status: 0, stdout: PRINTS });
});
