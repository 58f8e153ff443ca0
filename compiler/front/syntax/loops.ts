import { ts } from 'ts-morph';
import { plus } from '../../ir/arithmetic.js';
import { binary, literal, placeOf, read, unary } from '../../ir/build.js';
import type { Block, Expr } from '../../ir/nodes.js';
import { assign, when } from '../../ir/statements.js';
import { I32 } from '../../ir/types.js';
import { fallsThrough } from '../../ir/walk.js';
import { coerce } from '../types/coerce.js';
import { at, fail, inNewScope, recover, spanOf, type Context, type JumpTarget } from '../lowering/context.js';
import { capture, captureNested, emit, emitAll, emitLet, snapshot, newVariable } from '../lowering/emit.js';
import { itemsOf, propertyOf, stepInto, tableOf } from '../values/members.js';
import { booleanExpr } from '../numbers/conversions.js';
import { PROBLEMS } from '../problems.js';
import { isTuple, shapeOf } from '../types/shapes.js';
import {
  constant,
  describe,
  holdsReferences,
  runtime,
  settle,
  typeOf,
  type ReferenceValue,
  type Value,
} from '../values/values.js';
import { conditionOrUnknown } from './branches.js';
import { discard, evaluate } from './expressions.js';
import { assignPattern, bindPattern } from './patterns.js';
import { declareVariables, emitBreakable, lowerStatement, nestedBlock, withTarget } from './statements.js';
import { definite } from '../unions/values.js';
import { stackOf } from '../arrays/stacks.js';
import { opened } from '../arrays/stored-stacks.js';
import { arrayBehind } from '../packages/borrowed.js';
import { lowerUnrolled } from '../packages/unrolling.js';

export function lowerLoop(outer: Context, node: ts.IterationStatement, names: readonly string[]): boolean {
  const cx = inNewScope(outer);
  const target: JumpTarget = { kind: 'loop', names, exit: { name: names[0] ?? 'loop' } };
  if (ts.isForOfStatement(node)) return lowerForOf(cx, node, target);
  const goesOn = lowerUnrolled(cx, node, target);
  if (goesOn !== undefined) return goesOn;
  const { initializer, incrementor, condition } = loopHeader(node);
  if (initializer && ts.isVariableDeclarationList(initializer)) declareVariables(cx, initializer);
  else if (initializer) discard(cx, initializer);

  return repeating(cx, () => {
    const label = target.exit;
    const test = (): [Block, Value] =>
      captureNested(cx, () => (condition ? conditionOrUnknown(cx, condition) : constant(true)));
    const lowerBody = (): Block => nestedBlock(withTarget(cx, target), node.statement);
    if (ts.isDoStatement(node)) {
      const body = lowerBody();
      const [continuing, truth] = test();
      const breakIf = truth.kind === 'constant' && truth.value ? undefined : unary('!', booleanExpr(truth));
      return fallsThrough([emit(cx, { kind: 'loop', label, body, continuing, breakIf })]);
    }
    const [before, truth] = test();
    if (truth.kind === 'constant' && !truth.value) {
      emitAll(cx, before);
      return true;
    }
    const body = lowerBody();
    const [continuing] = captureNested(cx, () => incrementor && recover(cx, () => discard(cx, incrementor)));
    const holds = truth.kind === 'constant' ? undefined : booleanExpr(truth);
    if (before.length === 0)
      return fallsThrough([emit(cx, { kind: 'loop', label, condition: holds, body, continuing })]);
    const span = spanOf(at(cx, condition ?? node));
    const leave = holds ? [when(unary('!', holds), [{ kind: 'break', label, span }], span)] : [];
    return fallsThrough([emit(cx, { kind: 'loop', label, body: [...before, ...leave, ...body], continuing })]);
  });
}

export function loopHeader(
  node: ts.IterationStatement,
): Pick<ts.ForStatement, 'initializer' | 'condition' | 'incrementor'> {
  return ts.isForStatement(node) ? node : { condition: (node as ts.WhileStatement | ts.DoStatement).expression };
}

