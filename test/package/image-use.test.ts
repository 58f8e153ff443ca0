import { build as esbuild } from 'esbuild';
import { rollup } from 'rollup';
import { build as vite, type Rollup } from 'vite';
import { expect, test } from 'vitest';
import forEsbuild from '../../compiler/tools/bundlers/esbuild.js';
import forRollup from '../../compiler/tools/bundlers/rollup.js';
import forVite from '../../compiler/tools/bundlers/vite.js';
import { Project } from '../support/project.js';

const OPEN = `import { createDevice } from 'typekernel'; const gpu = await createDevice();`;
const project = new Project(
  {
    'plain.js': `${OPEN} console.log(gpu.backend, window.innerWidth);`,
    'later.js': `${OPEN} (await import('./paint.js')).paint(gpu);`,
    'paint.js': `export const paint = (device) => device.image('r8unorm', [1, 1]);`,
    'global.js': `${OPEN} window.gpu = gpu;`,
    'library.js': `${OPEN} export { gpu };`,
  },
  ['typekernel'],
);
const options = { targets: ['cpu'], checkable: false } as const;
const textOf = (chunks: readonly object[]) => chunks.map((chunk) => ('code' in chunk ? chunk.code : '')).join();

const BUNDLERS: Record<string, (entry: string) => Promise<string>> = {
  async esbuild(entry) {
    const settings = { entryPoints: [entry], bundle: true, format: 'esm' as const, plugins: [forEsbuild(options)] };
    return (await esbuild({ ...settings, write: false })).outputFiles[0].text;
  },
  async rollup(input) {
    const resolveId = (id: string) =>
      id === 'typekernel' ? project.path('node_modules/typekernel/dist/runtime/index.js') : null;
    const bundle = await rollup({ input, plugins: [{ name: 'resolve', resolveId }, forRollup(options)], onwarn() {} });
    return textOf((await bundle.generate({})).output);
  },
  async vite(input) {
    const build = { write: false, minify: false, rollupOptions: { input } };
    const built = await vite({
      root: project.root,
      configFile: false,
      logLevel: 'silent',
      plugins: [forVite(options)],
      build,
    });
    return textOf((built as Rollup.RollupOutput).output);
  },
};

test.each(Object.keys(BUNDLERS))('%s leaves images out only of a program that cannot reach them', async (name) => {
  const kept: string[] = [];
  for (const entry of ['plain', 'later', 'global', 'library'])
    if ((await BUNDLERS[name](project.path(`${entry}.js`))).includes('a picture that has loaded')) kept.push(entry);
  expect(kept).toEqual(['later', 'global', 'library']);
});
