// A short loop up to a `Const` is written out only once the runtime has its value. So its narrow loads are joined by
// loops too: one fetches the words of a stretch into registers, and the next takes its elements from those. Its narrow
// stores gather in registers likewise.
import { isIntegerScalar } from '../../../analysis/facts.js';
import { literalOf } from '../../../builtins/forms.js';
import { int, isLiteral, plus, times } from '../../../ir/arithmetic.js';
import {
  binary,
  builtin,
  convert,
  extend,
  isInside,
  lengthOf,
  load,
  placeOf,
  read,
  select,
  startOf,
  zero,
} from '../../../ir/build.js';
import { sizeOf } from '../../../ir/clone.js';
import { Emitter } from '../../../ir/emitter.js';
import { sameExpr } from '../../../ir/equal.js';
import { isReinterpretation } from '../../../ir/marks.js';
import type { Block, Expr, ExprOf, Place, Statement, StatementOf, Variable } from '../../../ir/nodes.js';
import { mapBlocks, mapExpressions, mapOperands, rewriteExpr } from '../../../ir/rewrite.js';
import type { Span } from '../../../ir/span.js';
import { assign, countedLoop, declare, elementAt, storeTo, when } from '../../../ir/statements.js';
import { arrayType, I32, scalarOf, U32 } from '../../../ir/types.js';
import {
  assignedIn,
  collect,
  declaredIn,
  expressionsOf,
  indicesOf,
  isBarrier,
  isLoop,
  jumpsOutOf,
  someExpr,
  someStatement,
} from '../../../ir/walk.js';
import { extractField, fieldBits, shifted, uint, type SmallKind } from '../../../memory/bit-fields.js';
import { offsetOf } from '../../../memory/layout.js';
import { narrowAt } from '../../../memory/narrow.js';
import { countingOf, iterationsOf, staysLoop, withCounter, type Counting } from '../../optimise/loops.js';
import { changingReads } from '../../optimise/reuse-loads.js';
import { MOST_BYTES, splitSum } from './own-blocks.js';
import { bitsAcross, shiftAt } from './run.js';
import { wordOf } from './variable.js';

type Load = ExprOf<'load'>;
type Loop = StatementOf<'loop'>;

/** In statements and expressions. */
const [LARGEST_BODY, LARGEST_INDEX] = [250, 40];
/** In bytes, from one iteration's elements to the next's. */
const LONGEST_STEP = 8;
/** Of a loop around such loops, as a batch is. A driver would find it too large to write out. */
const MOST_OUTER_ITERATIONS = 8;

/** Loads from one buffer, or a store to it, at `base + factor × counter`, each plus a small number. */
interface Walk {
  readonly buffer: Variable;
  readonly base: Expr;
  readonly factor: number;
  readonly offsets: Map<Expr, number>;
}

/** `loadsOf` gives the candidates that run whenever the expression does. Each of the `outputs` is never read. */
export function joinConstantRuns(body: Block, loadsOf: (expr: Expr) => Load[], outputs: readonly Variable[]): Block {
  const mayChange = changingReads(body);
  // Every loop fills these before it reads them, so all can share a few.
  const registers: Variable[] = [];
  // A whole word would overtake the parts of it that an earlier store has left held.
  const once = outputs.filter((buffer) => collect(body, (each) => isStoreTo([buffer], each) && each).size === 1);
  const joinIn = (block: Block, gathered: readonly Variable[]): Block =>
    block.flatMap((original, k) => {
      const loop = mapBlocks(original, (inner) => joinIn(inner, isLoop(original) ? [] : gathered));
      const start = block[k - 1];
      if (loop.kind !== 'loop' || start?.kind !== 'var') return loop;
      if ([...assignedIn(loop.body)].some((each) => registers.includes(each))) {
        const isShort = (iterationsOf(block, k) ?? Infinity) <= MOST_OUTER_ITERATIONS;
        return isShort && !someStatement(loop.body, staysLoop) ? { ...loop, unrollsLater: true } : loop;
      }
      const counting = Number.isFinite(loop.typicalCount) ? countingOf(loop) : undefined;
      if (counting?.counter !== start.variable || !isPlain(counting, start.value)) return loop;
      const stores = isLiteral(counting.step, 1) ? gathered : [];
      const accessesIn = (each: Statement): Load[] => [
        ...expressionsOf(each).flatMap(loadsOf),
        ...(isStoreTo(stores, each) ? [load(each.place) as Load] : []),
      ];
      const walks = walksIn(loop, counting, accessesIn, mayChange).filter(
        ({ buffer, factor }) => factor === 1 || !stores.includes(buffer),
      );
      while (registers.length < walks.length)
        registers.push({ name: 'near', type: arrayType(U32, MOST_BYTES / 4), space: 'local', span: loop.span });
      return walks.length > 0 ? inStretches(counting, start.value, walks, registers, loop.span) : loop;
    });
  const joined = joinIn(body, once);
  return [...registers.map((each) => declare(each, zero(each.type))), ...joined];
}

