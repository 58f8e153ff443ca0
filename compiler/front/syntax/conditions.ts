// Truthiness, and the lazy operators: && || ?? and ?:.
import { ts } from 'ts-morph';
import { binary, placeOf, read, unary } from '../../ir/build.js';
import type { Expr } from '../../ir/nodes.js';
import { BOOL, type Case } from '../../ir/types.js';
import { at, descend, fail, type Context } from '../lowering/context.js';
import { captureNested, capture, emit, snapshot, keepShallow, newVariable, snapshotExpr } from '../lowering/emit.js';
import { choose, type Branch } from '../types/merge.js';
import { booleanExpr, truthOf } from '../numbers/conversions.js';
import { noteTest } from '../values/lost-presence.js';
import { presenceOf } from '../values/presence.js';
import { PROBLEMS } from '../problems.js';
import {
  constant,
  isBoolean,
  isImmutable,
  isNumeric,
  isUndefined,
  runtime,
  typeOf,
  type Value,
} from '../values/values.js';
import { discard, evaluate } from './expressions.js';
import { alternativesOf, isUnion } from '../unions/shapes.js';
import { isOneOf } from '../unions/tests.js';
import { isUnionValue, narrowedTo, testable, without } from '../unions/values.js';
import { taggedChoice } from '../classes/dispatch.js';
import { showHoles } from '../arrays/holes.js';

const { AmpersandAmpersandToken: AND, BarBarToken: OR, QuestionQuestionToken: NULLISH } = ts.SyntaxKind;
/** A `default` stands in for undefined alone, and `??` for null too. */
export type LazyOperator = '&&' | '||' | '??' | 'default';
type Logical = ts.BinaryExpression & {
  readonly operatorToken: { readonly kind: typeof AND | typeof OR | typeof NULLISH };
};

export const isLogical = (node: ts.Node): node is Logical =>
  ts.isBinaryExpression(node) && [AND, OR, NULLISH].includes(node.operatorToken.kind);

const lazyOperator = ({ operatorToken: { kind } }: Logical): LazyOperator =>
  kind === AND ? '&&' : kind === OR ? '||' : '??';

export const negated = (truth: Value): Value =>
  truth.kind === 'constant' ? constant(!truth.value) : runtime(unary('!', booleanExpr(truth)));

/** Whether JavaScript would have something other than undefined here. */
export function isPresent(cx: Context, value: Value): Value {
  const presence = presenceOf(value);
  if (presence === 'unknown') {
    showHoles(cx, value);
    fail(cx, PROBLEMS.unsupported, 'Whether this is undefined is no longer known here.', {
      fix: 'Test the variable that it came from, or compare its index with the length.',
    });
  }
  noteTest(cx, value);
  return presence ? runtime(presence) : constant(!isUndefined(value));
}

export function truthiness(cx: Context, value: Value): Value {
  if (value.kind === 'tagged') return isPresent(cx, value);
  const type = typeOf(value);
  if (!type || isUnion(type)) return truthOf(cx, value);
  const isObject = type.kind === 'vector' ? type.scalar !== 'bool' : ['struct', 'array', 'matrix'].includes(type.kind);
  return isObject ? isPresent(cx, value) : truthOf(cx, value);
}

/** A constant or a run-time boolean. */
export function evaluateCondition(outer: Context, node: ts.Expression): Value {
  const cx = at(outer, node);
  return descend(cx, () => {
    if (ts.isParenthesizedExpression(node)) return evaluateCondition(cx, node.expression);
    if (!isLogical(node) || lazyOperator(node) === '??') return truthiness(cx, evaluate(cx, node));
    const isAnd = lazyOperator(node) === '&&';
    const left = evaluateCondition(cx, node.left);
    if (left.kind === 'constant') return left.value === isAnd ? evaluateCondition(cx, node.right) : left;
    return joinConditions(
      cx,
      isAnd,
      booleanExpr(left),
      branch(at(cx, node.right), () => evaluateCondition(cx, node.right)),
    );
  });
}

function branch(cx: Context, step: () => Value): Branch {
  const [statements, value] = captureNested(cx, step);
  return { cx, statements, value };
}

function joinConditions(cx: Context, isAnd: boolean, left: Expr, right: Branch): Value {
  const value = booleanExpr(right.value);
  if (right.statements.length === 0) return keepShallow(cx, runtime(binary(isAnd ? '&&' : '||', left, value)));
  const variable = newVariable(cx, 'holds', BOOL, 'local');
  emit(cx, { kind: 'var', variable, value: left });
  const [update] = capture(cx, () => emit(cx, { kind: 'store', place: placeOf(variable), value }));
  const condition = isAnd ? read(variable) : unary('!', read(variable));
  emit(cx, { kind: 'if', condition, then: [...right.statements, ...update], otherwise: [] });
  return runtime(read(variable));
}

/** The constants on a lazy operator's left that it never gives. */
const REPLACED: Record<LazyOperator, (each: Case) => boolean> = {
  default: (each) => each === undefined,
  '??': (each) => each === undefined || each === null,
  '||': (each) => !each,
  '&&': Boolean,
};

/** Whether a lazy operator goes on to its right side. */
export function goesOn(cx: Context, operator: LazyOperator, left: Value): Value {
  if (operator === '??' || operator === 'default') return isOneOf(cx, left, REPLACED[operator]);
  return operator === '&&' ? truthiness(cx, left) : negated(truthiness(cx, left));
}

