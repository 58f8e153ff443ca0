// Installs the package outside the checkout, as a user would. The dependencies come from npm's cache or registry.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { join } from 'pathe';
import { beforeAll, describe, expect, test } from 'vitest';
import { packageDirectory } from '../../compiler/tools/disk.js';
import { Project } from '../support/project.js';
import { examplesOf, isMain, missingOutput } from './examples.js';

const SLOW = 900_000;
const bin = (name: string) => join(packageDirectory, 'node_modules/.bin', name);

const examples = examplesOf('README.md');
const main = examples.find(isMain)!;
const firstExample = Object.fromEntries(
  examples.slice(0, examples.indexOf(main) + 1).map(({ name, text }) => [name, text]),
);

const install = (project: Project, spec: string) =>
  project.output('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', spec]);

async function runExample(project: Project): Promise<void> {
  const printed = await project.node('--import', 'typekernel/register', main.name);
  expect(printed).not.toBe('');
  expect(missingOutput(main, printed), printed).toEqual([]);
}

async function installAndRun(spec: string): Promise<Project> {
  const project = new Project(firstExample, []);
  await install(project, spec);
  await runExample(project);
  expect(await project.output('npx', ['--no', 'typekernel', 'build'])).toMatch(/Wrote \d+ kernels? to out/);
  return project;
}

describe('from npm pack', () => {
  const packed = new Project({}, []);
  let tarball: string;
  beforeAll(async () => {
    // npm pack always runs `prepare`, which would take dist/ away from the other tests for a while.
    const { files, scripts: _, ...manifest } = (await import('../../package.json')).default;
    for (const name of [...files, 'README.md', 'LICENSE'])
      cpSync(join(packageDirectory, name), packed.path(name), { recursive: true });
    packed.write({ 'package.json': JSON.stringify({ ...manifest, files }) });
    tarball = packed.path(await packed.output('npm', ['pack', '--silent']));
  });

  test("it runs the README's first example, and has types under TypeScript 5, 6 and 7", { timeout: SLOW }, async () => {
    const project = await installAndRun(tarball);
    const entries = ['', '/primitives', '/testing', '/compiled', '/compiler'].map((path) => `typekernel${path}`);
    const plugins = ['vite', 'esbuild', 'rollup', 'webpack', 'loader', 'jest'].map((name) => `typekernel/${name}`);
    const imports = (names: string[]) => names.map((name) => `import '${name}';\n`).join('');
    project.write({ 'entries.ts': imports(entries), 'all.js': imports([...entries, ...plugins]) });
    expect(await project.node('all.js')).toBe('');
    const options = ['--noEmit', '--strict', '--noUncheckedIndexedAccess', 'false', '--module', 'nodenext'];
    for (const version of ['5.9.3', '6.0', '7.1.2']) {
      await install(project, `typescript@${version}`);
      expect(await project.output('npx', ['--no', '--', 'tsc', '--version'])).toContain(version);
      expect(await project.output('npx', ['--no', '--', 'tsc', ...options, main.name, 'entries.ts'])).toBe('');
    }
    // The compiler must not pick up the project's TypeScript, of which version 7 has another API.
    await runExample(project);
  });

  test('publint finds nothing', async () => {
    expect(await packed.output(bin('publint'), ['run', '--strict', tarball])).toContain('All good');
  });

  test('@arethetypeswrong/cli finds nothing', async () => {
    expect(await packed.output(bin('attw'), [tarball, '--profile', 'esm-only', '--no-definitely-typed'])).toContain(
      'typekernel/vite',
    );
  });
});

test("from a git URL, it runs the README's first example", { timeout: SLOW }, async () => {
  const repository = new Project({}, []);
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: packageDirectory,
  });
  for (const name of listed.toString().split('\0')) {
    if (name && existsSync(join(packageDirectory, name))) cpSync(join(packageDirectory, name), repository.path(name));
  }
  const git = (...args: string[]) =>
    repository.output('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args]);
  await git('init');
  await git('add', '--all');
  await git('commit', '--no-gpg-sign', '--no-verify', '--message', 'Copy the working tree');
  await installAndRun(`git+${pathToFileURL(repository.root)}`);
});
