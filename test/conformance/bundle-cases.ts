// For hosts that cannot run vitest.
import { build } from 'esbuild';
import { basename } from 'pathe';
import { globSync } from 'tinyglobby';
import type { TargetName } from '../../compiler/targets/target.js';
import typekernel from '../../compiler/tools/bundlers/esbuild.js';
import { sourceAliases } from '../../scripts/source-aliases.js';

/** One module that runs `code`, which has the compiled `cases` in scope. `TOPIC` narrows them. */
export async function bundleCases(
  code: string,
  targets: TargetName[] = ['wgsl'],
): Promise<{ text: string; inputs: string[] }> {
  const topics = globSync(
    (process.env.TOPIC ?? '*').split(',').map((topic) => `test/conformance/${topic}.cases.ts`),
  ).sort();
  const entry = [
    ...topics.map((path, k) => `import topic${k} from './${path}';`),
    `import { nameCases } from './test/conformance/case.ts';`,
    `const cases = [${topics.map((path, k) => `...nameCases('${basename(path, '.cases.ts')}', topic${k})`)}];`,
    code,
  ];
  const { outputFiles, metafile } = await build({
    stdin: { contents: entry.join('\n'), resolveDir: process.cwd() },
    bundle: true,
    platform: 'node',
    format: 'esm',
    external: ['webgpu', 'koffi'],
    alias: sourceAliases,
    plugins: [typekernel({ targets })],
    logLevel: 'error',
    metafile: true,
    write: false,
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}
