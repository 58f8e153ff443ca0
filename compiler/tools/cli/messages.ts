import type { BuiltKernel, CompileResult } from '../../build.js';
import { formatLocation, formatReport } from '../../diagnostics/report.js';

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** Prints the warnings, and then the errors, where they stay in sight, with a count if there are any. */
export function printReports({ errors, warnings }: CompileResult): void {
  for (const report of [...warnings, ...errors]) console.error(`${formatReport(report)}\n`);
  if (errors.length > 0) console.error(`${count(errors.length, 'error')}${andWarnings(warnings)}.`);
}

/** The end of a summary. */
export const andWarnings = (warnings: readonly unknown[]): string =>
  warnings.length > 0 ? `, with ${count(warnings.length, 'warning')}` : '';

/** How a target runs a kernel, where it has several ways. */
export function methodOf({ method, reason }: Readonly<Record<string, unknown>>): string | undefined {
  return typeof method === 'string' ? [method, reason].filter(Boolean).join(': ') : undefined;
}

/** A line for each target that refused a kernel, with the place and the reason. */
export function refusalLines({ reflection }: BuiltKernel): string[] {
  return Object.entries(reflection.refusals).map(
    ([target, refusal]) => `${target} refuses it: ${formatLocation(refusal)}: ${refusal.code}: ${refusal.reason}`,
  );
}
