// What a run needs before its first test, on all cores. Each step does nothing if its output is up to date.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { TestProject } from 'vitest/node';

export default async function setup({ vitest, config }: TestProject) {
  const runs = (pattern: RegExp) => vitest.state.getPaths().some((path) => pattern.test(path));

  async function script(args: string[], env = process.env) {
    const options = ['--max-semi-space-size=64', '--import', 'tsx'];
    const child = spawn(process.execPath, [...options, ...args], { cwd: config.root, env, stdio: 'inherit' });
    const [status] = await once(child, 'close');
    if (status !== 0) throw new Error(`${args.join(' ')} ended with ${status}`);
  }

  const fillCache = (...globs: string[]) => script(['scripts/fill-kernel-cache.ts', ...globs]);
  await Promise.all([
    // These use the package as it ships.
    runs(/\/test\/(package|toolchains)\//) && script(['scripts/build.ts'], { ...process.env, TYPEKERNEL_VALIDATE: '' }),
    // While vitest's own process compiles a kernel file, every test that imports anything waits.
    runs(/\/conformance\.test\.ts$/) && !process.env.TOPIC && fillCache('test/conformance/*.kernel.ts'),
    runs(/\/primitives\.test\.ts$/) && fillCache('{runtime,test}/primitives/**/*.kernel.ts'),
  ]);
}
