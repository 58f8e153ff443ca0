import { readFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { GLSL_HEADER, type Shader } from '../../runtime/webgl2/programs.js';
import * as readable from '../../runtime/webgl2/shaders.js';
import { minifyGlsl } from '../../scripts/minify-glsl.js';

const minified: Record<string, Shader> = (() => {
  const source = minifyGlsl(readFileSync('runtime/webgl2/shaders.ts', 'utf8'));
  const module = { exports: {} };
  const { code } = transformSync(source, { loader: 'ts', format: 'cjs' });
  new Function('module', 'require', code)(module, () => ({ GLSL_HEADER }));
  return module.exports;
})();

const tokensOf = ({ code, fragment = '' }: Shader) =>
  `${code}\n${fragment}`.replace(/\/\/.*/g, '').match(/\.?\w[\w.]*?(?=\b)|\+\+|--|<<|>>|[=!<>]=|&&|\|\||\S/g)!;

test.each(['STORE_WORD', 'SPLIT_WORD', 'JOIN_WORD', 'DOWNLOAD'] as const)(
  'the build changes only the spaces, comments and private names of %s',
  (name) => {
    const [before, after] = [tokensOf(readable[name]), tokensOf(minified[name])];
    const renames = new Map(after.map((token, k) => [token, before[k]]));
    expect(after.map((token) => renames.get(token))).toEqual(before);
    expect(new Set(after).size).toBe(new Set(before).size);
    const renamed = before.filter((token, k) => token !== after[k]).join('|');
    const publicText = [
      ...readable[name].code.replace(/\/\/.*/g, '').match(/uniform[^;]*;/g)!,
      ...(readable[name].varyings ?? []),
    ].join();
    expect(publicText).not.toMatch(new RegExp(`\\b(${renamed})\\b`));
    expect(minified[name].code).not.toMatch(/ {2}|\/\//);
  },
);
