import { ts } from 'ts-morph';

/** TypeScript's binder recurses, and a stack overflow would leave it unfit for the next file. */
const MAX_DEPTH = 1000;

interface Place {
  readonly file: ts.SourceFile;
  readonly start: number;
  readonly length: number;
}

/** For each stand-in, where the file as it was written goes too deep. */
const tooDeep = new WeakMap<ts.SourceFile, Place>();

export const isTooDeep = (file: ts.SourceFile): boolean => tooDeep.has(file);

export const isStackOverflow = (error: unknown): boolean =>
  error instanceof RangeError && /call stack/.test(error.message);

/** Parses a file. One that is nested too deeply comes back with no statements, and `isTooDeep` knows it. */
export function parseFile(
  path: string,
  text: string,
  options: ts.ScriptTarget | ts.CreateSourceFileOptions = ts.ScriptTarget.Latest,
): ts.SourceFile {
  const parse = (length: number): ts.SourceFile | undefined => {
    try {
      return ts.createSourceFile(path, text.slice(0, length), options, true);
    } catch (error) {
      if (isStackOverflow(error)) return undefined;
      throw error;
    }
  };
  const file = parse(text.length);
  if (file && (file.isDeclarationFile || deepestIn(file, costsBinderStack).depth <= MAX_DEPTH)) return file;

  let [parses, overflows] = [0, text.length];
  while (!file && overflows - parses > 1) {
    const middle = (parses + overflows) >> 1;
    if (parse(middle)) parses = middle;
    else overflows = middle;
  }
  const empty = (): ts.SourceFile => ts.createSourceFile(path, '', options, true);
  const standIn = empty();
  tooDeep.set(
    standIn,
    file ? deepestPlace(file) : { file: Object.assign(empty(), { text }), start: parses, length: 1 },
  );
  return standIn;
}

/** The place to blame when a file is too much for the stack. */
export function deepestPlace(file: ts.SourceFile): Place {
  const { node } = deepestIn(file, () => true);
  return tooDeep.get(file) ?? { file, start: node.getStart(file), length: node.getWidth(file) };
}

const LOGICAL = [ts.SyntaxKind.AmpersandAmpersandToken, ts.SyntaxKind.BarBarToken, ts.SyntaxKind.QuestionQuestionToken];

/** The binder takes a long chain of other operators without recursion. */
const costsBinderStack = (node: ts.Node): boolean =>
  !ts.isBinaryExpression(node) || LOGICAL.includes(node.operatorToken.kind);

function deepestIn(file: ts.SourceFile, counts: (node: ts.Node) => boolean): { node: ts.Node; depth: number } {
  let deepest = { node: file as ts.Node, depth: 0 };
  const pending = [deepest];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.depth >= deepest.depth) deepest = next;
    const depth = next.depth + Number(counts(next.node));
    next.node.forEachChild((node) => void pending.push({ node, depth }));
  }
  return deepest;
}
