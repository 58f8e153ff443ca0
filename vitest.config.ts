import { availableParallelism } from 'node:os';
import { tsImport } from 'tsx/esm/api';
import { defaultExclude, defineConfig } from 'vitest/config';
import { sourceAliases } from './scripts/source-aliases.js';

process.env.TYPEKERNEL_VALIDATE = '1';

// Vite would bundle a static import, and with it the whole compiler, before any test could start.
const { default: typekernel } = await tsImport('./compiler/tools/bundlers/vite.ts', import.meta.url);
const { chosenTargets } = await tsImport('./scripts/targets.ts', import.meta.url);

/** These install the package, or run it in other people's tools. They are slow, so `npm run test:toolchains` has them. */
const TOOLCHAINS = [
  'test/package/{install,bundlers,vite-dev,commands,cli,warnings,image-use}.test.ts',
  'test/browsers/*.test.ts',
  'test/gallery/pages.test.ts',
];

export default defineConfig(({ mode }) => ({
  plugins: [typekernel({ targets: chosenTargets })],
  resolve: { alias: sourceAliases },
  test: {
    include: mode === 'toolchains' ? TOOLCHAINS : ['test/**/*.test.ts', 'samples/**/*.test.ts'],
    exclude: [...defaultExclude, ...(mode === 'toolchains' ? [] : TOOLCHAINS)],
    globalSetup: 'test/package/build-once.ts',
    // vitest's default leaves one core idle, which on two is half of them.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
}));
