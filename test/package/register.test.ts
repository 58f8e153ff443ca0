import { expect, test } from 'vitest';
import { Project } from '../support/project.js';
import { APP, BROKEN_FACTOR, MAIN, PRINTS } from './app.js';

const REGISTER = ['--import', 'typekernel/register'];

test('runs an app with enums, aliases and imports without extensions, in a CommonJS package', async () => {
  const project = new Project({
    ...APP,
    'package.json': '{ "type": "commonjs" }',
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    'app.ts': `${MAIN.replace('./scale.kernel.js', '@/scale.kernel')}
      enum Colour { Red = 7 }
      console.log(Colour.Red, new Error().stack!.split('\\n')[1]);`,
  });
  expect(await project.node(...REGISTER, 'app.ts')).toMatch(new RegExp(`^${PRINTS}\\n7 .*app\\.ts:10:`));
});

test('shows a mistake in a kernel, and fails', async () => {
  const project = new Project({ ...APP, 'src/factor.ts': BROKEN_FACTOR });
  const { status, stderr } = await project.run(process.execPath, [...REGISTER, 'src/main.ts']);
  expect(status).toBe(1);
  expect(stderr).toMatch(/src\/factor\.ts:2:\d+: error TK1\d+[^]*> 2 \|[^]*fix: /);
});

test('shows a syntax error in an ordinary file, and runs nothing', async () => {
  const project = new Project({ 'app.ts': `console.log('ran');\nconsole.log(1 +);` });
  const { status, stdout, stderr } = await project.run(process.execPath, [...REGISTER, 'app.ts']);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/app\.ts:2:16: Expression expected/);
});
