// The compiler's reports and tsc's errors, in one form.
import type { Text } from '@codemirror/state';
import type { Report } from 'typekernel/compiler';
import { FILE, type Compiled, type TypeFault } from './messages.js';

export interface Problem extends TypeFault {
  readonly severity: 'error' | 'warning';
  readonly where: string;
  /** Other places that have to do with it, and the fix. */
  readonly details: readonly string[];
}

type Place = Pick<Report, 'file' | 'line' | 'column' | 'endLine' | 'endColumn'>;

const isHere = ({ file }: Place): boolean => file === FILE;
const where = (place: Place): string => (isHere(place) ? `Line ${place.line}` : `${place.file}:${place.line}`);

function fromReport(report: Report, doc: Text): Problem {
  // An error inside the library is marked at the call that led there.
  const place = [report, ...report.notes].find(isHere);
  const offset = (line: number, column: number): number =>
    Math.min(doc.line(Math.min(line, doc.lines)).from + column - 1, doc.length);
  return {
    from: place ? offset(place.line, place.column) : 0,
    to: place ? offset(place.endLine, place.endColumn) : 0,
    severity: report.severity ?? 'error',
    where: where(report),
    code: report.code,
    message: report.message,
    details: [...report.notes.map((note) => `${where(note)}: ${note.message}`), report.fix],
  };
}

export function problemsOf({ errors, typeFaults, warnings }: Compiled, doc: Text): Problem[] {
  const fromTsc = (fault: TypeFault): Problem => ({
    ...fault,
    severity: 'error',
    where: `Line ${doc.lineAt(fault.from).number}`,
    details: [],
  });
  const reported = (reports: readonly Report[]): Problem[] => reports.map((report) => fromReport(report, doc));
  return [...reported(errors), ...typeFaults.map(fromTsc), ...reported(warnings)];
}
