// `npm test`: gets the backends if it may, runs vitest, and ends by saying what did not run.
import './v8-flags.cjs';
import { fileURLToPath } from 'node:url';
import { parseCLI, startVitest } from 'vitest/node';
import { installSystemPackages, missingPackagesNotice } from './system-packages.js';
import { installToolchains } from './toolchains.js';

const RULE = '!'.repeat(100);

// For every process that the tests start.
const flags = JSON.stringify(fileURLToPath(new URL('v8-flags.cjs', import.meta.url)));
process.env.NODE_OPTIONS = `--require ${flags} ${process.env.NODE_OPTIONS ?? ''}`;

installSystemPackages();
const { filter, options } = parseCLI(['vitest', 'run', ...process.argv.slice(2)]);
if (options.mode === 'toolchains') installToolchains();
const vitest = await startVitest('test', filter, { ...options, run: true });

const skipped = vitest.state.getTestModules().flatMap((file) => {
  const tests = [...file.children.allTests('skipped')];
  return tests.length > 0 ? [`  - ${tests.length} in ${file.relativeModuleId}, from "${tests[0].fullName}" on`] : [];
});
// A filter on names skips the other tests on purpose.
if (skipped.length > 0 && !options.testNamePattern) {
  console.error([RULE, 'SKIPPED TESTS:', ...skipped, missingPackagesNotice() ?? [], RULE].flat().join('\n'));
}
await vitest.exit();
