// Loads the words of an invocation's groups, which may start anywhere in a word.
import { plus } from '../../../ir/arithmetic.js';
import { binary, load, read } from '../../../ir/build.js';
import { upTo } from '../../../ir/collections.js';
import { Emitter } from '../../../ir/emitter.js';
import type { Block, Expr, Variable } from '../../../ir/nodes.js';
import { assign, when } from '../../../ir/statements.js';
import { shifted, uint } from '../../../memory/bit-fields.js';
import { shiftAt, type Run } from './run.js';
import { wordOf } from './variable.js';

export interface LoadedGroups {
  /** Of each group, once `align` has run. */
  readonly words: readonly (readonly Expr[])[];
  /** It waits for the loads, so those of all buffers had better start first. */
  readonly align: Block;
}

/** Each group has `size` words, and starts its `distance` in words after the run. */
export function loadGroups(
  buffer: Variable,
  { first, byte }: Run,
  distances: readonly Expr[],
  size: number,
  out: Emitter,
): LoadedGroups {
  const at = (word: Expr, distance: Expr): Expr => load(wordOf(buffer, plus(word, distance)));
  const groups = distances.map((distance) => upTo(size).map((k) => out.local('bits', at(plus(first, k), distance))));
  const words = groups.map((each) => each.map(read));
  if (!byte) return { words, align: [] };

  const moves = new Emitter(out.span);
  const shift = out.temporary('shift', shiftAt(byte));
  // A GPU multiplies beside its shifts.
  const up = moves.temporary('up', shifted(uint(1), '<<', binary('-', uint(32), shift)));
  const ends = distances.map((distance) => moves.temporary('bits', at(plus(first, size), distance)));
  groups.forEach((each, r) =>
    each.forEach((word, k) => {
      const high = binary('*', words[r].at(k + 1) ?? ends[r], up);
      moves.emit(assign(word, binary('+', high, shifted(read(word), '>>', shift)), out.span));
    }),
  );
  return { words, align: [when(binary('!=', shift, uint(0)), moves.statements, out.span)] };
}
