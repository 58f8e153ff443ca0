import { expect, test } from 'vitest';
import { compile } from '../../compiler/index.js';
import typekernel from '../../compiler/tools/bundlers/esbuild.js';

test.each<[any, RegExp]>([
  ['src', /^options must be an object.*not "src"/],
  [null, /not null/],
  [['wgsl'], /^options must be an object/],
  [{ target: ['wgsl'] }, /some of targets.*not "target"/],
  [{ targets: 'wgsl' }, /^targets must be an array of strings, not "wgsl"/],
  [{ inputs: [1] }, /^inputs must be/],
  [{ files: { 'a.kernel.ts': 1 } }, /^files must be/],
  [{ root: 1 }, /^root must be/],
])('compile() and the plugins refuse %j', async (options, said) => {
  await expect(compile(options)).rejects.toMatchObject({ code: 'argument', message: expect.stringMatching(said) });
  expect(() => typekernel(options).setup({} as never)).toThrow(said);
});
