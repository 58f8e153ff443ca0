import { relative } from 'pathe';
import { ts } from 'ts-morph';
import { diagnostic, DiagnosticError, type Diagnostic, type Problem } from '../../diagnostics/diagnostic.js';
import { PROBLEMS } from '../../diagnostics/problems.js';
import type { SourceText } from '../../ir/span.js';
import { PROBLEMS as FRONT_PROBLEMS } from '../problems.js';
import { deepestPlace, isStackOverflow } from './parse.js';
import type { NearDeclarations } from './near-declarations.js';
import type { Resolver } from './resolver.js';
import { relinker, type Relink } from './transpile.js';

/** The files of one build, for output that needs more of them than their kernels. */
export class Sources {
  constructor(
    private readonly program: ts.Program,
    private readonly resolver: Resolver,
    /** The same with the packages' types that exports are likely to need, and with all of them. */
    private readonly typed: { near(): { program: ts.Program; near?: NearDeclarations }; all(): ts.Program },
  ) {}

  /** The file that an import leads to, unless it is a package's. */
  localImport(specifier: string, importer: string): string | undefined {
    return this.resolver.localImport(specifier, importer);
  }

  jsxOptions(path: string): ts.CompilerOptions {
    return this.resolver.jsxOptions(path);
  }

  /** Runs something that has TypeScript print a file. It recurses over chains of operators that the front end does not. */
  withinStack<T>(path: string, print: () => T): T {
    try {
      return print();
    } catch (error) {
      const file = this.program.getSourceFile(path);
      if (!file || !isStackOverflow(error)) throw error;
      throw new DiagnosticError(tooDeepError(file, this.program.getCurrentDirectory()));
    }
  }

  /** The text of a file's .d.ts. Throws a `DiagnosticError` if TypeScript cannot write one. */
  declarations(path: string, relink: Relink): string {
    const { program, near } = this.typed.near();
    const written = this.declarationsBy(program, path, relink);
    const source = program.getSourceFile(path)!.text;
    const isMissing = (word: string): boolean =>
      !!near && (word === 'any' || near.omitted.has(word)) && !source.includes(word);
    return written.match(/[\w$]+/g)?.some(isMissing) ? this.declarationsBy(this.typed.all(), path, relink) : written;
  }

  private declarationsBy(program: ts.Program, path: string, relink: Relink): string {
    const file = program.getSourceFile(path);
    if (!file) throw new Error(`${path} is not part of the program`);
    let written: string | undefined;
    const transformers = { afterDeclarations: [relinker<ts.SourceFile | ts.Bundle>(relink)] };
    const { diagnostics } = program.emit(file, (_, text) => (written = text), undefined, true, transformers);
    if (written !== undefined) return written;
    const cause = diagnostics[0] ?? { messageText: 'TypeScript wrote no declarations for this file.' };
    throw new DiagnosticError(fromTypeScript(PROBLEMS.noTypes, cause, file, this.program.getCurrentDirectory()));
  }
}

export function sourceTextOf(file: ts.SourceFile, rootDirectory: string): SourceText {
  const { fileName: path, text } = file;
  return { path, name: relative(rootDirectory, path), text, lineStarts: file.getLineStarts() };
}

export function tooDeepError(parsed: ts.SourceFile, rootDirectory: string): Diagnostic {
  const { file, start, length } = deepestPlace(parsed);
  const span = { source: sourceTextOf(file, rootDirectory), start, end: start + length };
  return diagnostic(FRONT_PROBLEMS.limit, span, 'This file has code that is nested too deeply, or chained too far.', {
    fix: 'Give some of its parts names with const, or write a loop.',
  });
}

/** One of TypeScript's errors as one of ours, at the start of `fallback` if it has no place of its own. */
export function fromTypeScript(
  problem: Problem,
  { file, start = 0, length = 0, messageText }: ts.Diagnostic,
  fallback: ts.SourceFile,
  rootDirectory: string,
): Diagnostic {
  const source = sourceTextOf(file ?? fallback, rootDirectory);
  return diagnostic(problem, { source, start, end: start + length }, ts.flattenDiagnosticMessageText(messageText, ' '));
}
