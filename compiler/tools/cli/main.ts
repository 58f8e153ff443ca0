#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { join } from 'pathe';
import { TARGET_NAMES, targetNames } from '../../targets/index.js';
import type { TargetName } from '../../targets/target.js';
import { disk, packageDirectory } from '../disk.js';
import { findInputs, InputError, requireKernelFiles } from '../inputs.js';
import { EXIT, type Flags } from './flags.js';

const { version, description } = JSON.parse(disk.readFile(join(packageDirectory, 'package.json')) ?? '');

function addTargets(list: string, earlier: TargetName[] = []): TargetName[] {
  try {
    return targetNames([...earlier, ...list.split(',').map((name) => name.trim())]);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

const program = new Command('typekernel').description(description).version(version, '-v, --version').exitOverride();

/** Each command loads its code when it runs, so that `--help` does not wait for the compiler. */
type Action = (inputs: string[], flags: Flags) => Promise<number>;

function compiling(name: string, summary: string, load: () => Promise<Action>): Command {
  const target = `build only these, and fail if one refuses a kernel: ${TARGET_NAMES.join(', ')}`;
  return program
    .command(name)
    .description(summary)
    .argument('[inputs...]', '*.kernel.ts files, or folders to search for them', ['.'])
    .addOption(new Option('-t, --target <names>', target).argParser(addTargets))
    .option('--allow-refusals', 'neither fail nor warn when a target refuses a kernel')
    .option('--warnings-as-errors', 'fail if there is a warning')
    .option('--no-optimize', 'skip the passes that only make code faster')
    .action(async (inputs: string[], flags: Flags) => {
      // A wrong input need not wait for the compiler to load.
      requireKernelFiles(findInputs(inputs, disk.realpath('.'), disk), inputs);
      process.exitCode = await (await load())(inputs, flags);
    });
}

compiling(
  'build',
  'write shaders, reflection JSON and importable modules',
  async () => (await import('./build.js')).build,
)
  .option('-o, --out <dir>', 'where to write', 'out')
  .option('-w, --watch', 'build again whenever a source file changes')
  .option('--no-checkable', 'leave out the CPU code that createDevice({ check: true }) needs');

compiling(
  'check',
  'report errors and warnings, and write nothing',
  async () => (await import('./check.js')).check,
).option('--json', 'print the result as JSON');

compiling(
  'inspect',
  "show each kernel's bindings, layouts, features and each backend's method",
  async () => (await import('./inspect.js')).inspect,
).option('--json', 'print the reflection data as JSON');

program
  .command('doctor')
  .description('say which backends work here, and how to get the others')
  .action(async () => {
    process.exitCode = await (await import('./doctor.js')).doctor();
  });

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  const isSystemError = error instanceof Error && 'syscall' in error;
  if (error instanceof InputError || isSystemError) console.error(`error: ${error.message}`);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.success : EXIT.misuse;
}
