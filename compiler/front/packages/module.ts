// A file of published JavaScript. It is no part of the TypeScript program: it has no types, and is read only as far as
// kernels reach into it.
import { ts } from 'ts-morph';
import { descendantsOf } from '../names/mutations.js';
import { piecesOf, type Piece } from './pieces.js';

const origins = new WeakMap<ts.SourceFile, { readonly module: PublishedModule; readonly offset: number }>();

/** For a node of published JavaScript, its module, and where the text that it was parsed from starts in that. */
export const originOf = (node: ts.Node): ReturnType<typeof origins.get> => origins.get(node.getSourceFile());
export const isPublished = (node: ts.Node | undefined): boolean => !!node && originOf(node) !== undefined;
/** There no type says which arguments and fields may be absent, so any may. */
export const isJavaScript = (node: ts.Node): boolean => (node.flags & ts.NodeFlags.JavaScriptFile) !== 0;

/** The parser's own. TypeScript's public way to them needs a program. */
export const syntaxErrorsOf = (file: ts.SourceFile): readonly ts.DiagnosticWithLocation[] =>
  (file as ts.SourceFile & { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;

const PARSING = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
const MODULE_SYNTAX = /(^|[;}])\s*(export\s*([{*]|\s(default|const|let|var|function|class)\b)|import\s*[{*'"])/m;

const [BARE_IMPORT, DEFAULT_IMPORT] = [/(^|;)\s*import\s*['"]/m, /(^|;)\s*import\s+[\w$]/m];

export class PublishedModule {
  readonly isCommonJs: boolean;
  /** Has the text and its lines, but no statements. */
  readonly file: ts.SourceFile;
  private readonly pieces: readonly Piece[];
  private readonly parsed = new Map<Piece, ts.SourceFile>();
  private readonly identifiers = new Map<ts.SourceFile, Map<string, ts.Identifier[]>>();

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    this.isCommonJs = !MODULE_SYNTAX.test(text);
    this.file = Object.assign(ts.createSourceFile(path, '', PARSING, true), { text });
    this.pieces = path.endsWith('.json') ? [{ start: 0, end: text.length }] : piecesOf(text);
    origins.set(this.file, { module: this, offset: 0 });
  }

  /** The pieces that have this text. Of those that declare a class or function, `all` adds the ones of other names. */
  piecesWith(word: string, all = false): ts.SourceFile[] {
    return this.pieces
      .filter(({ start, end, declares }) =>
        declares && !all ? declares === word : this.text.slice(start, end).includes(word),
      )
      .map((piece) => this.parse(piece));
  }

  identifiersNamed(name: string, all = false): ts.Identifier[] {
    return this.piecesWith(name, all).flatMap((file) => {
      if (!this.identifiers.has(file)) {
        const index = new Map<string, ts.Identifier[]>();
        for (const each of descendantsOf(file).filter(ts.isIdentifier))
          (index.get(each.text) ?? index.set(each.text, []).get(each.text))?.push(each);
        this.identifiers.set(file, index);
      }
      return this.identifiers.get(file)?.get(name) ?? [];
    });
  }

  private importsWith(word: string): ts.ImportDeclaration[] {
    return this.piecesWith(word).flatMap(({ statements }) => statements.filter(ts.isImportDeclaration));
  }

  /** The names of the default imports that may lead to another module. */
  defaultImportsOf({ path }: PublishedModule): ts.Identifier[] {
    const [stem] = /[^/]+(?=(\/index)\.\w+$)|[^/]+(?=\.\w+$)/.exec(path) ?? [path];
    const isNamed = ({ moduleSpecifier }: ts.ImportDeclaration): boolean => moduleSpecifier.getText().includes(stem);
    const imports = DEFAULT_IMPORT.test(this.text) ? this.importsWith(stem).filter(isNamed) : [];
    return imports.flatMap(({ importClause }) => importClause?.name ?? []);
  }

  /** What it imports only for the effects, as in `import './plugin.js'`. */
  importsForEffect(): ts.Expression[] {
    const imports = BARE_IMPORT.test(this.text) ? this.importsWith('import') : [];
    return imports.flatMap(({ importClause, moduleSpecifier }) => (importClause ? [] : moduleSpecifier));
  }

  private parse(piece: Piece): ts.SourceFile {
    if (!this.parsed.has(piece)) {
      const file = ts.createSourceFile(this.path, this.text.slice(piece.start, piece.end), PARSING, true);
      origins.set(file, { module: this, offset: piece.start });
      this.parsed.set(piece, file);
    }
    return this.parsed.get(piece) as ts.SourceFile;
  }
}
