import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

/** An exported function that takes a kernel first and gives one, or that makes a pass, or that is declared as one. */
const PASS =
  /^export (?:function|const) (\w+)(?:: Pass =|(?: = )?\((?:\s*\w+: Kernel\b[^;]*?\): Kernel|[^;]*?\): Pass) (?:\{|=>))/gm;
/** Passes are made with these. */
const HELPERS = [
  'represent',
  'retypeMemory',
  'runPasses',
  'trackCarries',
  'unrollWithin',
  'validated',
  'withAxesSwapped',
  'withLibraryTables',
  'withRoomyShared',
];

const namesIn = (files: string, pattern: RegExp) =>
  globSync(files).flatMap((path) => [...readFileSync(path, 'utf8').matchAll(pattern)].map(([, name]) => name));

test('every pass has a test in this folder whose title starts with its name', () => {
  const passes = namesIn('compiler/{passes,targets}/**/*.ts', PASS);
  expect(passes).toEqual(expect.arrayContaining(['flattenJumps', 'guardBounds', 'unrollLoops', ...HELPERS]));
  const shown = namesIn('test/passes/*.test.ts', /\btest\(['"`](\w+)/g);
  expect(passes.filter((name) => !shown.includes(name) && !HELPERS.includes(name))).toEqual([]);
});
