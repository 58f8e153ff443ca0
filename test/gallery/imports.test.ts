import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

const filesThat = (pattern: RegExp, paths: string[]) =>
  paths.filter((path) => pattern.test(readFileSync(path, 'utf8')));

test('the gallery uses only the public API', () => {
  const paths = globSync('samples/gallery/**/*.ts', { ignore: ['**/node_modules/**'] });
  expect(paths.length).toBeGreaterThan(30);
  // These two are typekernel/compiler and typekernel/vite.
  expect(filesThat(/\.\.\/(runtime\/|compiler\/(?!index\.js|tools\/bundlers\/vite\.js))/, paths)).toEqual([]);
});

test('no simulation asks which backend it is on', () => {
  const paths = globSync('samples/gallery/*/simulation.ts');
  expect(paths).toHaveLength(10);
  expect(filesThat(/\.(backend|raw)\b/, paths)).toEqual([]);
});
