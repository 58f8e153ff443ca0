import { codeFrameColumns } from '@babel/code-frame';
import type { SourceLocation } from '../../runtime/core/format.js';
import { firstOfEach } from '../ir/collections.js';
import { locate, type Span } from '../ir/span.js';
import type { Diagnostic } from './diagnostic.js';

/** A place in a source file. Lines and columns count from 1, and the end is just past the last character. */
export interface Place extends SourceLocation {
  readonly endLine: number;
  readonly endColumn: number;
  /** The lines around it, with the place marked. */
  readonly frame: string;
}

/** A compile error or warning, as plain data. */
export interface Report extends Place {
  /** Errors have none. */
  readonly severity?: 'warning';
  readonly code: string;
  readonly message: string;
  /** What to write instead. */
  readonly fix: string;
  /** Other places that explain it, such as a chain of calls. */
  readonly notes: readonly (Place & { readonly message: string })[];
}

export function reportOf({ code, message, fix, span, notes }: Diagnostic): Report {
  return {
    code,
    message,
    fix,
    ...placeOf(span, 1),
    notes: notes.map((note) => ({ message: note.message, ...placeOf(note.span, 0) })),
  };
}

export const warningOf = (warning: Diagnostic): Report => ({ severity: 'warning', ...reportOf(warning) });

/** A filter that passes each report once. A helper's warning comes with every kernel file that calls it. */
export const onceEach = (): ((report: Report) => boolean) => firstOfEach(formatHeading);

function placeOf(span: Span, context: number): Place {
  const start = locate(span);
  const end = locate({ ...span, start: span.end });
  // Of a span of several lines, such as a whole kernel, only the first is marked.
  const { text, lineStarts } = span.source;
  const firstLine = text.slice(lineStarts[start.line - 1], lineStarts[start.line]).trimEnd();
  const marked = { line: start.line, column: end.line === start.line ? end.column : firstLine.length + 1 };
  const frame = codeFrameColumns(text, { start, end: marked }, { linesAbove: context, linesBelow: context });
  return { ...start, endLine: end.line, endColumn: end.column, frame };
}

export const formatLocation = ({ file, line, column }: SourceLocation): string => `${file}:${line}:${column}`;

export const formatHeading = (report: Report): string =>
  `${formatLocation(report)}: ${report.severity ?? 'error'} ${report.code}: ${report.message}`;

/** A report as a terminal shows it: the place, the message, the code frame, the notes and the fix. */
export function formatReport(report: Report): string {
  return [
    formatHeading(report),
    report.frame,
    ...report.notes.flatMap((note) => [`${formatLocation(note)}: note: ${note.message}`, note.frame]),
    `fix: ${report.fix}`,
  ].join('\n');
}

/** Kernels failed to compile. Its message shows every report. */
export class CompileError extends Error {
  override readonly name = 'CompileError';

  constructor(readonly reports: readonly Report[]) {
    super(reports.map(formatReport).join('\n\n'));
  }
}
