// Helpers in each kind of source file. The bundlers compile such files themselves, and leave only the kernel to us.
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import typekernel from '../../compiler/tools/bundlers/esbuild.js';
import { Project } from '../support/project.js';
import { MAIN } from './app.js';

const project = new Project({
  'tsconfig.json': '{ "compilerOptions": { "jsx": "react", "jsxFactory": "h" } }',
  'a.tsx': `const h = (tag: string) => tag.length;
    export const view = () => <main />;
    export const a = (x: number): number => x + 1;`,
  'b.jsx': `const h = (tag) => tag.length; export const bold = <b />; export const b = (x) => x * 2;`,
  'c.mts': 'export const c = (x: number): number => x + 3;',
  'd.cts': 'export const d = (x: number): number => x * 10;',
  'scale.kernel.ts': `import { globalId, kernel, type f32 } from 'typekernel';
    import { a, view } from './a.js';
    import { b } from './b.jsx';
    import { c } from './c.mjs';
    import { d } from './d.cjs';
    const all = (x: number) => d(c(b(a(x))));
    export const scale = kernel((values: f32[]) => { values[globalId.x] = all(values[globalId.x]); });
    export const onTheHost = (x: number): number => all(x) + view();`,
  'main.ts': MAIN,
  'built.js': MAIN.replace('./scale', './out/scale'),
});
const PRINTS = 'scale 70,90,110 154';

test('typekernel build', async () => {
  expect(await project.typekernel('build', '-t', 'cpu')).toMatchObject({ status: 0, stderr: '' });
  expect(await project.node('built.js')).toBe(PRINTS);
});

test('the Node loader', async () => {
  expect(await project.node('--import', 'typekernel/register', 'main.ts')).toBe(PRINTS);
});

test('a bundler', async () => {
  const plugins = [typekernel({ targets: ['cpu'] })];
  const settings = { bundle: true, packages: 'external', format: 'esm', outfile: 'bundle.js' } as const;
  await build({ ...settings, absWorkingDir: project.root, entryPoints: ['main.ts'], plugins });
  expect(await project.node('bundle.js')).toBe(PRINTS);
});
