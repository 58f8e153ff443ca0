// What a run needs before its first test, on all cores. Each step does nothing if its output is up to date.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buildSync } from 'esbuild';
import { join } from 'pathe';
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

  function fillCache(name: string, glob: string) {
    // tsx names each closure as it is made, which slows the compiler by a quarter.
    const outfile = join(config.root, `out/fill-${name}.mjs`);
    const entryPoints = [join(config.root, 'scripts/fill-kernel-cache.ts')];
    buildSync({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
    return script([outfile, glob]);
  }

  await Promise.all([
    transpileSources(),
    // These use the package as it ships.
    runs(/\/test\/(package|toolchains)\//) &&
      script(['--import', 'tsx', 'scripts/build.ts'], { ...process.env, TYPEKERNEL_VALIDATE: '' }),
    // While vitest's own process compiles a kernel file, every test that imports anything waits.
    runs(/\/conformance\.test\.ts$/) && !process.env.TOPIC && fillCache('conformance', 'test/conformance/*.kernel.ts'),
    runs(/\/primitives\.test\.ts$/) && fillCache('primitives', '{runtime,test}/primitives/**/*.kernel.ts'),
  ]);
}
