// Checked mode. The backend loads this only when asked to.
import { GUARANTEED_LOCAL_BYTES } from '../../constants/format.js';
import { fail } from '../../core/errors.js';
import type { CompiledKernel } from '../../core/format.js';
import type { LogLine } from '../../core/options.js';
import { programOf, refuse } from '../../core/programs.js';
import { wrongArgument } from '../../core/scalars.js';
import type { Engine } from '../index.js';
import type { CheckedProgram } from '../program.js';
import { watchConstants } from './captured.js';
import { KernelChecker } from './checker.js';
import type { CheckOptions } from './options.js';
import { seededWords } from './order.js';
import { Report } from './report.js';

const isBoolean = (value: unknown): boolean => typeof value === 'boolean';

const RULES: Record<keyof CheckOptions, readonly [wanted: string, test: (value: unknown) => boolean]> = {
  races: ['a boolean', isBoolean],
  outOfRange: ['a boolean', isBoolean],
  notFinite: ['a boolean', isBoolean],
  zeroDivisor: ['a boolean', isBoolean],
  wraps: ['a boolean', isBoolean],
  maxSteps: ['a number that is not negative', (value) => typeof value === 'number' && value >= 0],
  seed: ['a whole number', Number.isInteger],
  subgroupSize: ['a power of two from 4 to 128', (value) => [4, 8, 16, 32, 64, 128].includes(value as number)],
  subgroupThreads: ['a whole number above 0', (value) => Number.isInteger(value) && (value as number) > 0],
};

function assertValid(options: CheckOptions): void {
  if (typeof options !== 'object') wrongArgument('check', 'a boolean or an object of options', options);
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(RULES, name))
      fail('argument', `check has no option ${name}, only ${Object.keys(RULES).join(', ')}`);
    const [wanted, test] = RULES[name as keyof CheckOptions];
    if (value !== undefined && !test(value)) fail('argument', `check.${name} must be ${wanted}, not ${String(value)}`);
  }
}

const checkedProgramOf = (kernel: CompiledKernel): CheckedProgram =>
  programOf(kernel, 'cpu').checked ??
  refuse(kernel, 'checked cpu', 'it was built with `checkable: false` or `--no-checkable`');

/** The build warns of this only where it knows the sizes. */
function warnOfLargeLocals({ name, source, constants }: CompiledKernel, log: (line: LogLine) => void): void {
  const bytes = Number(constants?.localBytes);
  const text = `one function has ${bytes} bytes of variables. WGSL guarantees ${GUARANTEED_LOCAL_BYTES}, and Safari rejects more.`;
  if (bytes > GUARANTEED_LOCAL_BYTES) log({ level: 'warning', kernel: name, source, text });
}

export function checkingEngine(given: CheckOptions, log: (line: LogLine) => void): Engine {
  assertValid(given);
  const options = { ...given };
  const { subgroupSize = 32, subgroupThreads = subgroupSize } = options;
  if (subgroupThreads > subgroupSize)
    fail(
      'argument',
      `check.subgroupThreads must be at most the subgroup's size, ${subgroupSize}, not ${subgroupThreads}`,
    );
  const report = new Report();
  const random = options.seed === undefined ? undefined : seededWords(options.seed);
  return {
    subgroupSize,
    assertSupports: checkedProgramOf,
    load(kernel) {
      const checker = new KernelChecker(kernel, checkedProgramOf(kernel), options, report, log, random);
      warnOfLargeLocals(kernel, log);
      const compareConstants = watchConstants(kernel, log);
      return (run) => {
        compareConstants();
        checker.check({ ...run, subgroupThreads });
      };
    },
    fault: () => report.error(),
  };
}
