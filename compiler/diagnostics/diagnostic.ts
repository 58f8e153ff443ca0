import type { Span } from '../ir/span.js';

/** A kind of error or warning. Its code is stable, and has an entry in docs/diagnostics.md. */
export interface Problem {
  readonly code: `TK${number}`;
  /** What to write instead, unless the diagnostic knows better. */
  readonly fix: string;
}

export interface Note {
  readonly message: string;
  readonly span: Span;
}

export interface Diagnostic {
  readonly code: string;
  readonly message: string;
  readonly fix: string;
  readonly span: Span;
  /** Other places that explain it, such as the chain of calls or causes. */
  readonly notes: readonly Note[];
}

export interface DiagnosticDetails {
  readonly fix?: string;
  readonly notes?: readonly Note[];
}

export const callsTo = ({ call }: Span): Note[] =>
  call ? [{ message: `${call.callee} is called here`, span: call.span }, ...callsTo(call.span)] : [];

export function diagnostic(problem: Problem, span: Span, message: string, details: DiagnosticDetails = {}): Diagnostic {
  const notes = [...(details.notes ?? []), ...callsTo(span)];
  return { code: problem.code, message, fix: details.fix ?? problem.fix, span, notes };
}

/** Abandons the work at hand: one statement in the front end, or one target, which then refuses the kernel. */
export class DiagnosticError extends Error {
  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.message);
  }
}
