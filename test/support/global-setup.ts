// What a run needs before its first test, on all cores. Each step does nothing if its output is up to date.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buildSync } from 'esbuild';
import { join } from 'pathe';
import { globSync } from 'tinyglobby';
import type { TestProject } from 'vitest/node';
import { transpileSources } from '../../scripts/transpiled-sources.js';

export default async function setup({ vitest, config }: TestProject) {
  const runs = (pattern: RegExp) => vitest.state.getPaths().some((path) => pattern.test(path));

  async function script(args: string[], env = process.env) {
    const child = spawn(process.execPath, ['--max-semi-space-size=64', ...args], {
      cwd: config.root,
      env,
      stdio: 'inherit',
    });
    const [status] = await once(child, 'close');
    if (status !== 0) throw new Error(`${args.join(' ')} ended with ${status}`);
  }

  /** Two processes start at its two ends, and each skips what the other has compiled. */
  function fillCache(globs: string[]) {
    // tsx names each closure as it is made, which slows the compiler by a quarter.
    const outfile = join(config.root, 'out/fill-kernel-cache.mjs');
    const entryPoints = [join(config.root, 'scripts/fill-kernel-cache.ts')];
    buildSync({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
    const paths = globs.flatMap((glob) => globSync(glob, { cwd: config.root, absolute: true }));
    return Promise.all([paths, paths.toReversed()].map((list) => script([outfile, ...list])));
  }

  // While vitest's own process compiles a kernel file, every test that imports anything waits.
  const ahead = [
    ...(runs(/\/conformance\.test\.ts$/) && !process.env.TOPIC ? ['test/conformance/*.kernel.ts'] : []),
    ...(runs(/\/primitives\.test\.ts$/) ? ['{runtime,test}/primitives/**/*.kernel.ts'] : []),
  ];
  await Promise.all([
    transpileSources(),
    // These use the package as it ships.
    runs(/\/test\/(package|toolchains)\//) &&
      script(['--import', 'tsx', 'scripts/build.ts'], { ...process.env, TYPEKERNEL_VALIDATE: '' }),
    ahead.length > 0 && fillCache(ahead),
  ]);
}
