import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, test, vi } from 'vitest';
import { sourceAliases } from '../../scripts/source-aliases.js';
import { useSwiftShader } from '../support/backends.js';

test("the API's example runs", async () => {
  useSwiftShader();
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await import('./example/example.js');
  expect(log.mock.calls).toEqual([[new Float32Array([5, 7, 9]), expect.closeTo(1 - 9.8 / 3600, 6), 2]]);
  log.mockRestore();
});

test('tsc accepts the right calls, and catches the wrong ones', () => {
  const files = ['example/example.ts', 'example/types.ts'].map((name) => fileURLToPath(new URL(name, import.meta.url)));
  const program = ts.createProgram(files, {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.NodeNext,
    types: ['node', '@webgpu/types'],
    paths: Object.fromEntries(Object.entries(sourceAliases).map(([name, path]) => [name, [path]])),
  });
  const messages = files
    .flatMap((file) => program.getSemanticDiagnostics(program.getSourceFile(file)))
    .map(
      ({ file, start, messageText }) =>
        `${file!.getLineAndCharacterOfPosition(start!).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
  expect(messages).toEqual([]);
});
