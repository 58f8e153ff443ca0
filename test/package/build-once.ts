// The tests in this folder use the package as it ships, so a run that has any of them builds dist/ first.
import { execFileSync } from 'node:child_process';
import type { TestProject } from 'vitest/node';

export default function setup({ vitest, config }: TestProject) {
  const isNeeded = vitest.state.getPaths().some((path) => /\/test\/(package|toolchains)\//.test(path));
  if (!isNeeded) return;
  const env = { ...process.env, TYPEKERNEL_VALIDATE: '' };
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { cwd: config.root, env, stdio: 'inherit' });
}
