import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorView, tooltips } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import { LANGUAGES, THEME } from '../shell/code-view.js';
import { byId, element } from '../shell/dom.js';
import { ASSISTANCE } from './assistance.js';
import type { Compiled } from './messages.js';
import { problemsOf, type Problem } from './problems.js';

/** The source, with its errors and warnings marked in it and listed below it. */
export class Editor {
  private readonly view: EditorView;
  private isOpening = false;

  /** `edited` hears of the user's edits alone. */
  constructor(doc: string, edited: () => void) {
    const extensions = [
      [basicSetup, THEME, LANGUAGES.typescript, ASSISTANCE, lintGutter()],
      // The pane would cut them off.
      tooltips({ parent: byId('tooltips') }),
      EditorView.contentAttributes.of({ 'aria-label': 'Kernel source' }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && !this.isOpening && edited()),
    ];
    this.view = new EditorView({ doc, parent: byId('editor'), extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Undo brings back what was there. */
  set text(insert: string) {
    if (insert === this.text) return;
    this.isOpening = true;
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert }, userEvent: 'open' });
    this.isOpening = false;
  }

  showProblems(compiled: Compiled | undefined, otherwise: HTMLElement): void {
    const problems = compiled ? problemsOf(compiled, this.view.state.doc) : [];
    const marks = problems.map(({ from, to, severity, code, message, details }) => ({
      from,
      to,
      severity,
      source: code,
      message: [message, ...details].join('\n'),
    }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
    const list = byId('diagnostics');
    const focused = [...list.children].indexOf(document.activeElement!);
    const entries = problems.map((problem) => this.entryOf(problem));
    list.replaceChildren(...(entries.length > 0 ? entries : [otherwise]));
    if (focused >= 0) (entries[focused] ?? this.view).focus();
  }

  private entryOf({ from, to, severity, where, code, message, details }: Problem): HTMLElement {
    const onclick = (): void => {
      const [anchor, head] = [from, to].map((offset) => Math.min(offset, this.view.state.doc.length));
      this.view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
      this.view.focus();
    };
    const [className, prefix] = severity === 'warning' ? ['warning', 'warning '] : ['problem', ''];
    return element(
      'button',
      { type: 'button', onclick },
      element('span', { className }, `${where}: ${prefix}${code}: ${message}`),
      ...details.map((detail) => element('span', {}, detail)),
    );
  }
}