const isStoreTo = (buffers: readonly Variable[], statement: Statement): statement is StatementOf<'store'> =>
  statement.kind === 'store' && buffers.includes(statement.place.root);

const stepOf = ({ step }: Counting): number => literalOf(step) ?? 0;

function isPlain(counting: Counting, start: Expr): boolean {
  const { counter, bound, body } = counting;
  const maySwapSign = scalarOf(counter.type) !== scalarOf(bound.type) && !isLiteral(start, 0);
  const isStraight = !someStatement(body, (each) => isLoop(each) || isBarrier(each)) && jumpsOutOf(body).length === 0;
  return stepOf(counting) > 0 && !maySwapSign && isStraight && sizeOf(body) <= LARGEST_BODY;
}

/** The loop, as many iterations at a time as the registers have room for. Each walk has those at its position. */
function inStretches(
  counting: Counting,
  start: Expr,
  walks: readonly Walk[],
  registers: readonly Variable[],
  span: Span,
): Block {
  const { counter, bound, isInclusive, body } = counting;
  const [step, out] = [stepOf(counting), new Emitter(span)];
  const first = out.temporary('first', convert(start, 'i32'));
  const end = builtin('max', I32, plus(convert(bound, 'i32'), Number(isInclusive)), first);
  const distance = plus(isLiteral(first, 0) ? end : binary('-', end, first), step - 1);
  const total = out.temporary('total', step === 1 ? distance : binary('/', distance, int(step)));
  const counterAt = (iteration: Expr): Expr => plus(first, times(iteration, step));
  const most = Math.floor(MOST_BYTES / Math.max(...walks.map((walk) => bytesOf(walk) * walk.factor * step)));
  const written = assignedIn(body);

  const inRegisters = (iteration: Expr): Block => {
    const replace = (expr: Expr): Expr => {
      const k = walks.findIndex(({ offsets }) => offsets.has(expr));
      if (k < 0) return mapOperands(expr, replace);
      const { factor, offsets } = walks[k];
      return elementOf(walks[k], registers[k], plus(times(iteration, factor * step), offsets.get(expr)!));
    };
    return body.map((original) => {
      const statement = mapExpressions(original, replace);
      const k = walks.findIndex(({ buffer }) => isStoreTo([buffer], statement));
      return k >= 0 && statement.kind === 'store'
        ? append(walks[k], registers[k], iteration, statement.value, span)
        : statement;
    });
  };
  const stretch = (done: Expr, ahead: Emitter): Block => {
    const count = ahead.temporary('count', builtin('min', I32, binary('-', total, done), int(most)));
    const behind = new Emitter(span);
    walks.forEach((walk, k) => {
      const [move, into] = written.has(walk.buffer) ? [flush, behind] : [fetch, ahead];
      const from = into.temporary('start', plus(walk.base, times(counterAt(done), walk.factor)));
      const toLast = plus(times(plus(count, -1), walk.factor * step), Math.max(...walk.offsets.values()));
      move(walk, from, into.temporary('last', toLast), registers[k], into);
    });
    const iterations = writtenOut(count, span, (iteration, each) => {
      const current = each.local(counter.name, convert(counterAt(plus(done, iteration)), scalarOf(counter.type)));
      return withCounter(counter, read(current)).block(inRegisters(iteration));
    });
    return [...iterations, ...behind.statements];
  };
  const after = assign(counter, convert(counterAt(total), scalarOf(counter.type)), span);
  return [...out.statements, ...writtenOut(total, span, stretch, most), after];
}

