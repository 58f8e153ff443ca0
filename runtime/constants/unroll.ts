// A local array lives in registers only if the loops that index it are written out, which drivers do not always do.
// The compiler marks those whose iterations follow from the constants, and this repeats their text. It also puts in the
// indices, since a driver that must work them out itself makes slower code.
import type { Evaluate } from './format.js';
import { isI32 } from './formula.js';

/** Has the counter's declaration, and formulas for its start, the test and its next value. In marks, `"#k"` is `k`. */
const MARKED_LOOP =
  /for \(var (\S+) = .* \{ \/\/ repeat (var|const)([iu]?) (\S+) (\S+) (\S+)\n([^]*?)\} \/\/ end \1\n/g;
/** Has formulas for the index and the array's length. */
const MARKED_INDEX = /\[[^[\]]*\/\*(\S+?):(\S+?)\*\/\]/g;
const MOST_ITERATIONS = 64;
/** In characters: of one loop once it is written out, and of all of a shader's. */
const [LARGEST_LOOP, LARGEST_GROWTH] = [100_000, 500_000];

export function unrollMarked(code: string, size: Evaluate): string {
  // The counter of a loop that stays makes this undefined.
  const valueOf = (formula: string): number => size(JSON.parse(formula));
  let allowance = LARGEST_GROWTH;
  const unrollIn = (text: string): string =>
    text.replace(MARKED_LOOP, (loop: string, counter: string, ...[keyword, suffix, start, test, next, inner]) => {
      const at = (part: string, value: number): string => part.replaceAll(`"#${counter}"`, `${value}`);
      const [values, body] = [[] as number[], unrollIn(inner)];
      let value = valueOf(start);
      for (; isI32(value) && valueOf(at(test, value)) === 1 && values.length < MOST_ITERATIONS;) {
        values.push(value);
        value = valueOf(at(next, value));
      }
      const length = values.length * body.length;
      if (!isI32(value) || valueOf(at(test, value)) !== 0 || length > Math.min(LARGEST_LOOP, allowance))
        return loop.replace(inner, () => body);
      allowance -= length;
      const copy = (each: number): string =>
        `{ ${keyword} ${counter} = ${each}${suffix};\n${unrollIn(at(body, each))}}\n`;
      return values.map(copy).join('');
    });
  return unrollIn(code).replace(MARKED_INDEX, (index: string, formula: string, length: string) => {
    const value = valueOf(formula);
    // A literal that is out of range is an error, even behind its guard.
    return isI32(value) && value >= 0 && value < valueOf(length) ? `[${value}]` : index;
  });
}
