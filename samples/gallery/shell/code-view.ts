import { javascript } from '@codemirror/lang-javascript';
import { StreamLanguage } from '@codemirror/language';
import { clike, shader } from '@codemirror/legacy-modes/mode/clike';
import { EditorState, type Extension } from '@codemirror/state';
import { oneDark } from '@codemirror/theme-one-dark';
import { EditorView, highlightActiveLine, lineNumbers } from '@codemirror/view';
import { minimalSetup } from 'codemirror';

const words = (text: string): Record<string, true> => Object.fromEntries(text.split(' ').map((word) => [word, true]));

const wgsl = clike({
  name: 'wgsl',
  keywords: words(
    'alias break case const continue continuing default else enable fn for if let loop return struct switch var while',
  ),
  types: (word: string) => /^([fiu](16|32)|bool|array|atomic|ptr|(vec\d|mat\dx\d)[fhiu]?|texture_\w+)$/.test(word),
  atoms: words('true false'),
} as unknown as Parameters<typeof clike>[0]);

export const LANGUAGES = {
  typescript: javascript({ typescript: true }),
  wgsl: StreamLanguage.define(wgsl),
  glsl: StreamLanguage.define(shader),
  text: [],
} satisfies Record<string, Extension>;

export const THEME: Extension = [
  EditorView.theme({
    '&': { background: 'transparent', fontSize: '12.5px', height: '100%' },
    '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.55' },
    '.cm-gutters': { background: 'var(--surface)' },
  }),
  oneDark,
];

/** CodeMirror's own way to bring a line to the top would scroll the page too. */
const SCROLL_ALONE = EditorView.scrollHandler.of((view, { head }, { y, yMargin }) => {
  if (y === 'start') view.scrollDOM.scrollTop = Math.round(view.lineBlockAt(head).top - yMargin);
  return y === 'start';
});

/** Highlighted code that cannot be edited. */
export class CodeView {
  private readonly view = new EditorView();
  readonly element = this.view.dom;
  private name?: string;

  constructor(private readonly label: string) {}

  /** A new text of the same name opens at the line where the last one was. */
  show(name: string, doc: string, language: keyof typeof LANGUAGES): void {
    const { view } = this;
    const isSame = name === this.name;
    if (isSame && doc === view.state.doc.toString()) return;
    const scrolled = isSame ? view.scrollDOM.scrollTop : 0;
    const { from, top } = view.lineBlockAtHeight(scrolled);
    const line = view.state.doc.lineAt(from).number;
    const extensions = [
      [minimalSetup, lineNumbers(), highlightActiveLine(), THEME, SCROLL_ALONE, LANGUAGES[language]],
      [EditorView.lineWrapping, EditorState.readOnly.of(true)],
      EditorView.contentAttributes.of({ 'aria-label': this.label, inputmode: 'none' }),
    ];
    this.name = name;
    view.setState(EditorState.create({ doc, extensions }));
    this.scrollTo(line, top - scrolled);
  }

  /** Marks a line, and brings it near the top. */
  pointAt(line: number): void {
    this.view.dispatch({ selection: { anchor: this.view.state.doc.line(line).from } });
    this.scrollTo(line, 3 * this.view.defaultLineHeight);
  }

  private scrollTo(line: number, yMargin: number): void {
    const { doc } = this.view.state;
    const { from } = doc.line(Math.min(line, doc.lines));
    this.view.dispatch({ effects: EditorView.scrollIntoView(from, { y: 'start', yMargin }) });
  }
}
