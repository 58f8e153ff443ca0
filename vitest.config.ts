import { availableParallelism } from 'node:os';
import { defaultExclude, defineConfig, type UserWorkspaceConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { cachingVitePlugin } from './scripts/kernel-cache.js';
import { sourceAliases } from './scripts/source-aliases.js';
import { importTranspiled } from './scripts/transpiled-sources.js';

/** These install the package, or run it in other people's tools. They are slow, so `npm run test:toolchains` has them. */
const TOOLCHAINS = [
  'test/native/conformance.test.ts',
  'test/testing/runners.test.ts',
  'test/{browsers,package,toolchains}/*.test.ts',
  'test/gallery/pages.test.ts',
];

/** Loading the compiler and warming it up takes longer than most of these files do, so they share their processes. */
const COMPILER = ['test/{front,passes,packages,tools}/*.test.ts'];

/** These take minutes, so one that began late would end alone. */
const LONGEST = /\/(webgl2\/browser|browsers\/browsers|gallery\/pages|package\/install)\.test\.ts$/;

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (LONGEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

const project = (test: UserWorkspaceConfig['test']): UserWorkspaceConfig => ({
  plugins: [importTranspiled(), cachingVitePlugin()],
  resolve: { alias: sourceAliases },
  test: {
    testTimeout: 300_000,
    hookTimeout: 600_000,
    // The compiler makes much short-lived garbage.
    execArgv: ['--max-semi-space-size=64'],
    server: { deps: { external: [/\/out\/transpiled\//] } },
    ...test,
  },
});

export default defineConfig(({ mode }) => {
  // The toolchains build kernels that the other tests have validated.
  if (mode !== 'toolchains') process.env.TYPEKERNEL_VALIDATE ??= 'lists';
  const exclude = [...defaultExclude, ...TOOLCHAINS];
  // They run in the order of their names, so that short files come last.
  const tests = [
    { name: 'backends', include: ['{test,samples}/**/*.test.ts'], exclude: [...exclude, ...COMPILER] },
    { name: 'compiler', include: COMPILER, exclude, isolate: false },
  ];
  return {
    test: {
      projects: (mode === 'toolchains' ? [{ name: 'toolchains', include: TOOLCHAINS }] : tests).map(project),
      globalSetup: 'test/support/global-setup.ts',
      sequence: { sequencer: LongestFirst },
      // A test spends a quarter of its time waiting for a browser or for Vite, so two cores need three of them.
      maxWorkers: Math.max(3, availableParallelism() - 1),
    },
  };
});