function repeating<T>({ attempt }: Context, lower: () => T): T {
  attempt.loopDepth++;
  try {
    return lower();
  } finally {
    attempt.loopDepth--;
  }
}

/** What a `for…of` runs over, and how it binds one iteration's value. */
function iterationOf(
  cx: Context,
  node: ts.ForOfStatement,
): { source: Value; bind(inner: Context, item: Value, index: Value): void } {
  if (node.awaitModifier) fail(cx, PROBLEMS.async, 'A kernel cannot wait.');
  const { expression, initializer } = node;
  const method =
    ts.isCallExpression(expression) &&
    expression.arguments.length === 0 &&
    ts.isPropertyAccessExpression(expression.expression)
      ? expression.expression
      : undefined;
  const view = method && ['entries', 'keys', 'values'].includes(method.name.text) ? method : undefined;
  return {
    source: arrayBehind(cx, definite(cx, evaluate(cx, view ? view.expression : expression))),
    bind(inner, item, index) {
      const kind = view?.name.text;
      const value: Value = kind === 'entries' ? { kind: 'list', items: [index, item] } : kind === 'keys' ? index : item;
      if (ts.isVariableDeclarationList(initializer))
        bindPattern(at(inner, initializer), initializer.declarations[0].name, value);
      else assignPattern(inner, initializer, value);
    },
  };
}

function lowerForOf(cx: Context, node: ts.ForOfStatement, target: JumpTarget): boolean {
  const { source: iterated, bind } = iterationOf(cx, node);
  const header = at(cx, node.expression);
  const source = opened(header, snapshot(header, iterated, 'items'));
  const lowerIteration = (outer: Context, item: Value, index: Value): Block => {
    const inner = inNewScope(outer);
    return captureNested(inner, () => {
      bind(inner, item, index);
      lowerStatement(inner, node.statement);
    })[0];
  };

  if (stackOf(source)?.isEmpty) return true;
  const type = typeOf(source) ?? shapeOf(source)?.type;
  // Items that differ in type, or must keep their identity, each get their own copy of the body.
  if (source.kind === 'list' ? type?.kind !== 'array' || holdsReferences(source) : type && isTuple(type)) {
    const [copies] = capture(cx, () =>
      itemsOf(header, source).every((item, index) => {
        const iteration = { name: 'iteration' };
        const inner = { ...withTarget(cx, { ...target, iteration }), inference: cx.inference.child(node, index) };
        return emitBreakable(cx, iteration, lowerIteration(inner, item, constant(index)));
      }),
    );
    return emitBreakable(cx, target.exit, copies);
  }
  if (type?.kind !== 'array')
    fail(header, PROBLEMS.typeMismatch, `for…of runs over an array, but this is ${describe(source)}.`, {
      fix: 'Count an index.',
    });

  const array = inMemory(header, source);
  const counter = newVariable(header, 'index', I32, 'local');
  emit(header, { kind: 'var', variable: counter, value: literal('i32', 0) });
  const index: Expr = read(counter);
  const item = settle(stepInto(header, array, { kind: 'index', index, inRange: true }));
  const body = repeating(cx, () => lowerIteration(withTarget(cx, target), item, runtime(index, 'natural')));
  const continuing = [assign(counter, plus(index, 1), spanOf(header))];
  const condition = binary('<', index, coerce(header, propertyOf(header, array, 'length'), I32));
  emit(cx, { kind: 'loop', label: target.exit, condition, body, continuing });
  return true;
}

function inMemory(cx: Context, source: Value): ReferenceValue {
  if (source.kind === 'list') return tableOf(cx, source);
  if (source.kind !== 'runtime') return source as ReferenceValue;
  return {
    kind: 'reference',
    place: placeOf(emitLet(cx, 'items', source.expr)),
    shape: source.shape,
    readOnly: 'table',
  };
}
