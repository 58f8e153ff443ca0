import { ts } from 'ts-morph';

/** TypeScript's binder recurses, and a stack overflow would leave it unfit for the next file. */
const MAX_DEPTH = 1000;

const tooDeep = new WeakSet<ts.SourceFile>();

export const isTooDeep = (file: ts.SourceFile | undefined): file is ts.SourceFile => !!file && tooDeep.has(file);

export const isStackOverflow = (error: unknown): boolean =>
  error instanceof RangeError && /call stack/.test(error.message);

/** Parses a file. One that is nested too deeply comes back with no statements, and `isTooDeep` knows it. */
export function parseFile(
  path: string,
  text: string,
  options: ts.ScriptTarget | ts.CreateSourceFileOptions,
): ts.SourceFile {
  try {
    const file = ts.createSourceFile(path, text, options, true);
    if (file.isDeclarationFile || isShallow(file)) return file;
  } catch (error) {
    if (!isStackOverflow(error)) throw error;
  }
  const empty = ts.createSourceFile(path, '', options, true);
  tooDeep.add(empty);
  return empty;
}

function isShallow(file: ts.SourceFile): boolean {
  const pending: [ts.Node, number][] = [[file, 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, depth] = next;
    if (depth > MAX_DEPTH) return false;
    // TypeScript takes a long chain of operators without recursion.
    node.forEachChild((child) => void pending.push([child, ts.isBinaryExpression(node) ? depth : depth + 1]));
  }
  return true;
}