export function evaluateLogical(cx: Context, node: Logical): Value {
  // `a ?? b ?? c` means `a ?? (b ?? c)`, in which each element is tested by itself.
  const operator = lazyOperator(node);
  const operands = [node.right];
  let first = node.left;
  for (; operator === '??' && isLogical(first) && lazyOperator(first) === '??'; first = first.left)
    operands.unshift(first.right);
  return applyLazy(at(cx, first), operator, evaluate(cx, first), operands);
}

/** An argument or a destructured part, or its default. */
export const orDefault = (cx: Context, value: Value, fallback: ts.Expression): Value =>
  applyLazy(cx, 'default', value, [fallback]);

/** The value of one step or the other, by a constant or a run-time boolean. */
export function either(cx: Context, truth: Value, ifTrue: () => Value, ifFalse: () => Value): Value {
  if (truth.kind === 'constant') return truth.value ? ifTrue() : ifFalse();
  const [test, yes, no] = [booleanExpr(truth), branch(cx, ifTrue), branch(cx, ifFalse)];
  return taggedChoice(cx, test, [yes, no]) ?? choose(cx, test, yes, no);
}

function withFallback(value: Value): Value {
  if (value.kind === 'reference') return { ...value, place: { ...value.place, hasFallback: true } };
  if (value.kind !== 'runtime' || value.expr.kind !== 'load') return value;
  return { ...value, expr: { ...value.expr, place: { ...value.expr.place, hasFallback: true } } };
}

function applyLazy(
  cx: Context,
  operator: LazyOperator,
  given: Value,
  [next, ...rest]: readonly ts.Expression[],
): Value {
  const there = at(cx, next);
  const goOn = (): Value =>
    rest.length > 0 ? applyLazy(there, operator, evaluate(cx, next), rest) : evaluate(cx, next);
  const testsTruth = operator === '&&' || operator === '||';
  const fallsToZero = !testsTruth && ts.isNumericLiteral(next) && next.text === '0';
  let left = testable(cx, fallsToZero ? withFallback(given) : given);
  if (left.kind === 'reference') left = snapshot(cx, left);
  // Out of range, an element is zero already.
  if (fallsToZero && isNumeric(left)) return left;
  const isCondition = testsTruth && isBoolean(left);
  if (left.kind === 'runtime' && testsTruth && !isCondition && isImmutable(left.shape.type)) {
    left = { kind: 'runtime', expr: snapshotExpr(cx, left.expr, 'left'), shape: left.shape };
  }
  const proceeds = goesOn(cx, operator, left);
  if (proceeds.kind === 'constant') return proceeds.value ? goOn() : kept(cx, operator, left);
  const right = branch(there, goOn);
  if (isCondition && isBoolean(right.value)) return joinConditions(cx, operator === '&&', booleanExpr(left), right);
  return choose(cx, booleanExpr(proceeds), right, {
    ...branch(cx, () => kept(cx, operator, left)),
    isPresent: operator !== '&&',
  });
}

/** The left side, where a lazy operator stops at it. */
function kept(cx: Context, operator: LazyOperator, left: Value): Value {
  if (operator !== '&&' || !isUnionValue(left)) return without(cx, left, REPLACED[operator]);
  const { cases, payload } = alternativesOf(left.shape);
  const falsy = cases.filter((each) => !each);
  return payload?.type.kind === 'scalar' || falsy.length === 0 ? left : narrowedTo(cx, left, falsy);
}

export function evaluateConditional(cx: Context, node: ts.ConditionalExpression): Value {
  const condition = evaluateCondition(cx, node.condition);
  if (condition.kind === 'constant') return evaluate(cx, condition.value ? node.whenTrue : node.whenFalse);
  const [ifTrue, ifFalse] = [node.whenTrue, node.whenFalse].map((side) =>
    branch(at(cx, side), () => evaluate(cx, side)),
  );
  const test = booleanExpr(condition);
  return taggedChoice(cx, test, [ifTrue, ifFalse]) ?? choose(cx, test, ifTrue, ifFalse);
}

/** Runs one step or the other, by a constant or a run-time boolean. */
export function runEither(cx: Context, truth: Value, ifTrue: () => void, ifFalse?: () => void): void {
  if (truth.kind === 'constant') return (truth.value ? ifTrue : ifFalse)?.();
  const [then] = captureNested(cx, ifTrue);
  const [otherwise] = captureNested(cx, () => ifFalse?.());
  emit(cx, { kind: 'if', condition: booleanExpr(truth), then, otherwise });
}

/** A lazy operator whose result nothing uses, so its sides need no common type. */
export function discardLazy(cx: Context, node: ts.ConditionalExpression | Logical): void {
  if (ts.isConditionalExpression(node)) {
    runEither(
      cx,
      evaluateCondition(cx, node.condition),
      () => discard(cx, node.whenTrue),
      () => discard(cx, node.whenFalse),
    );
    return;
  }
  const operator = lazyOperator(node);
  const left = operator === '??' ? evaluate(cx, node.left) : evaluateCondition(cx, node.left);
  runEither(cx, goesOn(cx, operator, left), () => discard(cx, node.right));
}
