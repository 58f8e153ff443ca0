// Every public name is a promise for good. After a deliberate change, run this file with `-u`.
import { join } from 'pathe';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { packageDirectory } from '../../compiler/tools/disk.js';
import lock from '../../package-lock.json' with { type: 'json' };
import manifest from '../../package.json' with { type: 'json' };

const entries = Object.entries(manifest.exports).flatMap(([subpath, target]) => {
  if (typeof target === 'string') return [];
  const source = target.default.replace('./dist/', '').replace(/js$/, 'ts');
  return [{ specifier: join('typekernel', subpath), path: join(packageDirectory, source) }];
});

const options = { module: ts.ModuleKind.NodeNext, noLib: true, types: [], paths: { typekernel: [entries[0].path] } };
const program = ts.createProgram(
  entries.map(({ path }) => path),
  options,
);
const checker = program.getTypeChecker();

const names = entries.flatMap(({ specifier, path }) => {
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)!)!);
  return symbols
    .map((exported) => {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const line = `${specifier} ${exported.name}${symbol.flags & ts.SymbolFlags.Value ? '' : ' (type)'}`;
      return { line, documented: symbol.getDocumentationComment(checker).length > 0 };
    })
    .sort((a, b) => (a.line < b.line ? -1 : 1));
});

test('the package exports these names and no others', async () => {
  await expect(names.map(({ line }) => `${line}\n`).join('')).toMatchFileSnapshot('exports.txt');
});

test('each has a doc comment', () => {
  expect(names.filter(({ documented }) => !documented).map(({ line }) => line)).toEqual([]);
});

test('the lock file names no registry', () => {
  expect(Object.entries(lock.packages).filter(([, entry]) => 'resolved' in entry)).toEqual([]);
});
