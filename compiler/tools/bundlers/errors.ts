import type { Message } from 'esbuild';
import { formatLocation, formatReport, type Place, type Report } from '../../diagnostics/report.js';
import { readText } from '../../front/workspace/file-system.js';
import { disk } from '../disk.js';
import type { Modules } from './modules.js';

/** All of a file's errors as the one that Rollup, Vite and webpack take. Its place, for Vite's overlay, is the first's. */
export function bundlerError([first, ...others]: readonly Report[], modules: Modules): Error {
  const notes = first.notes.map((note) => `${formatLocation(note)}: note: ${note.message}`);
  const heading = [`${formatLocation(first)}: error ${first.code}: ${first.message}`, ...notes, `fix: ${first.fix}`];
  const file = modules.pathOf(first);
  // Vite would take a stack for part of the error, and a second frame if it were left to make one.
  return Object.assign(new Error([heading.join('\n'), ...others.map(formatReport)].join('\n\n')), {
    id: file,
    loc: { file, line: first.line, column: first.column - 1 },
    frame: first.frame,
    pluginCode: first.code,
    stack: '',
  });
}

/** An error as esbuild takes it, which draws the code frames itself. */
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
