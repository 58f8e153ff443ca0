import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorView } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import type { Report } from 'typekernel/compiler';
import { LANGUAGES, THEME } from '../shell/code-view.js';
import { byId, element } from '../shell/dom.js';

type Place = Pick<Report, 'file' | 'line' | 'column' | 'endLine' | 'endColumn'>;

const isHere = ({ file }: Place): boolean => file === 'main.kernel.ts';
const where = (place: Place): string => (isHere(place) ? `Line ${place.line}` : `${place.file}:${place.line}`);

/** The source, with its errors and warnings marked in it and listed below it. */
export class Editor {
  private readonly view: EditorView;

  constructor(changed: () => void) {
    const extensions = [
      basicSetup,
      THEME,
      LANGUAGES.typescript,
      lintGutter(),
      EditorView.contentAttributes.of({ 'aria-label': 'Kernel source' }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && changed()),
    ];
    this.view = new EditorView({ parent: byId('editor'), extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** As an edit, so that undo brings back what was there. */
  set text(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  showReports(reports: readonly Report[], otherwise: HTMLElement): void {
    const marks = reports.map((report) => ({
      ...this.rangeOf(report),
      severity: report.severity ?? ('error' as const),
      source: report.code,
      message: `${report.message}\n${report.fix}`,
    }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
    byId('diagnostics').replaceChildren(
      ...(reports.length > 0 ? reports.map((report) => this.entryOf(report)) : [otherwise]),
    );
  }

  private entryOf(report: Report): HTMLElement {
    const onclick = (): void => {
      const { from, to } = this.rangeOf(report);
      this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
      this.view.focus();
    };
    return element(
      'button',
      { type: 'button', onclick },
      element(
        'span',
        { className: report.severity ?? 'problem' },
        `${where(report)}: ${report.severity ? 'warning ' : ''}${report.code}: ${report.message}`,
      ),
      ...report.notes.map((note) => element('span', {}, `${where(note)}: ${note.message}`)),
      element('span', {}, report.fix),
    );
  }

  /** An error inside the library is marked at the call that led there. */
  private rangeOf(report: Report): { from: number; to: number } {
    const { doc } = this.view.state;
    const place = [report, ...report.notes].find(isHere);
    const offset = (line: number, column: number): number =>
      Math.min(doc.line(Math.min(line, doc.lines)).from + column - 1, doc.length);
    return place
      ? { from: offset(place.line, place.column), to: offset(place.endLine, place.endColumn) }
      : { from: 0, to: 0 };
  }
}
