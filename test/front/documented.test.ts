import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Problem } from '../../compiler/diagnostics/diagnostic.js';

const root = join(import.meta.dirname, '../..');
const filesIn = (folder: string, suffix: string) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(suffix))
    .map((name) => join(root, folder, name));

const catalogues = await Promise.all(filesIn('compiler', 'problems.ts').map((path) => import(path)));
const codes = catalogues.flatMap(({ PROBLEMS }) => Object.values<Problem>(PROBLEMS).map(({ code }) => code)).sort();

test('docs/diagnostics.md has one entry for each code', () => {
  const page = readFileSync(join(root, 'docs/diagnostics.md'), 'utf8');
  expect([...page.matchAll(/^\| `(TK\d+)`/gm)].map(([, code]) => code)).toEqual(codes);
  expect(new Set(codes).size).toBe(codes.length);
});

test('a test names each code', () => {
  const tests = filesIn('test', '.ts').map((path) => readFileSync(path, 'utf8'));
  expect(codes.filter((code) => !tests.some((text) => text.includes(code)))).toEqual([]);
});
