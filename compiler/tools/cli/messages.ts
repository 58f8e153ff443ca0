import type { BuiltKernel } from '../../build.js';
import { formatLocation, formatReport, type Report } from '../../diagnostics/report.js';

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

export function printErrors(errors: readonly Report[]): void {
  console.error(`${errors.map(formatReport).join('\n\n')}\n\n${count(errors.length, 'error')}.`);
}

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
