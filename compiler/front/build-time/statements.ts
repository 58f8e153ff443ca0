// Runs a function's statements in the compiler, where every condition is known.
import { ts } from 'ts-morph';
import { bindParameters, enter, type Invocation } from '../calls/helpers.js';
import { adapt } from '../types/coerce.js';
import { Scope, at, descend, fail, inNewScope, type Context } from '../lowering/context.js';
import { itemsOf } from '../values/members.js';
import { PROBLEMS } from '../problems.js';
import { evaluateCondition } from '../syntax/conditions.js';
import { declareVariable, hoist, isInert, refuseStatement } from '../syntax/declarations.js';
import { discard, evaluate } from '../syntax/expressions.js';
import { iterationOf, loopHeader } from '../syntax/loops.js';
import { equals } from '../syntax/operators.js';
import { UNDEFINED, constant, type Value } from '../values/values.js';

/** How a statement ended, unless it simply ran to its end. */
type Exit =
  | { readonly kind: 'return'; readonly value: Value }
  | { readonly kind: 'break' | 'continue'; readonly label?: string }
  | undefined;

export function runAtBuildTime(invocation: Invocation): Value {
  const cx = enter(invocation);
  const { body } = invocation.callee.node;
  bindParameters(cx, invocation.callee, invocation.args);
  if (!ts.isBlock(body)) return adapt(at(cx, body), evaluate(cx, body), cx.frame.wanted);
  const exit = run(cx, body);
  return exit?.kind === 'return' ? adapt(cx, exit.value, cx.frame.wanted) : UNDEFINED;
}

function known(cx: Context, truth: Value): boolean {
  return truth.kind === 'constant'
    ? Boolean(truth.value)
    : fail(cx, PROBLEMS.notConstant, 'This condition cannot be worked out at build time.');
}

const holds = (cx: Context, node: ts.Expression): boolean => known(at(cx, node), evaluateCondition(cx, node));

function runAll(outer: Context, statements: readonly ts.Statement[]): Exit {
  const cx = inNewScope(outer);
  hoist(cx, statements);
  for (const statement of statements) {
    const exit = run(cx, statement);
    if (exit) return exit;
  }
  return undefined;
}

function declareAll(cx: Context, { declarations }: ts.VariableDeclarationList): void {
  for (const declaration of declarations) declareVariable(at(cx, declaration), declaration);
}

function run(outer: Context, node: ts.Statement, names: readonly string[] = []): Exit {
  const cx = at(outer, node);
  return descend(cx, (): Exit => {
    if (ts.isBlock(node)) return runAll(cx, node.statements);
    if (ts.isReturnStatement(node))
      return { kind: 'return', value: node.expression ? evaluate(cx, node.expression) : UNDEFINED };
    if (ts.isBreakOrContinueStatement(node))
      return { kind: ts.isBreakStatement(node) ? 'break' : 'continue', label: node.label?.text };
    if (ts.isIterationStatement(node, false) && !ts.isForInStatement(node)) return runLoop(cx, node, names);
    if (ts.isSwitchStatement(node)) return runSwitch(cx, node);
    if (ts.isIfStatement(node)) {
      const taken = holds(cx, node.expression) ? node.thenStatement : node.elseStatement;
      return taken && run(cx, taken);
    }
    if (ts.isLabeledStatement(node)) {
      const exit = run(cx, node.statement, [...names, node.label.text]);
      return exit?.kind === 'break' && exit.label === node.label.text ? undefined : exit;
    }
    if (ts.isExpressionStatement(node)) discard(cx, node.expression);
    else if (ts.isVariableStatement(node)) declareAll(cx, node.declarationList);
    else if (!isInert(node)) refuseStatement(cx, node);
    return undefined;
  });
}

const pastPlainBreak = (exit: Exit): Exit => (exit?.kind === 'break' && exit.label === undefined ? undefined : exit);

function runSwitch(cx: Context, { expression, caseBlock: { clauses } }: ts.SwitchStatement): Exit {
  const subject = evaluate(cx, expression);
  const found = clauses.findIndex(
    (clause) => ts.isCaseClause(clause) && known(at(cx, clause), equals(cx, subject, evaluate(cx, clause.expression))),
  );
  const entry = found >= 0 ? found : clauses.findIndex(ts.isDefaultClause);
  return entry < 0
    ? undefined
    : pastPlainBreak(
        runAll(
          cx,
          clauses.slice(entry).flatMap(({ statements }) => statements),
        ),
      );
}

function runLoop(cx: Context, node: ts.IterationStatement, names: readonly string[]): Exit {
  for (const turn of ts.isForOfStatement(node) ? itemTurns(cx, node) : countedTurns(cx, node)) {
    const exit = run(turn, node.statement);
    const goesOn = exit?.kind === 'continue' && (exit.label === undefined || names.includes(exit.label));
    if (exit && !goesOn) return pastPlainBreak(exit);
  }
  return undefined;
}

function* itemTurns(cx: Context, node: ts.ForOfStatement): Generator<Context> {
  const iteration = iterationOf(cx, node);
  for (const [index, item] of itemsOf(cx, iteration.source).entries()) {
    const turn = inNewScope(cx);
    iteration.bind(turn, item, constant(index));
    yield turn;
  }
}

function* countedTurns(outer: Context, node: ts.IterationStatement): Generator<Context> {
  const { initializer, condition, incrementor } = loopHeader(node);
  let cx = inNewScope(outer);
  if (initializer && ts.isVariableDeclarationList(initializer)) declareAll(cx, initializer);
  else if (initializer) discard(cx, initializer);
  if (ts.isDoStatement(node)) yield cx;
  while (!condition || holds(cx, condition)) {
    yield cx;
    // Each turn has its own counters, so that a kernel made in it keeps that turn's values.
    const scope = new Scope(outer.scope);
    for (const [symbol, binding] of cx.scope.bindings) scope.bindings.set(symbol, { ...binding });
    cx = { ...cx, scope };
    if (incrementor) discard(cx, incrementor);
  }
}
