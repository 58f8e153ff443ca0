// A local array lives in registers only if the loops that index it are written out, which drivers do not always do.
// The compiler marks those whose count follows from the constants, and this repeats their text.
import type { Evaluate } from './format.js';

const MARKED_LOOP = /for \(var (\S+) = 0(u?);.* \{ \/\/ unroll (\S+)\n([^]*?)\} \/\/ end \1\n/g;
const MOST_ITERATIONS = 64;
/** In characters: of one loop once it is written out, and of all of a shader's. */
const [LARGEST_LOOP, LARGEST_GROWTH] = [30_000, 300_000];

export function unrollMarked(code: string, size: Evaluate): string {
  let allowance = LARGEST_GROWTH;
  const unrollIn = (text: string): string =>
    text.replace(MARKED_LOOP, (loop: string, counter: string, suffix: string, formula: string, inner: string) => {
      const [count, body] = [size(JSON.parse(formula)), unrollIn(inner)];
      const length = count * body.length;
      if (!(count >= 0 && count <= MOST_ITERATIONS && length <= Math.min(LARGEST_LOOP, allowance)))
        return loop.replace(inner, () => body);
      allowance -= length;
      // naga would look through a `let`, and reject an index that is out of range even behind its guard.
      return Array.from({ length: count }, (_, k) => `{ var ${counter} = ${k}${suffix};\n${body}}\n`).join('');
    });
  return unrollIn(code);
}
