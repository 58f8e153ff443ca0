// A value as one word for each of its scalars, with no padding. Loops go through its arrays, so the code stays short.
import { int, plus, times } from '../ir/arithmetic.js';
import { convert, extend, limitOf, load } from '../ir/build.js';
import type { Block, Expr, Place } from '../ir/nodes.js';
import { scalarCount } from '../ir/scalars-of.js';
import { countedLoop, safeIndex, stepTo, storeTo } from '../ir/statements.js';
import { membersOf, memberType, type StructType } from '../ir/types.js';
import { stepsOf } from '../ir/walk.js';
import { fromWords, toWords } from './words.js';

const wordsBefore = ({ fields }: StructType, field: number): number =>
  fields.slice(0, field).reduce((sum, { type }) => sum + scalarCount(type), 0);

/** The i32 number of the place's first word in its variable. */
export const firstWordOf = (place: Pick<Place, 'root' | 'path'>): Expr =>
  stepsOf(place).reduce(
    (word, [step, outer]) =>
      step.kind === 'field'
        ? plus(word, wordsBefore(outer as StructType, step.field))
        : plus(word, times(convert(step.index, 'i32'), scalarCount(memberType(outer)))),
    int(0),
  );

function eachLeaf(place: Place, first: Expr, visit: (leaf: Place, first: Expr) => Block): Block {
  const { root, type, span } = place;
  if (type.kind === 'scalar' || type.kind === 'vector') return visit(place, first);
  if (type.kind === 'struct')
    return membersOf(type).flatMap((k) =>
      eachLeaf(extend(place, stepTo(type, k)), plus(first, wordsBefore(type, k)), visit),
    );
  return countedLoop(limitOf(root, type), span, (k) =>
    eachLeaf(extend(place, safeIndex(k)), plus(first, times(k, scalarCount(memberType(type)))), visit),
  );
}

/** Hands over each word of the place. Their numbers start at `first`. */
export const writeDense = (from: Place, first: Expr, put: (number: Expr, word: Expr) => Block): Block =>
  eachLeaf(from, first, (leaf, at) => toWords(load(leaf)).flatMap((word, k) => put(plus(at, k), word)));

/** Fills the place from the words whose numbers start at `first`. */
export const readDense = (to: Place, first: Expr, get: (number: Expr) => Expr): Block =>
  eachLeaf(to, first, (leaf, at) => [
    storeTo(
      leaf,
      fromWords(leaf.type, (k) => get(plus(at, k))),
      to.span,
    ),
  ]);