/** The counter must not reach the source's own code but through a `var`. */
const writtenOut = (end: Expr, span: Span, body: (counter: Expr, out: Emitter) => Block, step = 1): Block =>
  countedLoop(end, span, body, { step: int(step) }).map((each) =>
    each.kind === 'loop' ? { ...each, unrollsLater: true, hasHarmlessCounter: true } : each,
  );

/** As `rest + factor × counter`. The rest may still hold the counter. */
function splitCounter(index: Expr, counter: Variable): [rest: Expr, factor: number] {
  if (isReinterpretation(index)) return splitCounter(index.operand, counter);
  if (index.kind === 'load' && index.place.root === counter) return [int(0), 1];
  const whole: [Expr, number] = [convert(index, 'i32'), 0];
  if (index.kind !== 'binary' || !['+', '-', '*'].includes(index.operator)) return whole;
  const [[a, m], [b, n]] = [index.left, index.right].map((side) => splitCounter(side, counter));
  if (m === 0 && n === 0) return whole;
  if (index.operator === '+') return [plus(a, b), m + n];
  if (index.operator === '-') return [binary('-', a, b), m - n];
  const [number, factor] = m === 0 ? [a, n] : [b, m];
  return number.kind === 'literal' && m * n === 0 ? [times(a, b), factor * Number(number.value)] : whole;
}

function walksIn(
  loop: Loop,
  counting: Counting,
  accessesIn: (statement: Statement) => Load[],
  mayChange: (expr: Expr) => boolean,
): Walk[] {
  const [{ counter }, step] = [counting, stepOf(counting)];
  const changed = new Set([...assignedIn([loop]), ...declaredIn(loop.body)]);
  const varies = (expr: Expr): boolean => mayChange(expr) || (expr.kind === 'load' && changed.has(expr.place.root));
  const definitions = new Map<Variable, Expr>();
  const resolved = (root: Expr): Expr =>
    rewriteExpr(root, (expr) => (expr.kind === 'load' && definitions.get(expr.place.root)) || expr);

  const walks: Walk[] = [];
  for (const statement of loop.body) {
    for (const each of accessesIn(statement)) {
      const [rest, factor] = splitCounter(resolved(indicesOf(each.place)[0]), counter);
      const [[base, offset], buffer] = [splitSum(rest), each.place.root];
      if (factor <= 0 || factor * step * offsetOf(buffer.type, 1) > LONGEST_STEP || someExpr(base, varies)) continue;
      const isNear = ({ offsets }: Walk): boolean =>
        [...offsets.values()].every((other) => Math.abs(other - offset) < factor * step);
      const known = walks.find(
        (walk) => walk.buffer === buffer && walk.factor === factor && sameExpr(walk.base, base) && isNear(walk),
      );
      if (known) known.offsets.set(each, offset);
      else walks.push({ buffer, base, factor, offsets: new Map([[each, offset]]) });
    }
    if (statement.kind !== 'let' || !isIntegerScalar(statement.value.type)) continue;
    const value = resolved(statement.value);
    if (sizeOf([{ ...statement, value }]) <= LARGEST_INDEX) definitions.set(statement.variable, value);
  }
  return walks.map((walk) => {
    const least = Math.min(...walk.offsets.values());
    const offsets = new Map([...walk.offsets].map(([expr, offset]) => [expr, offset - least]));
    return { ...walk, base: plus(walk.base, least), offsets };
  });
}

const placesOf = ({ offsets }: Walk): Load['place'][] => [...offsets.keys()].map((expr) => (expr as Load).place);
const kindOf = (walk: Walk): SmallKind => narrowAt(placesOf(walk)[0]) ?? 'f16';
const bytesOf = ({ buffer }: Walk): number => offsetOf(buffer.type, 1);

/** The word that has that element of a stretch, and how far up it is. */
function positionOf(walk: Walk, element: Expr): [word: Expr, shift: Expr] {
  const inWord = 4 / bytesOf(walk);
  return [shifted(element, '>>', Math.log2(inWord)), uint(times(binary('&', element, int(inWord - 1)), 32 / inWord))];
}

