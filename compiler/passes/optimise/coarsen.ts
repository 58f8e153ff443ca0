// Thread coarsening. One thread with one small element does not keep enough loads in flight to use a GPU's bandwidth.
// A kernel that cannot observe its workgroup cannot tell how its threads are interleaved either, so one invocation may
// run several in step.
import type { Triple } from '../../../runtime/core/format.js';
import { Ownership } from '../../analysis/ownership.js';
import { Values, type Value } from '../../analysis/values.js';
import { binary, builtin, construct, isInside, literal, read, swizzle, unary, vectorInput } from '../../ir/build.js';
import { Cloner } from '../../ir/clone.js';
import type { Block, Expr, Kernel, Statement, Variable } from '../../ir/nodes.js';
import { mapExpressions } from '../../ir/rewrite.js';
import type { Span } from '../../ir/span.js';
import { countedLoop, untilReturn, when } from '../../ir/statements.js';
import { I32, VEC3I } from '../../ir/types.js';
import { blocksOf, jumpsOutOf, someExpr, walkPlaces } from '../../ir/walk.js';
import { foldExpr } from './fold-expr.js';
import { Emitter } from '../../ir/emitter.js';

export interface Coarsening {
  /** How many of the launch's threads an invocation runs. They lie a workgroup's extent apart along the axis. */
  readonly count: number;
  readonly axis: number;
  readonly workgroupSize: Triple;
}

export function coveredThreads({ count, axis, workgroupSize: [x, y, z] }: Coarsening): Triple {
  return [axis === 0 ? x * count : x, axis === 1 ? y * count : y, axis === 2 ? z * count : z];
}

/**
 * An invocation whose threads all pass the kernel's opening guards, and all have their indices in range, takes a path
 * where each statement's loads go ahead of its stores. Any other runs its threads one by one. Runs before `useRanges`,
 * which then finds the first path free of checks.
 */
export function coarsenThreads(kernel: Kernel, coarsening: Coarsening): Kernel {
  const { count, axis, workgroupSize } = coarsening;
  const { span } = kernel;
  const out = new Emitter(span);
  const along = (name: 'workgroupId' | 'localId' | 'threadCount', k: number): Expr => swizzle(vectorInput(name), [k]);
  const first = coveredThreads(coarsening).map((extent, k) => {
    const start = foldExpr(binary('*', along('workgroupId', k), literal('i32', extent)));
    return read(out.bind(`first_${'xyz'[k]}`, binary('+', start, along('localId', k))));
  });
  const idAt = (step: Expr): Expr =>
    foldExpr(binary('+', first[axis], foldExpr(binary('*', step, literal('i32', workgroupSize[axis])))));
  const clonerFor = (id: Expr): Cloner =>
    new Cloner((expr) => {
      if (expr.kind === 'swizzle') return swizzle(expr.of, expr.components);
      return expr.kind === 'input' && expr.name === 'globalId' ? construct(VEC3I, first.with(axis, id)) : expr;
    });
  const spareAxes = [0, 1, 2].filter((k) => k !== axis && workgroupSize[k] > 1);
  for (const k of spareAxes)
    out.emit(when(unary('!', isInside(first[k], along('threadCount', k))), [{ kind: 'return', span }], span));

  const { opening, tests, lengths, rest } = splitOpening(kernel, axis);
  const limit = lengths.reduce((least, length) => builtin('min', I32, least, length), along('threadCount', axis));
  const end = out.hold('end', limit);
  const threads = Array.from({ length: count }, (_, step) => {
    const id = idAt(literal('i32', step));
    const cloner = clonerFor(id);
    out.emit(...cloner.block(opening));
    return { tests: [isInside(id, end), ...tests.map((test) => cloner.expr(test))], body: cloner.block(rest) };
  });
  const isPlain = threads.flatMap((thread) => thread.tests).reduce((all, test) => binary('&', all, test));
  const oneByOne = countedLoop(count, span, (step) => {
    const inner = new Emitter(span);
    const id = read(inner.bind('id', idAt(step)));
    inner.emit(
      when(isInside(id, along('threadCount', axis)), untilReturn(clonerFor(id).block(kernel.body), span), span),
    );
    return inner.statements;
  });
  const together = inStep(
    threads.map(({ body }) => body),
    span,
  );
  out.emit(when(isPlain, together, span, oneByOne));
  return { ...kernel, workgroupSize, wholeWorkgroups: true, body: out.statements };
}

