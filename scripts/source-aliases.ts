import { fileURLToPath } from 'node:url';

const ENTRY_POINTS = {
  'typekernel/compiled': 'runtime/compiled.ts',
  'typekernel/primitives': 'runtime/primitives/index.ts',
  'typekernel/testing': 'runtime/testing/index.ts',
  typekernel: 'runtime/index.ts',
};

/** For Vite's `resolve.alias` or esbuild's `alias`: the runtime's entry points in source, so that nothing needs a build. */
export const sourceAliases: Record<string, string> = Object.fromEntries(
  Object.entries(ENTRY_POINTS).map(([name, path]) => [name, fileURLToPath(new URL(`../${path}`, import.meta.url))]),
);

/** The same, and the compiler as a browser gets it. */
export const browserAliases: Record<string, string> = {
  'typekernel/compiler': fileURLToPath(new URL('../compiler/browser.ts', import.meta.url)),
  ...sourceAliases,
};
