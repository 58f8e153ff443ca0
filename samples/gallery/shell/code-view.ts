import { javascript } from '@codemirror/lang-javascript';
import { StreamLanguage } from '@codemirror/language';
import { clike, shader } from '@codemirror/legacy-modes/mode/clike';
import { EditorState, type Extension } from '@codemirror/state';
import { oneDark } from '@codemirror/theme-one-dark';
import { EditorView, lineNumbers } from '@codemirror/view';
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

/** Highlighted code that cannot be edited. */
export class CodeView {
  private readonly view = new EditorView();
  readonly element = this.view.dom;

  show(doc: string, language: keyof typeof LANGUAGES): void {
    const extensions = [minimalSetup, lineNumbers(), THEME, LANGUAGES[language], EditorState.readOnly.of(true)];
    this.view.setState(EditorState.create({ doc, extensions }));
  }
}
