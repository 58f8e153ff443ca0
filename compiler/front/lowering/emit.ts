// Appending statements, and keeping JavaScript's order of evaluation although IR expressions are pure.
import { ts } from 'ts-morph';
import { read } from '../../ir/build.js';
import type { Block, Expr, Space, Statement, Variable } from '../../ir/nodes.js';
import type { Type } from '../../ir/types.js';
import { operandsOf, someExpr, someStatement } from '../../ir/walk.js';
import { fail, spanOf, type Context } from './context.js';
import { LIMITS } from '../limits.js';
import { noteSign } from '../numbers/signs.js';
import { presenceOf } from '../values/presence.js';
import { PROBLEMS } from '../problems.js';
import { bindReference } from '../references/places.js';
import { isStatic, mapParts, type Numeric, type RuntimeValue, type Value } from '../values/values.js';
import { noteDefinition } from '../constants/formulas.js';

type WithoutSpan<S> = S extends unknown ? Omit<S, 'span'> : never;

export function emit(cx: Context, fields: WithoutSpan<Statement>): Statement {
  const statement: Statement = { ...fields, span: spanOf(cx) };
  cx.attempt.statements.push(statement);
  noteDefinition(statement);
  return statement;
}

export function emitAll(cx: Context, block: Block): void {
  for (const statement of block) cx.attempt.statements.push(statement);
}

/** Collects what a step emits, apart from what came before. */
export function capture<T>({ attempt }: Context, step: () => T): [Statement[], T] {
  const outer = attempt.statements;
  const captured: Statement[] = (attempt.statements = []);
  try {
    return [captured, step()];
  } finally {
    attempt.statements = outer;
  }
}

/** Like `capture`, for the body of a branch or loop. */
export function captureNested<T>(cx: Context, step: () => T): [Statement[], T] {
  if (cx.attempt.blockDepth >= LIMITS.blockDepth) {
    fail(cx, PROBLEMS.limit, `Branches and loops are nested more than ${LIMITS.blockDepth} deep.`, {
      fix: 'Use early returns, or merge conditions.',
    });
  }
  cx.attempt.blockDepth++;
  try {
    return capture(cx, step);
  } finally {
    cx.attempt.blockDepth--;
  }
}

export const newVariable = (cx: Context, name: string, type: Type, space: Space): Variable => ({
  name,
  type,
  space,
  span: spanOf(cx),
});

/** The name of the variable that the current expression initialises, if there is one. */
export function nameFor({ node }: Context, fallback: string): string {
  const { parent } = node;
  return ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name) ? parent.name.text : fallback;
}

export function emitLet(cx: Context, name: string, value: Expr): Variable {
  const variable = newVariable(cx, name, value.type, 'value');
  emit(cx, { kind: 'let', variable, value });
  noteSign(variable, value);
  return variable;
}

const CHANGING: ReadonlySet<Space> = new Set(['local', 'shared', 'buffer']);

/** Whether the expression gives the same value wherever it is evaluated later. */
export const isUnchanging = (expr: Expr): boolean =>
  !someExpr(expr, (part) => part.kind === 'imageLoad' || (part.kind === 'load' && CHANGING.has(part.place.root.space)));

/** Whether it costs nothing to evaluate twice. */
export function isLeaf(expr: Expr): boolean {
  if (expr.kind === 'load') return expr.place.path.length === 0;
  if (expr.kind === 'swizzle' || expr.kind === 'convert') return operandsOf(expr).every(isLeaf);
  return operandsOf(expr).length === 0 && expr.kind !== 'call';
}

/** An expression that may be used several times within the one being built. */
export function temporary(cx: Context, expr: Expr, name = 'operand'): Expr {
  return isLeaf(expr) ? expr : read(emitLet(cx, name, expr));
}

/** The same for an integer that a use has read. Each repetition is such a use, and so may get its whole number. */
export function temporaryAsRead(cx: Context, expr: Expr): Expr {
  const { readings = [] } = expr;
  if (readings.length !== 1 || !readings[0].use) return temporary(cx, expr);
  return { ...temporary(cx, { ...expr, readings: undefined }), readings };
}

/** An expression that keeps today's value through later statements, and may be used several times. */
export function snapshotExpr(cx: Context, expr: Expr, name: string): Expr {
  return isUnchanging(expr) ? temporary(cx, expr, name) : read(emitLet(cx, name, expr));
}

/** The value as it is now, whatever is emitted later. A reference goes on naming the same place. */
export function snapshot(cx: Context, value: Value, name = 'held'): Value {
  switch (value.kind) {
    case 'runtime':
      return isUnchanging(value.expr) ? value : bindToName(cx, value, name);
    case 'reference':
      return bindReference(cx, value, name);
    case 'list':
    case 'record':
      return isStatic(value) ? value : mapParts(value, (part) => snapshot(cx, part, name));
    default:
      return value;
  }
}

/** Puts a value into a `let`. */
export function bindToName(cx: Context, value: RuntimeValue, name: string, mayReuse = true): RuntimeValue {
  const snapshotNumber = (part: Numeric): Numeric => snapshot(cx, part, name) as Numeric;
  const quotient = value.quotient && ([snapshotNumber(value.quotient[0]), snapshotNumber(value.quotient[1])] as const);
  const exact = value.exact && snapshotNumber(value.exact);
  const { expr } = value;
  const hasName =
    mayReuse && expr.kind === 'load' && isLeaf(expr) && isUnchanging(expr) && expr.place.root.name === name;
  const inRange = presenceOf(value);
  const presence = inRange === 'unknown' || (inRange && !isUnchanging(inRange)) ? 'unknown' : inRange;
  return { ...value, expr: hasName ? expr : read(emitLet(cx, name, expr)), quotient, exact, presence };
}

const EFFECTS: ReadonlySet<Statement['kind']> = new Set(['store', 'atomic', 'imageStore', 'barrier', 'uniformLoad']);

/**
 * Evaluates operands from left to right, and holds each one that a later one's effects could change.
 * `keep` takes one operand's snapshot, where `snapshot` is not the way.
 */
export function inOrder(
  cx: Context,
  steps: readonly (() => Value)[],
  keep: (value: Value, index: number) => Value = (value) => snapshot(cx, value),
): Value[] {
  const { statements } = cx.attempt;
  const ends: number[] = [];
  const values = steps.map((step) => {
    const value = step();
    ends.push(statements.length);
    return value;
  });
  let disturbed = false;
  for (let index = values.length - 2; index >= 0; index--) {
    disturbed ||= someStatement(statements.slice(ends[index], ends[index + 1]), ({ kind }) => EFFECTS.has(kind));
    if (!disturbed) continue;
    const [held, value] = capture(cx, () => keep(values[index], index));
    statements.splice(ends[index], 0, ...held);
    values[index] = value;
  }
  return values;
}

const depths = new WeakMap<Expr, number>();

function depthOf(expr: Expr): number {
  const depth = depths.get(expr) ?? operandsOf(expr).reduce((deepest, part) => Math.max(deepest, depthOf(part)), 0) + 1;
  depths.set(expr, depth);
  return depth;
}

const SHADER_EXPRESSION_DEPTH = 24;

/** Splits a long chain of operations into statements, since shader compilers limit an expression's depth. */
export function keepShallow(cx: Context, value: Value): Value {
  const isDeep = value.kind === 'runtime' && depthOf(value.expr) > SHADER_EXPRESSION_DEPTH;
  return isDeep ? bindToName(cx, value, 'partial') : value;
}
