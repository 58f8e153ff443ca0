// A GPU waits for a load only where its value is used, and shader compilers leave a long loop as it is, so each iteration
// waits for its own loads. They do write out a short loop of known length, and then start all its loads together.
import { isLiteral } from '../../ir/arithmetic.js';
import { binary, builtin, convert, literal, read, select } from '../../ir/build.js';
import { Cloner } from '../../ir/clone.js';
import { Emitter } from '../../ir/emitter.js';
import type { Block, Expr, Kernel, StatementOf } from '../../ir/nodes.js';
import { mapBlocks, rewriteBodies } from '../../ir/rewrite.js';
import { assign, breakUnless, countedLoop } from '../../ir/statements.js';
import { scalarOf, U32 } from '../../ir/types.js';
import { jumpsOutOf, someStatement } from '../../ir/walk.js';
import { batchSize, copiesOfBody } from './cost.js';
import { foldExpr } from './fold-expr.js';
import { countingOf, hasLongLoop, iterationsOf, withCounter, type Counting } from './loops.js';

type Loop = StatementOf<'loop'>;

interface Batching {
  readonly size: number;
  /** The counter's first value, if that is a literal. */
  readonly first: Expr | undefined;
  /** The loop's own condition is wider than the counting's. */
  readonly keepsCondition: boolean;
}

/** These make a thread wait in any case. */
const WAITS = ['barrier', 'uniformLoad', 'atomic', 'subgroup'];

/** Unrolls the innermost long loops in part. Every iteration runs as before, so what is proven of it still holds. */
export function batchIterations(kernel: Kernel, isCoarsened = false): Kernel {
  const batchIn = (block: Block): Block =>
    block.flatMap((statement, k) => {
      if (statement.kind !== 'loop' || hasLongLoop(statement.body)) return mapBlocks(statement, batchIn);
      const waits = someStatement([statement], ({ kind }) => WAITS.includes(kind));
      if (waits || iterationsOf(block, k) !== undefined) return statement;
      // While `b` holds, so does `a || b`, which is how an i32 is compared with a u32.
      const { condition } = statement;
      const isEither = condition?.kind === 'binary' && condition.operator === '||';
      const counting = countingOf(isEither ? { ...statement, condition: condition.right } : statement);
      const staysInside = jumpsOutOf(statement.body).every(
        (jump) => jump.kind === 'continue' && jump.label === statement.label,
      );
      if (!counting || !staysInside) return withBodyRepeated(statement);
      const before = block[k - 1];
      const isSetBefore = before?.kind === 'var' && before.variable === counting.counter;
      const first = isSetBefore && before.value.kind === 'literal' ? before.value : undefined;
      const hasKnownEnds = statement.typicalCount !== undefined || (!!first && counting.bound.kind === 'literal');
      const isKnown = hasKnownEnds && isLiteral(counting.step, 1);
      const size = batchSize(counting, isKnown, isCoarsened);
      return size === 1 ? statement : inBatches(statement, counting, { size, first, keepsCondition: isEither });
    });
  return rewriteBodies(kernel, batchIn);
}

/** Whole batches first, with no test between their iterations. The loop itself then does what is left. */
function inBatches(loop: Loop, counting: Counting, { size, first, keepsCondition }: Batching): Block {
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
  const steps = isUnitStep ? toLast : builtin('intDivide', U32, toLast, convert(step, 'u32'));
  const iterations = isUnitStep && !isInclusive ? distance : binary('+', steps, one);
  // Counting in the loop's own type keeps clear of workarounds/mixed-comparisons.ts.
  const scalar = scalarOf(bound.type);
  const whole = convert(binary('/', iterations, literal('u32', size)), scalar);
  const atStart = (expr: Expr): Expr => (first ? withCounter(counter, first).expr(expr) : expr);
  const isFromZero = first && isLiteral(first, 0) && isUnitStep && !isInclusive;
  const batches = out.temporary(
    'batches',
    atStart(
      isFromZero ? binary('>>', bound, literal('u32', Math.log2(size))) : select(condition, whole, literal(scalar, 0)),
    ),
  );
  const hasRest = keepsCondition || !isFromZero || bound.kind !== 'literal' || Number(bound.value) % size !== 0;

  const ahead = (count: Expr): Expr =>
    binary('+', read(counter), foldExpr(binary('*', convert(count, scalarOf(counter.type)), step)));
  const counted = (name: string): { name: string; start: Expr; step: Expr } => ({
    name,
    start: literal(scalar, 0),
    step: literal(scalar, 1),
  });
  const batch = (): Block => {
    const [start, inner] = countedLoop(literal(scalar, size), span, () => [], counted('ahead')) as [
      StatementOf<'var'>,
      Loop,
    ];
    const copy = new Emitter(span);
    const current = read(copy.bind(counter.name, ahead(read(start.variable))));
    const cloner = new Cloner((expr) => (expr.kind === 'load' && expr.place.root === counter ? current : expr));
    const [iteration] = cloner.block([{ ...loop, body }]) as [Loop];
    return [
      start,
      { ...inner, label: iteration.label, body: [...copy.statements, ...iteration.body] },
      assign(counter, ahead(literal('i32', size)), span),
    ];
  };
  return [
    ...out.statements,
    ...countedLoop(batches, span, batch, counted('batch')),
    ...(hasRest ? [{ ...loop, condition: keepsCondition ? loop.condition : condition, isCounted: false }] : []),
  ];
}

/** For a loop that may end at any time. Its jump back, and the iteration count that WebGPU adds, are paid less often. */
function withBodyRepeated(loop: Loop): Block {
  const { condition, body, continuing, breakIf } = loop;
  if (breakIf || jumpsOutOf(body).some(({ kind }) => kind === 'continue')) return [loop];
  const next = [...continuing, ...(condition ? [breakUnless(condition, loop)] : [])];
  const copies = Array.from({ length: copiesOfBody(loop) - 1 }, () => new Cloner().block([...body, ...next]));
  return [{ ...loop, body: [...copies.flat(), ...body], isCounted: false }];
}
