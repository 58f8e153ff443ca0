import { build } from 'esbuild';
import { join } from 'pathe';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { beforeAll, describe, expect, test } from 'vitest';
import typekernel from '../../compiler/tools/bundlers/esbuild.js';
import { packageDirectory } from '../../compiler/tools/disk.js';
import { useSwiftShader } from '../support/backends.js';
import { Project } from '../support/project.js';
import { examplesOf, isMain, missingOutput, type Example } from './examples.js';

useSwiftShader();

/** The page's files as they stand at one block: the latest of each name, or the first if it is yet to come. */
function filesAt(examples: Example[], index: number): Example[] {
  const byPriority = [...examples.slice(index + 1).reverse(), ...examples.slice(0, index + 1)];
  return [...new Map(byPriority.map((example) => [example.name, example])).values()];
}

const pages = ['README.md', ...globSync('docs/*.md', { cwd: packageDirectory }).sort()].map((page) => {
  const examples = examplesOf(page);
  const blocks = examples.map((example, index) => {
    const folder = `${page}/${index + 1}`;
    return { example, folder, path: `${folder}/${example.name}`, files: filesAt(examples, index) };
  });
  return { page, blocks };
});
const allBlocks = pages.flatMap(({ blocks }) => blocks);

const project = new Project(
  Object.fromEntries(
    allBlocks.flatMap(({ folder, files }) => files.map(({ name, text }) => [`${folder}/${name}`, text])),
  ),
  ['typekernel', 'vitest', 'vite', 'esbuild', 'webgpu', '@types'],
);

const program = ts.createProgram(
  allBlocks.map(({ path }) => project.path(path)),
  {
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ESNext,
    strict: true,
    allowJs: true,
    skipLibCheck: true,
    types: ['node'],
    typeRoots: [project.path('node_modules/@types')],
  },
);

const plugins = [typekernel()];
const bundle = (path: string) =>
  build({
    absWorkingDir: project.root,
    entryPoints: [path],
    outfile: `${path}.out.js`,
    bundle: true,
    packages: 'external',
    format: 'esm',
    logLevel: 'silent',
    plugins,
  });

/** One vitest run for the test files of all pages. */
let testResults: { name: string; status: string; message: string; assertionResults: { failureMessages: string[] }[] }[];
beforeAll(async () => {
  const include = allBlocks.flatMap(({ path, example }) =>
    /\.test\.ts$/.test(path) && example.mark !== 'browser' ? path : [],
  );
  const test = JSON.stringify({ include, isolate: false, maxWorkers: 1, testTimeout: 120_000 });
  project.write({
    'vitest.config.js': `import t from 'typekernel/vite'; export default { plugins: [t()], test: ${test} };`,
  });
  const vitest = join(packageDirectory, 'node_modules/vitest/vitest.mjs');
  await project.run(process.execPath, [vitest, 'run', '--reporter=json', '--outputFile=results.json']);
  ({ testResults } = JSON.parse(project.read('results.json')));
});

test('the README has a kernel and a program that runs it', () => {
  const examples = examplesOf('README.md');
  expect(examples.some(({ name }) => name.endsWith('.kernel.ts')) && examples.some(isMain)).toBe(true);
});

for (const { page, blocks } of pages.filter(({ blocks }) => blocks.length > 0)) {
  describe(page, () => {
    test.each(blocks)('$path', async ({ example, path }) => {
      const { name, mark } = example;
      if (name.endsWith('.kernel.ts') && mark === 'fails') return await expect(bundle(path)).rejects.toThrow(/TK\d{4}/);

      const file = program.getSourceFile(project.path(path))!;
      const typeErrors = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
      expect(typeErrors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);
      if (name.endsWith('.kernel.ts') || isMain(example)) expect((await bundle(path)).warnings).toEqual([]);
      if (mark === 'browser') return;

      if (isMain(example)) {
        const { status, stdout, stderr } = await project.run(process.execPath, [`${path}.out.js`]);
        expect(status, stderr).toBe(mark === 'fails' ? 1 : 0);
        expect(missingOutput(example, stdout + stderr), stdout).toEqual([]);
      } else if (name.endsWith('.test.ts')) {
        const { status, message, assertionResults } = testResults.find((result) => result.name === project.path(path))!;
        const failures = assertionResults.flatMap(({ failureMessages }) => failureMessages).join('\n');
        // A file that does not even load has a message of its own, and is not the failure that the page means.
        expect({ status, message }, failures).toEqual({ status: mark === 'fails' ? 'failed' : 'passed', message: '' });
      }
    });
  });
}
