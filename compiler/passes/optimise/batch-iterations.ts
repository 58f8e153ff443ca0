// A GPU waits for a load only where its value is used, and shader compilers leave a long loop as it is, so each iteration
// waits for its own loads. They do write out a short loop of known length, and then start all its loads together.
import { int, isLiteral } from '../../ir/arithmetic.js';
import { binary, builtin, convert, limitOf, literal, read, select } from '../../ir/build.js';
import { Cloner } from '../../ir/clone.js';
import { Emitter } from '../../ir/emitter.js';
import { sameExpr } from '../../ir/equal.js';
import type { Block, Expr, Kernel, StatementOf, Variable } from '../../ir/nodes.js';
import { mapBlocks, mapPlaces, rewriteBodies } from '../../ir/rewrite.js';
import type { Span } from '../../ir/span.js';
import { assign, breakUnless, countedLoop, when, withoutContinue } from '../../ir/statements.js';
import { scalarOf, U32 } from '../../ir/types.js';
import { jumpsOutOf, someStatement } from '../../ir/walk.js';
import { loadedIndices } from './cost/accesses.js';
import { batchSize, copiesOfBody, hasRoomForCopy, listBatchSize, takesHalfBatch } from './cost/loops.js';
import { foldExpr } from './fold-expr.js';
import { countingOf, hasLongLoop, iterationsOf, withCounter, type Counting } from './loops.js';

type Loop = StatementOf<'loop'>;

interface Batching {
  readonly size: number;
  /** The counter's first value, if that is a literal. */
  readonly first?: Expr;
  /** What does the iterations that are left. */
  readonly rest: (condition: Expr) => Block;
  /** The loop's own condition is wider than the counting's. */
  readonly alwaysHasRest?: boolean;
}

/** These make a thread wait in any case. */
const WAITS = ['barrier', 'uniformLoad', 'atomic', 'subgroup'];

/** Unrolls the innermost long loops in part. Every iteration runs as before, so what is proven of it still holds. */
export function batchIterations(kernel: Kernel, isCoarsened = false): Kernel {
  return rewriteBodies(kernel, (body) => {
    const isLoaded = loadedIndices(body);
    const batchIn = (block: Block): Block =>
      block.flatMap((loop, k) => {
        if (loop.kind !== 'loop' || hasLongLoop(loop.body)) return mapBlocks(loop, batchIn);
        const waits = someStatement([loop], ({ kind }) => WAITS.includes(kind));
        if (waits || iterationsOf(block, k) !== undefined) return loop;
        // While `b` holds, so does `a || b`, which is how an i32 is compared with a u32.
        const { condition } = loop;
        const isEither = condition?.kind === 'binary' && condition.operator === '||';
        const counting = countingOf(isEither ? { ...loop, condition: condition.right } : loop);
        const staysInside = jumpsOutOf(loop.body).every(
          (jump) => jump.kind === 'continue' && jump.label === loop.label,
        );
        if (!counting || !staysInside) return withBodyRepeated(loop);
        if (!isEither && isList(counting) && isLoaded(counting.bound)) return walkList(loop, counting);

        const before = block[k - 1];
        const isSetBefore = before?.kind === 'var' && before.variable === counting.counter;
        const first = isSetBefore && before.value.kind === 'literal' ? before.value : undefined;
        const hasKnownEnds = loop.typicalCount !== undefined || (!!first && counting.bound.kind === 'literal');
        const size = batchSize(counting, hasKnownEnds && isLiteral(counting.step, 1), isCoarsened);
        const rest = (test: Expr): Block => [{ ...loop, condition: isEither ? condition : test, isCounted: false }];
        return size === 1 ? loop : inBatches(loop, counting, { size, first, rest, alwaysHasRest: isEither });
      });
    return batchIn(body);
  });
}

