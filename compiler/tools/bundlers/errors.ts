import type { Message } from 'esbuild';
import { formatHeading, formatLocation, formatReport, type Place, type Report } from '../../diagnostics/report.js';
import { readText } from '../../front/workspace/file-system.js';
import { disk } from '../disk.js';
import type { Modules } from './modules.js';

interface BundlerLog {
  readonly message: string;
  readonly id: string;
  readonly loc: { readonly file: string; readonly line: number; readonly column: number };
  readonly frame: string;
  readonly pluginCode: string;
}

/** A report as Rollup and Vite take it. Vite would add a second frame if it were left to make one. */
export function bundlerLog(report: Report, modules: Modules): BundlerLog {
  const notes = report.notes.map((note) => `${formatLocation(note)}: note: ${note.message}`);
  const file = modules.pathOf(report);
  return {
    message: [formatHeading(report), ...notes, `fix: ${report.fix}`].join('\n'),
    id: file,
    loc: { file, line: report.line, column: report.column - 1 },
    frame: report.frame,
    pluginCode: report.code,
  };
}

/** All of a file's errors as the one that Rollup and Vite take. Its place, for Vite's overlay, is the first's. */
export function bundlerError([first, ...others]: readonly Report[], modules: Modules): Error {
  const { message, ...place } = bundlerLog(first, modules);
  // Vite would take a stack for part of the error.
  return Object.assign(new Error([message, ...others.map(formatReport)].join('\n\n')), place, { stack: '' });
}

/** A report as esbuild takes it, which draws the code frames itself. */
export function esbuildMessage(report: Report, modules: Modules): Partial<Message> {
  const locationOf = (place: Place): Message['location'] => {
    const file = modules.pathOf(place);
    const lineText = readText(disk, file)?.split(/\r\n|[\r\n\u2028\u2029]/)[place.line - 1] ?? '';
    // esbuild counts bytes.
    const bytesBefore = (column?: number): number => Buffer.byteLength(lineText.slice(0, column && column - 1));
    const column = bytesBefore(place.column);
    const length = bytesBefore(place.endLine === place.line ? place.endColumn : undefined) - column;
    return { file, namespace: 'file', line: place.line, column, length, lineText, suggestion: '' };
  };
  return {
    text: `${report.code}: ${report.message}`,
    location: locationOf(report),
    notes: [
      ...report.notes.map((note) => ({ text: note.message, location: locationOf(note) })),
      { text: `fix: ${report.fix}`, location: null },
    ],
  };
}
