// Collects a device's findings, and puts them into words.
import type { Layout } from '../../core/format.js';
import { formatLocation } from '../../core/programs.js';
import { CheckError, type Finding, type FindingSite } from './error.js';

const MAX_FINDINGS = 100;
const MAX_SHOWN = 10;

export type Tally = Omit<Finding, 'count'> & { count: number };

export class Report {
  private readonly findings: Tally[] = [];
  private dropped = 0;
  private firstTrace?: Error;

  add(finding: Tally): void {
    // Made while the kernel is on the stack, so that a source map leads to its line.
    this.firstTrace ??= new Error('The first fault happened here');
    if (this.findings.length < MAX_FINDINGS) this.findings.push(finding);
    else this.dropped++;
  }

  error(): CheckError | undefined {
    const { findings } = this;
    if (findings.length === 0) return undefined;
    const paragraphs = findings
      .slice(0, MAX_SHOWN)
      .map(
        ({ kernel, message, count }) => `${kernel}: ${message}${count > 1 ? `\n  (${count} times in this run)` : ''}`,
      );
    const unshown = findings.length + this.dropped - paragraphs.length;
    if (unshown > 0) paragraphs.push(`and ${unshown} more`);
    return new CheckError(paragraphs.join('\n\n'), [...findings], { cause: this.firstTrace });
  }
}

const listed = (numbers: readonly number[]): string => `[${numbers.join(', ')}]`;

/** `file:line:column  thread [5, 0, 0] does that`. */
export function siteLine(site: FindingSite, deed: string): string {
  const workgroup = site.workgroup ? ` of workgroup ${listed(site.workgroup)}` : '';
  return `\n  ${formatLocation(site)}  thread ${listed(site.thread)}${workgroup} ${deed}`;
}

export const VERBS = {
  read: 'reads',
  write: 'writes',
  'atomic read': 'reads atomically',
  'atomic write': 'writes atomically',
} as const;

/** A field's name, or an index. */
export type PathStep = string | number;

export const placeName = (name: string, path: readonly PathStep[]): string =>
  name + path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');

/** The way to the scalar, vector or matrix that holds a byte. */
export function pathTo(layout: Layout, offset: number): PathStep[] {
  if (layout.kind === 'array') return pathInArray(layout, offset);
  if (layout.kind !== 'struct') return [];
  const field = layout.fields.findLast((candidate) => candidate.offset <= offset)!;
  return [field.name, ...pathTo(field.layout, offset - field.offset)];
}

export function pathInArray({ element, stride }: { element: Layout; stride: number }, offset: number): PathStep[] {
  return [Math.floor(offset / stride), ...pathTo(element, offset % stride)];
}
