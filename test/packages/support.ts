import { buildSync } from 'esbuild';
import { join, relative } from 'pathe';
import { packageDirectory } from '../../compiler/tools/disk.js';

/** Puts a source's files where they find the repository's own packages. */
export const besidePackages = (files: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(files).map(([name, text]) => [
      relative('/project', join(packageDirectory, 'test/packages', name)),
      text,
    ]),
  );

export const X = [0.3, 0.8, -0.5, 1.7];

/** What a kernel's body writes to `o` when Node runs it. */
export function onHost(top: string, body: string, resolveDir = import.meta.dirname): number[] {
  const stdin = {
    contents: `${top}\nexport default (x, o) => { ${body} };`,
    loader: 'ts',
    resolveDir,
  } as const;
  const [module, o] = [{ exports: {} as any }, []];
  new Function('module', buildSync({ stdin, bundle: true, format: 'cjs', write: false }).outputFiles[0].text)(module);
  module.exports.default(Float32Array.from(X), o);
  return o;
}
