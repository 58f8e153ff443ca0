// typekernel/testing under the runners that users have, each in a process of its own.
import { execFile } from 'node:child_process';
import { expect, test } from 'vitest';
import { lacksChromium } from '../support/browser/chromium.js';

const runNode = (...args: string[]) =>
  new Promise<{ stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, args, (_, stdout, stderr) => resolve({ stdout, stderr }));
  });

test.skipIf(lacksChromium())("vitest's browser mode", { timeout: 300_000 }, async () => {
  const config = 'test/testing/fixture/vitest.config.ts';
  const { stdout, stderr } = await runNode(
    'node_modules/vitest/vitest.mjs',
    'run',
    '--config',
    config,
    '--reporter',
    'json',
  );
  expect(stdout, stderr).toContain('"testResults"');
  const [file] = JSON.parse(stdout.slice(stdout.indexOf('{"'))).testResults;
  const results: { title: string; status: string; failureMessages: string[] }[] = file.assertionResults;
  expect(
    Object.fromEntries(results.map(({ title, status }) => [title, status])),
    JSON.stringify(file) + stderr,
  ).toEqual({
    'sums (checked-cpu)': 'passed',
    'sums (cpu)': 'passed',
    'sums (webgpu)': 'passed',
    'sums (webgl2)': 'passed',
    'has subgroups (cpu)': 'passed',
    'has subgroups (webgl2)': 'skipped',
    'races (checked-cpu)': 'failed',
    'agrees with WebGL2': 'passed',
  });
  expect(results.flatMap(({ failureMessages }) => failureMessages).join()).toContain(
    'fixture/sums.kernel.ts:4:3  thread [1, 0, 0]',
  );
});

test("Node's own runner", async () => {
  const { stdout, stderr } = await runNode(
    '--import',
    'tsx',
    '--test-reporter',
    'tap',
    'test/testing/fixture/sums.node.ts',
  );
  expect(stdout, stderr).toMatch(/^ok 1 - holds \(cpu\)$/m);
  expect(stdout).toMatch(/^ok 2 - holds \(webgl2\) # SKIP .*webgl2/m);
});