function elementOf(walk: Walk, registers: Variable, element: Expr): Expr {
  const [word, shift] = positionOf(walk, element);
  return extractField(load(elementAt(registers, word)), shift, kindOf(walk));
}

/** The elements before it are in the registers already. */
function append(walk: Walk, registers: Variable, element: Expr, value: Expr, span: Span): Statement {
  const [word, up] = positionOf(walk, element);
  const before = select(binary('==', up, uint(0)), uint(0), load(elementAt(registers, word)));
  return storeTo(
    elementAt(registers, word),
    binary('|', before, shifted(fieldBits(value, kindOf(walk)), '<<', up)),
    span,
  );
}

const isProven = (walk: Walk): boolean =>
  placesOf(walk).every(({ path: [step] }) => step.kind === 'index' && step.inRange);

const areInside = ({ buffer }: Walk, start: Expr, last: Expr): Expr =>
  isInside(start, binary('-', lengthOf(buffer), last));

const placeAt = (walk: Walk, index: Expr): Place =>
  extend(placeOf(walk.buffer), { kind: 'index', index, inRange: isProven(walk) });

const byteOf = (walk: Walk, index: Expr): Expr => uint(times(plus(startOf(walk.buffer), index), bytesOf(walk)));

const wordAt = (byte: Expr, out: Emitter): Expr => out.temporary('word', convert(shifted(byte, '>>', 2), 'i32'));

/** Puts the elements from `start` to `last` further in the registers. Near an end of the buffer, each is loaded by itself. */
function fetch(walk: Walk, start: Expr, last: Expr, registers: Variable, out: Emitter): void {
  const [{ span }, { buffer }] = [out, walk];
  const together = new Emitter(span);
  const byte = together.temporary('byte', byteOf(walk, start));
  const firstWord = wordAt(byte, together);
  const shift = together.temporary('shift', shiftAt(byte));
  const low = together.local('low', load(wordOf(buffer, firstWord)));
  const whole = together.temporary('whole', positionOf(walk, last)[0]);
  const keep = (k: Expr, next: Expr, each: Emitter): Block => {
    const high = each.temporary('high', load(wordOf(buffer, next)));
    return [storeTo(elementAt(registers, k), bitsAcross(read(low), high, shift), span), assign(low, high, span)];
  };
  together.emit(...writtenOut(whole, span, (k, each) => keep(k, plus(firstWord, plus(k, 1)), each)));
  // The last elements may reach into one more word, which may otherwise not exist.
  const lastWord = wordAt(binary('+', byte, uint(times(last, bytesOf(walk)))), together);
  together.emit(...keep(whole, lastWord, together));
  if (isProven(walk)) return out.emit(...together.statements);

  const apart = writtenOut(plus(last, 1), span, (k) => [
    append(walk, registers, k, load(placeAt(walk, plus(start, k))), span),
  ]);
  out.emit(when(areInside(walk, start, last), together.statements, span, apart));
}

/** Stores those elements from the registers: as words if they fill whole ones, and otherwise one by one. */
function flush(walk: Walk, start: Expr, last: Expr, registers: Variable, out: Emitter): void {
  const { span } = out;
  const count = plus(last, 1);
  const byte = out.temporary('byte', byteOf(walk, start));
  const first = wordAt(byte, out);
  const fills = binary('==', binary('&', binary('|', byte, uint(times(count, bytesOf(walk)))), uint(3)), uint(0));
  const words = writtenOut(positionOf(walk, count)[0], span, (k) => [
    storeTo(wordOf(walk.buffer, plus(first, k)), load(elementAt(registers, k)), span),
  ]);
  // A copy, since an array that a real loop indexes leaves the registers.
  const apart = new Emitter(span);
  const copy = apart.local('words', read(registers));
  apart.emit(
    ...countedLoop(count, span, (k) => [storeTo(placeAt(walk, plus(start, k)), elementOf(walk, copy, k), span)]),
  );
  out.emit(
    when(isProven(walk) ? fills : binary('&&', fills, areInside(walk, start, last)), words, span, apart.statements),
  );
}
