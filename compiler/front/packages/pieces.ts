// A bundle may have megabytes, of which a kernel reaches a few classes. So it is cut up by a quick scan, and a piece is
// parsed only when it is needed.

export interface Piece {
  readonly start: number;
  readonly end: number;
  /** The name of the class or function, if the piece is one declaration of that kind. */
  readonly declares?: string;
}

const SMALL_FILE = 20_000;

const TOKEN =
  /\/\/.*|\/\*[^]*?\*\/|'(?:[^'\\\n]|\\[^])*'|"(?:[^"\\\n]|\\[^])*"|[`/{}()[\];]|(?<![\w$.])(?:export\s+)?(?:class|function)\s+([\w$]+)(?=[\s({])/g;
const TEMPLATE_TEXT = /(?:[^`\\$]+|\\[^]|\$(?!\{))*(`|\$\{|$)/y;
const REGULAR_EXPRESSION = /(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+\//y;
const BEFORE_OPERAND = /(?:[(,=:[!&|?{};*%<>~^]|(?<!\+)\+|(?<!-)-|\b(?:return|typeof|case))\s*$/;

/** Where the scan loses its way, the file is one piece. */
export function piecesOf(text: string): Piece[] {
  const whole = [{ start: 0, end: text.length }];
  if (text.length < SMALL_FILE) return whole;
  const pieces: Piece[] = [];
  const open: string[] = [];
  let [start, position, startsStatement] = [0, 0, true];
  let declares: string | undefined;
  const cut = (end: number): void => {
    pieces.push({ start, end, declares });
    [start, declares] = [end, undefined];
  };
  const skip = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = position;
    const found = pattern.exec(text);
    if (found) position = pattern.lastIndex;
    return found;
  };

  for (let before = 0, found; (found = skip(TOKEN)); before = position) {
    const [token, name] = found;
    if (open.length === 0) startsStatement &&= text.slice(before, found.index).trim() === '';
    if (token.length > 1 && token[0] === '/') continue;
    if (name && open.length === 0 && startsStatement) {
      cut(found.index);
      declares = name;
    } else if (token === '/') {
      if (BEFORE_OPERAND.test(text.slice(Math.max(0, found.index - 24), found.index))) skip(REGULAR_EXPRESSION);
    } else if (token === '`' || (token === '}' && open.at(-1) === '${')) {
      if (token === '}') open.pop();
      if (skip(TEMPLATE_TEXT)?.[1] === '${') open.push('${');
    } else if ('{(['.includes(token)) open.push(token);
    else if ('})]'.includes(token) && open.pop() !== '{(['['})]'.indexOf(token)]) return whole;
    startsStatement = token === ';' || token === '}';
    if (declares && token === '}' && open.length === 0) cut(position);
  }
  cut(text.length);
  return open.length === 0 ? pieces : whole;
}
