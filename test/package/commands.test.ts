// The manual's shell commands. Each is run beside its page's examples, or else must name what the checkout has.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'pathe';
import { globSync } from 'tinyglobby';
import { describe, expect, test } from 'vitest';
import { packageDirectory } from '../../compiler/tools/disk.js';
import manifest from '../../package.json' with { type: 'json' };
import { useSwiftShader } from '../support/backends.js';
import { CLI, Project } from '../support/project.js';
import { examplesOf } from './examples.js';

useSwiftShader();

const pages = ['README.md', 'CONTRIBUTING.md', ...globSync('docs/*.md', { cwd: packageDirectory }).sort()];
const textOf = (page: string) => readFileSync(join(packageDirectory, page), 'utf8');

const commandsOf = (page: string) =>
  [...textOf(page).matchAll(/^ *```(?:sh|bash|shell)\n([^]*?)^ *```/gm)]
    .flatMap(([, block]) => block.split('\n'))
    .map((line) => line.replace(/(^|\s)#.*/, '').trim())
    .filter(Boolean);

/** Installing is install.test.ts's job. The others serve pages, or run tests or benchmarks, in a checkout. */
const NOT_RUN = /^(npm (install|start|test|run)|npx vite(st)? |node out\/)/;

function expectInCheckout(command: string) {
  const script = /^npm (?:run (?:-s )?([\w:]+)|(start|test))/.exec(command);
  if (script) expect(manifest.scripts, command).toHaveProperty([script[1] ?? script[2]]);
  for (const path of command.match(/(?<= )(test|samples|scripts|bench)\/[\w./-]+/g) ?? [])
    expect(existsSync(join(packageDirectory, path)), path).toBe(true);
}

describe.each(pages.filter((page) => commandsOf(page).length > 0))('%s', (page) => {
  const examples = examplesOf(page).toReversed();
  const project = new Project(Object.fromEntries(examples.map(({ name, text }) => [name, text])), [
    'typekernel',
    'webgpu',
  ]);
  // npm would name the package after its folder, whose name it does not allow.
  project.write({ 'package.json': '{ "name": "app", "type": "module" }' });
  project.link('node_modules/.bin/typekernel', CLI);

  test.each(commandsOf(page))('%s', async (command) => {
    if (NOT_RUN.test(command)) return expectInCheckout(command);
    const { status, stderr } = await project.run('sh', ['-c', command], {
      npm_config_offline: 'true',
      npm_config_yes: 'false',
    });
    expect(status, stderr).toBe(0);
  });
});

test('the commands and flags in running text exist', async () => {
  const project = new Project({});
  const help = Object.fromEntries(
    await Promise.all(
      ['build', 'check', 'inspect', 'doctor'].map(async (name) => [name, await project.node(CLI, name, '--help')]),
    ),
  );
  const quoted = pages.flatMap((page) => [...textOf(page).matchAll(/(?<!`)`([^`\n]+)`/g)].map(([, code]) => code));
  for (const code of quoted.filter((code) => code.startsWith('npm '))) expectInCheckout(code);
  for (const code of quoted.filter((code) => /^(npx )?typekernel \w/.test(code))) {
    const [name, ...words] = code.replace('npx ', '').split(' ').slice(1);
    for (const flag of ['--help', ...words.filter((word) => word.startsWith('-'))])
      expect(help[name], code).toContain(flag);
  }
  const flags = (text: string) =>
    [...new Set(text.match(/--[a-z][a-z-]+/g))].filter((flag) => flag !== '--help').sort();
  expect(
    flags(
      textOf('docs/build-tools.md')
        .match(/^\| `-.*?`/gm)!
        .join(),
    ),
  ).toEqual(flags(Object.values(help).join()));
});
