// A shader spells out every word that a load or store moves. So a large one becomes a loop over smaller ones.
import { int, plus } from '../../ir/arithmetic.js';
import { extend, follow, load, placeOf, read } from '../../ir/build.js';
import { upTo } from '../../ir/collections.js';
import { lowerExpressions } from '../../ir/emitter.js';
import type { Block, Kernel, Place, Step } from '../../ir/nodes.js';
import { mapIndices } from '../../ir/rewrite.js';
import { countedLoop, safeIndex, stepTo, storeTo } from '../../ir/statements.js';
import { membersOf, memberType } from '../../ir/types.js';
import { strideInWords } from '../../memory/words.js';
import { assemble } from '../../passes/lower/retype.js';
import { isMemory } from './own-indices.js';

const MAX_WORDS = 512;
/** Each iteration of a loop that scatters is a phase, so it stores this much. */
const WORDS_IN_ITERATION = 64;

const isLarge = ({ root, type }: Place): boolean => isMemory(root) && strideInWords(type) > MAX_WORDS;

export function splitLargeAccesses(kernel: Kernel): Kernel {
  const body = lowerExpressions(
    kernel.body,
    (expr, out) => {
      if (expr.kind !== 'load' || !isLarge(expr.place)) return expr;
      const place = out.temporaryIndices(expr.place);
      return assemble(expr.type, out, (path) => load(follow(place, path)));
    },
    (statement, out) => {
      if (statement.kind !== 'store' || !isLarge(statement.place)) return statement;
      const to = mapIndices(statement.place, (index) => read(out.bind('index', index)));
      return copy(placeOf(out.bind('stored', statement.value), statement.span), to);
    },
  );
  return { ...kernel, body };
}

function copy(from: Place, to: Place): Block {
  const { type, span } = from;
  if (strideInWords(type) <= WORDS_IN_ITERATION) return [storeTo(to, load(from), span)];
  const copyMember = (step: Step): Block => copy(extend(from, step), extend(to, step));
  if (type.kind !== 'array') return membersOf(type).flatMap((k) => copyMember(stepTo(type, k)));
  const step = Math.max(1, Math.floor(WORDS_IN_ITERATION / strideInWords(memberType(type))));
  const rest = type.length! % step;
  const end = type.length! - rest;
  return [
    ...countedLoop(end, span, (first) => upTo(step).flatMap((k) => copyMember(safeIndex(plus(first, k)))), {
      step: int(step),
    }),
    ...upTo(rest).flatMap((k) => copyMember(safeIndex(end + k))),
  ];
}
