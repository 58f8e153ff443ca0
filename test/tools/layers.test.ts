import { ESLint } from 'eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint();

test.each([
  ['compiler/front/a/b/c.ts', "import '../../../ir/nodes.js';", undefined],
  ['compiler/analysis/a.ts', "import '../passes/lower/jumps.js';", /layer above/],
  ['compiler/ir/a/b/c.ts', "export * from '../../../targets/index.js';", /layer above/],
  ['compiler/passes/lower/a.ts', "await import('../../front/index.js');", /layer above/],
  ['compiler/passes/a.ts', "export type T = import('../compiler.js').Compiler;", /layer above/],
  ['compiler/unheard-of/a.ts', "import '../ir/nodes.js';", /its place/],
  ['compiler/output/a.ts', "import 'ts-morph';", /Only compiler\/front/],
  ['runtime/core/a/b.ts', "import '../../../compiler/index.js';", /never imports the compiler/],
  ['samples/a/b.ts', "import '../../runtime/core/device.js';", /public API/],
  ['samples/a/b.ts', "import 'typekernel/compiler';", undefined],
])('in %s, eslint says of `%s`: %s', async (filePath, code, complaint) => {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages.map(({ message }) => message)).toEqual(complaint ? [expect.stringMatching(complaint)] : []);
});
