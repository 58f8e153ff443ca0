// Each function here says whether control can go on past what it lowered.
import { ts } from 'ts-morph';
import type { Block, Label } from '../../ir/nodes.js';
import { fallsThrough, someStatement } from '../../ir/walk.js';
import { adapt } from '../types/coerce.js';
import {
  at,
  descend,
  fail,
  inNewScope,
  recover,
  type Context,
  type Frame,
  type JumpTarget,
} from '../lowering/context.js';
import { captureNested, emit, emitAll } from '../lowering/emit.js';
import { PROBLEMS } from '../problems.js';
import { UNDEFINED, isUndefined } from '../values/values.js';
import { lowerIf, lowerSwitch } from './branches.js';
import { declareVariable, hoist, hoistVars, isInert, refuseStatement } from './declarations.js';
import { discard, evaluate } from './expressions.js';
import { lowerLoop } from './loops.js';
import { poisonPattern } from './patterns.js';
import { lowerThrow } from './throws.js';
import { mayEndWithoutValue } from '../unions/narrowing.js';
import { localClass } from '../classes/declare.js';
import { isLogical } from './conditions.js';
import { bare } from '../names/mutations.js';

export function lowerStatements(outer: Context, statements: readonly ts.Statement[]): boolean {
  const cx = inNewScope(outer);
  hoist(cx, statements);
  return statements.every((statement) => lowerStatement(cx, statement));
}

export function lowerStatement(outer: Context, node: ts.Statement, names: readonly string[] = []): boolean {
  const cx = at(outer, node);
  const start = cx.attempt.statements.length;
  const goesOn = recover(cx, () => descend(cx, () => dispatch(cx, node, names))) ?? !ts.isReturnStatement(node);
  return goesOn && !(ts.isExpressionStatement(node) && hasThrownSince(cx, start));
}

/** Whether an expression has called a helper that never returns. */
const hasThrownSince = ({ attempt }: Context, start: number): boolean => !fallsThrough(attempt.statements.slice(start));

export const nestedBlock = (cx: Context, node: ts.Statement): Block =>
  captureNested(cx, () => lowerStatement(cx, node))[0];

function dispatch(cx: Context, node: ts.Statement, names: readonly string[]): boolean {
  if (ts.isExpressionStatement(node)) discard(cx, node.expression);
  else if (ts.isVariableStatement(node)) declareVariables(cx, node.declarationList);
  else if (ts.isBlock(node)) return lowerStatements(cx, node.statements);
  else if (ts.isIfStatement(node)) return lowerIf(cx, node);
  else if (ts.isSwitchStatement(node)) return lowerSwitch(cx, node);
  else if (ts.isIterationStatement(node, false) && !ts.isForInStatement(node)) return lowerLoop(cx, node, names);
  else if (ts.isLabeledStatement(node)) return lowerLabelled(cx, node, names);
  else if (ts.isBreakOrContinueStatement(node)) return lowerJump(cx, node);
  else if (ts.isReturnStatement(node)) return lowerReturn(cx, node.expression);
  else if (ts.isClassDeclaration(node)) localClass(cx, node);
  else if (ts.isThrowStatement(node)) return lowerThrow(cx, node);
  else if (!isInert(node)) refuseStatement(cx, node);
  return true;
}

export function declareVariables(outer: Context, { declarations }: ts.VariableDeclarationList): void {
  for (const declaration of declarations) {
    const cx = at(outer, declaration);
    recover(cx, () => declareVariable(cx, declaration));
    poisonPattern(cx, declaration.name);
  }
}

export const withTarget = (cx: Context, target: JumpTarget): Context => ({ ...cx, targets: [...cx.targets, target] });

/** Emits the statements, inside a block if a break needs one. */
export function emitBreakable(cx: Context, label: Label, statements: Block): boolean {
  const last = statements.at(-1);
  const body = last?.kind === 'break' && last.label === label ? statements.slice(0, -1) : statements;
  const isLeft = someStatement(body, (statement) => statement.kind === 'break' && statement.label === label);
  if (isLeft) emit(cx, { kind: 'block', label, body });
  else emitAll(cx, body);
  return isLeft || fallsThrough(body);
}

function lowerLabelled(cx: Context, { label, statement }: ts.LabeledStatement, outerNames: readonly string[]): boolean {
  const names = [...outerNames, label.text];
  if (ts.isIterationStatement(statement, false) || ts.isLabeledStatement(statement))
    return lowerStatement(cx, statement, names);
  const exit = { name: label.text };
  return emitBreakable(cx, exit, nestedBlock(withTarget(cx, { kind: 'labelled', names, exit }), statement));
}

function lowerJump(cx: Context, node: ts.BreakOrContinueStatement): boolean {
  const isBreak = ts.isBreakStatement(node);
  const target = cx.targets.findLast(({ kind, names }) => {
    if (!isBreak && kind !== 'loop') return false;
    return node.label ? names.includes(node.label.text) : kind !== 'labelled';
  });
  if (!target) fail(cx, PROBLEMS.syntax, 'This jump has nowhere to go.');
  if (isBreak) emit(cx, { kind: 'break', label: target.exit });
  else
    emit(cx, target.iteration ? { kind: 'break', label: target.iteration } : { kind: 'continue', label: target.exit });
  return false;
}

function lowerReturn(outer: Context, node: ts.Expression | undefined): boolean {
  const frame = outer.frame as Frame;
  const cx = node ? at(outer, node) : outer;
  const start = cx.attempt.statements.length;
  const given = node && evaluate(cx, node);
  if (given && isUndefined(given) && hasThrownSince(cx, start)) return false;
  const value = given ? adapt(cx, given, frame.wanted) : UNDEFINED;
  if (frame.caller) frame.returns.push({ marker: emit(cx, { kind: 'break', label: frame.label }), value, cx });
  else if (isUndefined(value)) emit(outer, { kind: 'return' });
  else fail(cx, PROBLEMS.badKernel, 'A kernel returns nothing.', { fix: 'Write the result to a buffer.' });
  return false;
}

/** Lowers the body of the context's function. */
export function lowerBody(cx: Context, body: ts.ConciseBody): boolean {
  hoistVars(cx, body);
  if (ts.isBlock(body)) return lowerStatements(cx, body.statements) && lowerEnd(cx);
  if (cx.frame?.caller && !hasNoValue(cx, body)) return lowerReturn(cx, body);
  discard(cx, body);
  return true;
}

/** A function that gives a value on other paths gives undefined at its end. */
function lowerEnd(cx: Context): boolean {
  const { frame } = cx;
  const givesValue = frame?.returns.some(({ value }) => !isUndefined(value));
  return frame && givesValue && mayEndWithoutValue(cx, frame.callee.node) ? lowerReturn(cx, undefined) : true;
}

/** An arrow function such as `() => ready && finish()`, which is declared to give nothing, or whose result is dropped. */
function hasNoValue({ frame, attempt }: Context, body: ts.Expression): boolean {
  const call = frame?.caller?.node;
  // A pure function serves other calls too.
  const isDropped =
    attempt === frame?.caller?.attempt && !!call && ts.isCallExpression(call) && ts.isExpressionStatement(call.parent);
  if (isDropped && ts.isIdentifier(call.expression) && (isLogical(body) || ts.isConditionalExpression(bare(body))))
    return true;
  return frame?.callee.node.type?.kind === ts.SyntaxKind.VoidKeyword || ts.isVoidExpression(body);
}
