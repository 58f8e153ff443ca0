// One value from several paths: the two sides of a conditional, or a helper's returns.
import { placeOf, select, unary, zero } from '../../ir/build.js';
import type { Block, Expr } from '../../ir/nodes.js';
import { fallsThrough, someExpr } from '../../ir/walk.js';
import { coerce, requireShape } from './coerce.js';
import { fail, type Context } from '../lowering/context.js';
import { capture, emit, emitAll, newVariable } from '../lowering/emit.js';
import { noteBorrow } from '../names/locals.js';
import { presenceOf } from '../values/presence.js';
import { noteCopies } from '../references/copies.js';
import { PROBLEMS } from '../problems.js';
import { forAnyValue, join, withoutLiterals, type Shape } from './shapes.js';
import { contentsOf, describe, isUndefined, type ReferenceValue, type Value } from '../values/values.js';
import { isWideType } from '../../ir/types.js';

export interface Outcome {
  readonly value: Value;
  readonly cx: Context;
  /** The path is taken only if the value is not undefined. */
  readonly isPresent?: boolean;
}

const presenceAmong = (outcomes: readonly Outcome[]): 'unknown' | undefined =>
  outcomes.some(({ value, isPresent }) => !isPresent && presenceOf(value)) ? 'unknown' : undefined;

export function commonShape([first, ...others]: readonly Outcome[]): Shape {
  const joined = others.reduce(
    (shape, { cx, value }) => {
      const message = `This gives ${describe(value)}, but another path gives ${describe(first.value)}.`;
      return (
        join(shape, requireShape(cx, value)) ??
        fail(cx, PROBLEMS.typeMismatch, message, { fix: 'Give both paths one type.' })
      );
    },
    requireShape(first.cx, first.value),
  );
  return withoutLiterals(joined);
}

/** A result that may be one of several existing structs keeps a place, so that writes to it are checked. */
export function resultValue(result: ReferenceValue, outcomes: readonly Outcome[]): Value {
  const presence = presenceAmong(outcomes);
  if (!outcomes.some(({ value }) => value.kind === 'reference'))
    return { ...contentsOf(result), presence, origin: result.place };
  return { ...result, shape: forAnyValue(result.shape), presence };
}

export function declareResult(cx: Context, shape: Shape, name: string): ReferenceValue {
  const variable = newVariable(cx, name, shape.type, 'local');
  emit(cx, { kind: 'var', variable, value: zero(shape.type) });
  return { kind: 'reference', place: placeOf(variable), shape };
}

/** The statements that put one path's value into the result. */
export function deliver({ place }: ReferenceValue, { cx, value }: Outcome): Block {
  return capture(cx, () => {
    const statement = emit(cx, { kind: 'store', place, value: coerce(cx, value, place.type) });
    noteBorrow(cx, statement, value);
    noteCopies(cx, statement, place, value);
  })[0];
}

/** Whether working it out needlessly would cost time, or touch memory that the source does not. */
const isCostly = (expr: Expr): boolean =>
  someExpr(expr, (part) => {
    if (part.kind === 'load')
      return (
        part.place.root.space === 'buffer' ||
        part.place.root.space === 'shared' ||
        part.place.path.some((step) => step.kind === 'index' && !step.inRange)
      );
    // These become calls.
    if (isWideType(part.type) && (part.kind === 'binary' || part.kind === 'builtin')) return true;
    return part.kind === 'call' || part.kind === 'imageLoad';
  });

export interface Branch extends Outcome {
  /** What must run to give the value. */
  readonly statements: Block;
}

export function choose(cx: Context, condition: Expr, ifTrue: Branch, ifFalse: Branch): Value {
  const branches = [ifTrue, ifFalse];
  const [then, otherwise] = branches.map(({ statements }) => statements);
  if (isUndefined(ifTrue.value) && isUndefined(ifFalse.value)) {
    emit(cx, { kind: 'if', condition, then, otherwise });
    return ifTrue.value;
  }
  const reached = branches.filter(({ statements }) => fallsThrough(statements));
  if (reached.length === 1) {
    // The other side throws, so it has no value.
    const throwsIf = reached[0] === ifTrue ? unary('!', condition) : condition;
    emit(cx, { kind: 'if', condition: throwsIf, then: reached[0] === ifTrue ? otherwise : then, otherwise: [] });
    emitAll(cx, reached[0].statements);
    return reached[0].value;
  }
  const shape = commonShape(branches);
  if ((shape.type.kind === 'scalar' || shape.type.kind === 'vector') && then.length + otherwise.length === 0) {
    const [before, [yes, no]] = capture(cx, () =>
      branches.map((branch) => coerce(branch.cx, branch.value, shape.type)),
    );
    if (before.length === 0 && !isCostly(yes) && !isCostly(no))
      return { kind: 'runtime', expr: select(condition, yes, no), shape, presence: presenceAmong(branches) };
  }
  const result = declareResult(cx, shape, 'chosen');
  emit(cx, {
    kind: 'if',
    condition,
    then: [...then, ...deliver(result, ifTrue)],
    otherwise: [...otherwise, ...deliver(result, ifFalse)],
  });
  return resultValue(result, branches);
}