interface Opening {
  /** Declarations that can be worked out before anything else. */
  readonly opening: Block;
  /** If these hold, and the thread's id is below those lengths, `rest` does what the body does. */
  readonly tests: readonly Expr[];
  readonly lengths: readonly Expr[];
  readonly rest: Block;
}

function splitOpening(kernel: Kernel, axis: number): Opening {
  const { body } = kernel;
  const values = Values.of(body);
  const declared = new Set<Variable>();
  const comesLater = (expr: Expr): boolean =>
    expr.kind === 'load' && ['value', 'local'].includes(expr.place.root.space) && !declared.has(expr.place.root);
  // An invariant value may be read out of a variable that is not, such as one component of a vector.
  const isInvariant = (expr: Expr): boolean => values.of(expr).isInvariant && !someExpr(expr, comesLater);
  const opening: Statement[] = [];
  const guards: Expr[] = [];
  const rest: Statement[] = [];
  const split = (block: Block): void =>
    block.forEach((statement, k) => {
      const isGuard = statement.kind === 'if' && statement.otherwise.length === 0 && isInvariant(statement.condition);
      if (statement.kind === 'let' && isInvariant(statement.value)) {
        opening.push(statement);
        declared.add(statement.variable);
      } else if (isGuard && statement.then[0]?.kind === 'return')
        guards.push(foldExpr(unary('!', statement.condition)));
      else if (isGuard && k === block.length - 1 && !rest.some(hasEffect)) {
        guards.push(statement.condition);
        split(statement.then);
      } else rest.push(statement);
    });
  split(body);

  const ownership = new Ownership(kernel);
  const lengths = new Map<Value, Expr>();
  const tests = new Map(guards.map((guard) => [values.of(guard), guard]));
  const unconditional = rest.filter((statement) => blocksOf(statement).length === 0);
  walkPlaces(unconditional, ({ root, path: [step] }) => {
    if (root.space !== 'buffer' || step.kind !== 'index' || step.inRange || !isInvariant(step.index)) return;
    const length: Expr = { kind: 'length', type: I32, buffer: root };
    const test = isInside(step.index, length);
    if (!ownership.isId(step.index, axis)) return void tests.set(values.of(test), test);
    lengths.set(values.of(length), length);
    tests.delete(values.of(test));
  });
  return { opening, tests: [...tests.values()], lengths: [...lengths.values()], rest };
}

const hasEffect = ({ kind }: Statement): boolean => kind !== 'let' && kind !== 'var';

const readsMemory = (root: Expr): boolean =>
  someExpr(root, (expr) => expr.kind === 'imageLoad' || (expr.kind === 'load' && expr.place.root.space === 'buffer'));

/** Each statement for every thread in turn, as far as the first that may return. */
function inStep(bodies: readonly Block[], span: Span): Block {
  const out = new Emitter(span);
  const returnsAt = bodies[0].findIndex((statement) => jumpsOutOf([statement]).length > 0);
  const common = returnsAt < 0 ? bodies[0].length : returnsAt;
  const loadAhead = (statement: Statement): Statement =>
    hasEffect(statement) && statement.kind !== 'loop'
      ? mapExpressions(statement, (expr) => (readsMemory(expr) ? read(out.bind('value', expr)) : expr))
      : statement;
  for (let k = 0; k < common; k++) out.emit(...bodies.map((body) => loadAhead(body[k])));
  const tails = bodies.map((body) =>
    body.slice(common).map((statement, k) => (k === 0 ? loadAhead(statement) : statement)),
  );
  return [...out.statements, ...tails.flatMap((tail) => untilReturn(tail, span))];
}
