// Gives every access its meaning out of range: a read gives zero and a write is dropped.
import { allOf, isInImage, isInside, limitOf, literal, load, read, select, zero } from '../../ir/build.js';
import { sameStep } from '../../ir/equal.js';
import type { Block, Expr, Kernel, Place, Statement, StatementOf, Step } from '../../ir/nodes.js';
import { mapIndices, rewriteBodies, rewriteExpr } from '../../ir/rewrite.js';
import { assign, declare, when } from '../../ir/statements.js';
import { memberCount, scalarOf, type Type } from '../../ir/types.js';
import { Emitter, lowerExpressions, lowerStatements } from '../../ir/emitter.js';
import { stepsOf } from '../../ir/walk.js';
import type { Pass } from '../run.js';

export interface GuardOptions {
  /** Whether the target evaluates only the chosen side of a `select` with a scalar condition. */
  readonly lazySelect: boolean;
}

/** Afterwards every index step and image access is `inRange`. */
export function guardBounds({ lazySelect }: GuardOptions): Pass {
  return function guardBounds(kernel: Kernel): Kernel {
    // Writes go first, so that `a[i] += x` needs one test.
    return rewriteBodies(kernel, (body) =>
      lowerExpressions(lowerStatements(body, guardStatement), (expr, out) => guardRead(expr, out, lazySelect)),
    );
  };
}

interface Checked {
  /** To be used only if all the tests hold. */
  readonly place: Place;
  /** Undefined if the place is never in range. */
  readonly tests: readonly Expr[] | undefined;
}

function checkPlace(place: Place, out: Emitter): Checked {
  const tests: Expr[] = [];
  let possible = true;
  const path = stepsOf(place).map(([step, outer]): Step => {
    const count = memberCount(outer);
    if (step.kind === 'field') return step;
    if (step.index.kind === 'literal') {
      const at = Number(step.index.value);
      if (at < 0 || at >= (count ?? 2 ** 31)) possible = false;
      if (count !== undefined) return { ...step, inRange: true };
    }
    if (step.inRange) return step;
    const index = out.temporary('index', step.index);
    tests.push(isInside(index, limitOf(place.root, outer), step.natural || step.index.kind === 'literal'));
    return { kind: 'index', index, inRange: true };
  });
  return { place: { ...place, path }, tests: possible ? tests : undefined };
}

/** Whether a constant index is out of range, so that the access is dropped. */
export const isNeverInRange = (place: Place): boolean => !checkPlace(place, new Emitter(place.span)).tests;

function guardRead(expr: Expr, out: Emitter, lazySelect: boolean): Expr {
  if (expr.kind === 'imageLoad' && !expr.inRange) {
    const at = out.temporary('at', expr.at);
    return orZero('texel', isInImage(expr.image, at), { ...expr, at, inRange: true }, out, lazySelect);
  }
  if (expr.kind !== 'load' || expr.place.path.length === 0) return expr;
  const { place, tests } = checkPlace(expr.place, out);
  if (!tests) return zero(expr.type);
  if (tests.length === 0) return load(place);
  return orZero(`${place.root.name}_value`, allOf(tests), load(place), out, lazySelect);
}

const isSelectable = (type: Type): boolean => type.kind === 'scalar' || type.kind === 'vector';

function orZero(name: string, test: Expr, value: Expr, out: Emitter, maySelect: boolean): Expr {
  if (maySelect && isSelectable(value.type)) return select(test, value, zero(value.type));
  const result = out.local(name, zero(value.type));
  out.emit(when(test, [assign(result, value, out.span)], out.span));
  return read(result);
}

function guardStatement(statement: Statement, out: Emitter): Statement | Block {
  switch (statement.kind) {
    case 'store':
      return guardStore(statement, out);
    case 'atomic':
      return guardAtomic(statement, out);
    case 'uniformLoad':
      return guardUniformLoad(statement, out);
    case 'imageStore': {
      if (statement.inRange) return statement;
      const at = out.temporary('at', statement.at);
      return when(isInImage(statement.image, at), [{ ...statement, at, inRange: true }], statement.span);
    }
    default:
      return statement;
  }
}

function guardStore(store: StatementOf<'store'>, out: Emitter): Statement | Block {
  const { place, tests } = checkPlace(store.place, out);
  if (!tests) return [];
  if (tests.length === 0) return { ...store, place };
  const value = shareChecks(store.value, store.place, place);
  return when(allOf(tests), [{ ...store, place, value }], store.span);
}

/** Lets the reads in `value` that start like `original` use the steps of `checked`. */
function shareChecks(value: Expr, original: Place, checked: Place): Expr {
  return rewriteExpr(value, (expr) => {
    if (expr.kind !== 'load' || expr.place.root !== original.root) return expr;
    let common = true;
    const path = expr.place.path.map((step, k) => {
      common &&= k < original.path.length && sameStep(step, original.path[k]);
      return common ? checked.path[k] : step;
    });
    return load({ ...expr.place, path });
  });
}

function guardAtomic(atomic: StatementOf<'atomic'>, out: Emitter): Statement | Block {
  const { result, span } = atomic;
  const { place, tests } = checkPlace(atomic.place, out);
  if (!tests) return result ? { kind: 'let', variable: result, value: zero(result.type), span } : [];
  if (tests.length === 0) return { ...atomic, place };
  if (!result) return when(allOf(tests), [{ ...atomic, place }], span);
  const before = out.local('before', zero(result.type));
  const found = { ...result, name: 'found' };
  const happens = [{ ...atomic, place, result: found }, assign(before, read(found), span)];
  return [when(allOf(tests), happens, span), declare(result, read(before), span)];
}

/** The barriers stay, whatever the index. */
function guardUniformLoad(statement: StatementOf<'uniformLoad'>, out: Emitter): Statement {
  const { result, span } = statement;
  const { place, tests } = checkPlace(statement.place, out);
  if (!tests) {
    out.emit({ kind: 'barrier', memory: 'shared', span });
    return { kind: 'let', variable: result, value: zero(result.type), span };
  }
  if (tests.length === 0) return { ...statement, place };
  const inRange = out.temporary('inRange', allOf(tests));
  const found = { ...result, name: 'found' };
  const safe = mapIndices(place, (index) => select(inRange, index, literal(scalarOf(index.type), 0)));
  out.emit({ ...statement, place: safe, result: found });
  return { kind: 'let', variable: result, value: orZero('loaded', inRange, read(found), out, true), span };
}
