// Ways for an invocation's groups to store their words.
import { int, plus, times } from '../../../ir/arithmetic.js';
import { along, binary, convert, load, unary } from '../../../ir/build.js';
import { upTo } from '../../../ir/collections.js';
import { Emitter } from '../../../ir/emitter.js';
import type { Block, Expr, Variable } from '../../../ir/nodes.js';
import { elementAt, storeTo, when } from '../../../ir/statements.js';
import { onesOf, shifted, uint } from '../../../memory/bit-fields.js';
import { bitsAcross, shiftAt } from './run.js';
import { wordOf } from './variable.js';

/** A group's elements as words, and the index of the buffer's word in which they start. */
export interface GroupWords {
  readonly start: Expr;
  readonly words: readonly Expr[];
}

export function storePlainly(buffer: Variable, groups: readonly GroupWords[], out: Emitter): void {
  for (const { start, words } of groups)
    out.emit(...words.map((word, k) => storeTo(wordOf(buffer, plus(start, k)), word, out.span)));
}

/**
 * By way of shared memory, so that neighbouring invocations store neighbouring words. The groups of a workgroup's row leave no gap.
 * With `byte` they may start inside a word, as far into it as that address is, and the stage has one word to spare.
 */
export function storeByWay(
  stage: Variable,
  [invocations, rows]: readonly number[],
  buffer: Variable,
  groups: readonly GroupWords[],
  out: Emitter,
  byte?: Expr,
): void {
  const [own, { span }, size] = [along('localId', 0), out, groups[0].words.length];
  const row = times(along('localId', 1), rows > 1 ? groups.length * size * invocations : 0);
  groups.forEach(({ words }, r) => {
    const slot = plus(row, times(plus(own, r * invocations), size));
    out.emit(...words.map((word, k) => storeTo(elementAt(stage, plus(slot, k)), word, span)));
  });
  out.emit({ kind: 'barrier', memory: 'shared', span });
  const start = out.temporary('word', plus(groups[0].start, times(own, int(1 - size))));
  const offsets = upTo(groups.length * size).map((k) => k * invocations);
  const staged = (slot: Expr | number): Expr => load(elementAt(stage, plus(row, slot)));
  if (!byte)
    return out.emit(...offsets.map((k) => storeTo(wordOf(buffer, plus(start, k)), staged(plus(own, k)), span)));

  const shift = out.temporary('shift', shiftAt(uint(byte)));
  const back = out.temporary('shift', shiftAt(uint(times(byte, -1))));
  const startsInside = binary('!=', shift, uint(0));
  const next = out.temporary('word', plus(start, convert(startsInside, 'i32')));
  const stores = offsets.map((k) =>
    storeTo(wordOf(buffer, plus(next, k)), bitsAcross(staged(plus(own, k)), staged(plus(own, k + 1)), back), span),
  );
  // Only the words at the row's two ends are shared. Clearing and then setting its part waits for no load.
  const replace = (index: Expr, part: (word: Expr) => Expr, word: Expr): Block => [
    { kind: 'atomic', operation: 'and', place: wordOf(buffer, index), args: [unary('~', part(onesOf(4)))], span },
    { kind: 'atomic', operation: 'or', place: wordOf(buffer, index), args: [part(word)], span },
  ];
  const last = offsets.at(-1)!;
  const ends = [
    ...replace(plus(start, 1 - invocations), (word) => shifted(word, '<<', shift), staged(0)),
    ...replace(plus(next, last), (word) => shifted(word, '>>', back), staged(plus(own, last))),
  ];
  const hasEnds = binary('&&', startsInside, binary('==', own, int(invocations - 1)));
  out.emit(...stores.slice(0, -1), when(hasEnds, ends, span, stores.slice(-1)));
}

/** For groups that may start inside a word, as far into it as the address `byte` is. */
export function storeAnywhere(byte: Expr, buffer: Variable, groups: readonly GroupWords[], out: Emitter): void {
  const shift = out.temporary('shift', shiftAt(uint(byte)));
  const [plainly, across] = [new Emitter(out.span), new Emitter(out.span)];
  storePlainly(buffer, groups, plainly);
  storeAcrossWords(shift, buffer, groups, across);
  out.emit(when(binary('==', shift, uint(0)), plainly.statements, out.span, across.statements));
}

/**
 * For groups that start so many bits, and not none, into a word. No other thread changes their part of it, so flipping the
 * bits that differ needs no second try.
 */
function storeAcrossWords(shift: Expr, buffer: Variable, groups: readonly GroupWords[], out: Emitter): void {
  const { span } = out;
  const back = out.temporary('shift', binary('-', uint(32), shift));
  const [up, down] = [
    (word: Expr): Expr => shifted(word, '<<', shift),
    (word: Expr): Expr => shifted(word, '>>', back),
  ];
  const ends = groups.flatMap(({ start, words }) =>
    [
      { index: start, part: up, word: words[0] },
      { index: plus(start, words.length), part: down, word: words.at(-1)! },
    ].map((end) => ({ ...end, old: out.temporary('bits', load(wordOf(buffer, end.index))) })),
  );
  for (const { index, part, word, old } of ends) {
    const flips = binary('^', binary('&', old, part(onesOf(4))), part(word));
    out.emit({ kind: 'atomic', operation: 'xor', place: wordOf(buffer, index), args: [flips], span });
  }
  const inner = ({ start, words }: GroupWords): GroupWords => ({
    start: plus(start, 1),
    words: words.slice(1).map((word, k) => binary('|', down(words[k]), up(word))),
  });
  storePlainly(buffer, groups.map(inner), out);
}
