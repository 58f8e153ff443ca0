import type { SourceLocation } from '../../runtime/core/format.js';

export interface SourceText {
  /** Absolute, for tools that open or watch the file. Never written into output. */
  readonly path: string;
  /** Relative to the project, with forward slashes. */
  readonly name: string;
  readonly text: string;
  /** The offset at which each line starts. */
  readonly lineStarts: readonly number[];
}

export interface Span {
  readonly source: SourceText;
  readonly start: number;
  readonly end: number;
  /** Inside a package, the call that led here. */
  readonly call?: { readonly callee: string; readonly span: Span };
}

/** The file, line and column at which a span starts. Lines and columns count from 1. */
export function locate({ source, start }: Span): SourceLocation {
  let line = 0;
  for (let step = 2 ** (31 - Math.clz32(source.lineStarts.length)); step >= 1; step /= 2) {
    if (source.lineStarts[line + step] <= start) line += step;
  }
  return { file: source.name, line: line + 1, column: start - source.lineStarts[line] + 1 };
}