/** Whole batches first, with no test between their iterations. */
function inBatches(loop: Loop, counting: Counting, { size, first, rest, alwaysHasRest }: Batching): Block {
  const { counter, compared, isInclusive, body } = counting;
  const { span } = loop;
  const out = new Emitter(span);
  const [bound, step] = [out.temporary('end', counting.bound), out.temporary('step', counting.step)];
  const condition = binary(isInclusive ? '<=' : '<', compared, bound);
  const one = literal('u32', 1);

  // As unsigned numbers, distances cannot overflow, and a step that is not positive gives too few iterations for a batch.
  const distance = convert(binary('-', bound, compared), 'u32');
  const toLast = isInclusive ? distance : binary('-', distance, one);
  const isUnitStep = step.kind === 'literal' && step.value === 1;
  const isPositive = step.kind === 'literal' && Number(step.value) > 0;
  const steps = isUnitStep
    ? toLast
    : isPositive
      ? binary('/', toLast, literal('u32', Number(step.value)))
      : builtin('intDivide', U32, toLast, convert(step, 'u32'));
  const iterations = isUnitStep && !isInclusive ? distance : binary('+', steps, one);
  // Counting in the loop's own type keeps clear of workarounds/mixed-comparisons.ts.
  const scalar = scalarOf(bound.type);
  const atStart = (expr: Expr): Expr => (first ? withCounter(counter, first).expr(expr) : expr);
  const isFromZero = first && isLiteral(first, 0) && isUnitStep && !isInclusive;
  const countOf = (length: number): Expr =>
    atStart(
      isFromZero
        ? binary('>>', bound, literal('u32', Math.log2(length)))
        : select(condition, convert(binary('/', iterations, literal('u32', length)), scalar), literal(scalar, 0)),
    );
  const hasRest = alwaysHasRest || !isFromZero || bound.kind !== 'literal' || Number(bound.value) % size !== 0;
  const hasHalf = hasRest && takesHalfBatch(counting, size);
  const halves = hasHalf ? out.temporary('halves', countOf(size / 2)) : undefined;
  const batches = out.temporary('batches', halves ? binary('>>', halves, one) : countOf(size));

  const ahead = (count: Expr): Expr =>
    binary('+', read(counter), foldExpr(binary('*', convert(count, scalarOf(counter.type)), step)));
  const batch = (length: number): Block => {
    const [start, inner] = countTo(literal(scalar, length), 'ahead', span);
    const copy = new Emitter(span);
    const current = read(copy.bind(counter.name, ahead(read(start.variable))));
    const cloner = new Cloner((expr) => (expr.kind === 'load' && expr.place.root === counter ? current : expr));
    const [iteration] = cloner.block([{ ...loop, body }]) as [Loop];
    return [
      start,
      {
        ...inner,
        hasHarmlessCounter: isUnitStep,
        label: iteration.label,
        body: [...copy.statements, ...iteration.body],
      },
      assign(counter, ahead(literal('i32', length)), span),
    ];
  };
  const [start, whole] = countTo(batches, 'batch', span);
  out.emit(start, { ...whole, body: batch(size) });
  if (halves) {
    // The sign's bit is in the mask, since a negative bound gives a negative count.
    const isOdd = binary('==', binary('&', halves, literal(scalar, 0x80000001)), literal(scalar, 1));
    out.emit(when(isOdd, batch(size / 2), span));
  }
  return [...out.statements, ...(hasRest ? rest(condition) : [])];
}

/** A loop with no body yet. Nothing else compares its counter, so it needs nothing of workarounds/mixed-comparisons.ts. */
function countTo(end: Expr, name: string, span: Span): [StatementOf<'var'>, Loop] {
  const [start, step] = [0, 1].map((value) => literal(scalarOf(end.type), value));
  const [counter, loop] = countedLoop(end, span, () => [], { name, start, step }) as [StatementOf<'var'>, Loop];
  return [counter, { ...loop, condition: { ...loop.condition!, isUnmatched: true } }];
}

const isList = ({ compared, isInclusive, step, body }: Counting): boolean =>
  compared.kind === 'load' && !isInclusive && isLiteral(step, 1) && hasRoomForCopy(body);

/**
 * A loop whose end comes from memory, as over a sparse row, is short. It first goes as far as the buffers that its
 * counter indexes reach, without their checks. The loop itself then does what is left, which is mostly nothing.
 */
function walkList(loop: Loop, counting: Counting): Block {
  const { counter, compared } = counting;
  const { span } = loop;
  const scalar = scalarOf(counter.type);
  const out = new Emitter(span);
  const end = out.temporary('end', counting.bound);
  const lengths = new Map<Variable, Expr>();
  const body = mapPlaces(new Cloner().block(withoutContinue({ ...loop, body: counting.body })), (place) => {
    const [step, ...path] = place.path;
    const isChecked = place.root.space === 'buffer' && step.kind === 'index' && !step.inRange;
    if (!isChecked || !sameExpr(step.index, compared)) return place;
    lengths.set(place.root, convert(limitOf(place.root, place.root.type), scalar));
    return { ...place, path: [{ ...step, inRange: true }, ...path] };
  });
  const least = [...lengths.values()].reduce((a, b) => builtin('min', end.type, a, b), end);
  const mayBeNegative = scalar === 'i32' && lengths.size > 0;
  const bound = out.temporary('inside', mayBeNegative ? select(binary('<', compared, int(0)), compared, least) : least);

  const continuing = [assign(counter, binary('+', compared, counting.step), span)];
  const inside: Loop = { ...loop, label: { ...loop.label }, condition: binary('<', compared, bound), body, continuing };
  const size = listBatchSize(counting);
  const rest = (test: Expr): Block => {
    const [start, few] = countTo(literal(scalar, size - 1), 'ahead', span);
    return [start, { ...few, body: [breakUnless(test, few), ...body, ...continuing], isCounted: false }];
  };
  out.emit(
    ...(size === 1 ? withBodyRepeated(inside) : inBatches(inside, { ...counting, bound, body }, { size, rest })),
  );
  if (lengths.size > 0) out.emit({ ...loop, condition: binary('<', compared, end), isCounted: false });
  return out.statements;
}

/** For a loop that may end at any time. Its jump back, and the iteration count that WebGPU adds, are paid less often. */
function withBodyRepeated(loop: Loop): Block {
  const { condition, body, continuing, breakIf } = loop;
  if (breakIf || jumpsOutOf(body).some(({ kind }) => kind === 'continue')) return [loop];
  const next = [...continuing, ...(condition ? [breakUnless(condition, loop)] : [])];
  const copies = Array.from({ length: copiesOfBody(loop) - 1 }, () => new Cloner().block([...body, ...next]));
  return [{ ...loop, body: [...copies.flat(), ...body], isCounted: false }];
}
