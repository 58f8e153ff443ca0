import { ts } from 'ts-morph';
import { Scope, at, descend, fail, inNewScope, type Context } from '../lowering/context.js';
import { varsIn } from '../names/var.js';
import { isPublished } from '../packages/module.js';
import { PROBLEMS } from '../problems.js';
import { isInert } from '../syntax/declarations.js';
import { loopHeader } from '../syntax/loops.js';
import { assign, declare, declareVariable } from './assignments.js';
import { closure } from './calls.js';
import { makeClass } from './classes.js';
import { rawOf, type Datum } from './data.js';
import { evaluate, holds, ownEntries } from './expressions.js';
import { iterate } from './members.js';
import { chainOf, holderOf } from './objects.js';

/** How a statement ended, unless it simply ran to its end. */
type Exit =
  { readonly kind: 'return' | 'break' | 'continue'; readonly label?: string; readonly value?: Datum } | undefined;

function runBlock(outer: Context, statements: readonly ts.Statement[]): Exit {
  const cx = inNewScope(outer);
  for (const node of statements)
    if (ts.isFunctionDeclaration(node) && node.body && node.name) declare(cx, node.name, closure(cx, node));
  for (const statement of statements) {
    const exit = run(cx, statement);
    if (exit) return exit;
  }
  return undefined;
}

export function runFunctionBody(cx: Context, body: ts.Block): Datum {
  for (const name of varsIn(body)) {
    const symbol = cx.session.symbolOf(name);
    if (symbol && !cx.scope.variables.has(symbol)) cx.scope.variables.set(symbol, { datum: undefined });
  }
  return runBlock(cx, body.statements)?.value;
}

export const runStatement = (cx: Context, node: ts.Statement): void => void run(cx, node);

function initialise(cx: Context, node: ts.ForInitializer): void {
  if (ts.isVariableDeclarationList(node)) node.declarations.forEach((declaration) => declareVariable(cx, declaration));
  else evaluate(cx, node);
}

function run(outer: Context, node: ts.Statement, names: readonly string[] = []): Exit {
  const cx = at(outer, node);
  return descend(cx, (): Exit => {
    if (ts.isBlock(node)) return runBlock(cx, node.statements);
    if (ts.isReturnStatement(node)) return { kind: 'return', value: node.expression && evaluate(cx, node.expression) };
    if (ts.isBreakOrContinueStatement(node))
      return { kind: ts.isBreakStatement(node) ? 'break' : 'continue', label: node.label?.text };
    if (ts.isIterationStatement(node, false)) return runLoop(cx, node, names);
    if (ts.isSwitchStatement(node)) return runSwitch(cx, node);
    if (ts.isIfStatement(node)) {
      const taken = holds(cx, node.expression) ? node.thenStatement : node.elseStatement;
      return taken && run(cx, taken);
    }
    if (ts.isLabeledStatement(node)) {
      const exit = run(cx, node.statement, [...names, node.label.text]);
      return exit?.kind === 'break' && exit.label === node.label.text ? undefined : exit;
    }
    // Nothing is caught: what would throw is an error of the build.
    if (ts.isTryStatement(node) && isPublished(node)) {
      const exit = run(cx, node.tryBlock);
      return (node.finallyBlock && run(cx, node.finallyBlock)) ?? exit;
    }
    if (ts.isClassDeclaration(node)) makeClass(cx, node);
    else if (ts.isExpressionStatement(node)) evaluate(cx, node.expression);
    else if (ts.isVariableStatement(node)) initialise(cx, node.declarationList);
    else if (ts.isThrowStatement(node) || ts.isTryStatement(node))
      fail(cx, PROBLEMS.exception, 'The build has no exceptions.', { fix: 'Keep the build from reaching this.' });
    else if (!isInert(node))
      fail(cx, PROBLEMS.unsupported, `The build cannot run this kind of statement (${ts.SyntaxKind[node.kind]}).`);
    return undefined;
  });
}

const pastPlainBreak = (exit: Exit): Exit => (exit?.kind === 'break' && exit.label === undefined ? undefined : exit);

function runSwitch(cx: Context, { expression, caseBlock: { clauses } }: ts.SwitchStatement): Exit {
  const subject = rawOf(evaluate(cx, expression));
  const found = clauses.findIndex((each) => ts.isCaseClause(each) && rawOf(evaluate(cx, each.expression)) === subject);
  const entry = found >= 0 ? found : clauses.findIndex(ts.isDefaultClause);
  const reached = entry < 0 ? [] : clauses.slice(entry).flatMap(({ statements }) => statements);
  return pastPlainBreak(runBlock(cx, reached));
}

function runLoop(cx: Context, node: ts.IterationStatement, names: readonly string[]): Exit {
  const isOverItems = ts.isForOfStatement(node) || ts.isForInStatement(node);
  for (const iteration of isOverItems ? itemIterations(cx, node) : countedIterations(cx, node)) {
    const exit = run(iteration, node.statement);
    const goesOn = exit?.kind === 'continue' && (exit.label === undefined || names.includes(exit.label));
    if (exit && !goesOn) return pastPlainBreak(exit);
  }
  return undefined;
}

function keysIn(cx: Context, source: Datum): Set<string> {
  const inherited = chainOf(holderOf(source)).slice(1);
  return new Set([source, ...inherited].flatMap((each) => ownEntries(cx, each).map(([key]) => key)));
}

function* itemIterations(outer: Context, node: ts.ForInOrOfStatement): Generator<Context> {
  const { initializer, expression } = node;
  const [header, source] = [at(outer, expression), evaluate(outer, expression)];
  for (const item of ts.isForOfStatement(node) ? iterate(header, source) : keysIn(header, source)) {
    const cx = at(inNewScope(outer), initializer);
    if (ts.isVariableDeclarationList(initializer)) declare(cx, initializer.declarations[0].name, item);
    else assign(cx, initializer, () => item);
    yield cx;
  }
}

function* countedIterations(outer: Context, node: ts.IterationStatement): Generator<Context> {
  const { initializer, condition, incrementor } = loopHeader(node);
  let cx = inNewScope(outer);
  if (initializer) initialise(cx, initializer);
  for (let isFirst = true; ; isFirst = false) {
    // Each iteration has its own counters, so that a closure made in it keeps that iteration's values.
    const scope = new Scope(outer.scope);
    for (const [symbol, variable] of cx.scope.variables) scope.variables.set(symbol, { ...variable });
    cx = { ...cx, scope };
    if (incrementor && !isFirst) evaluate(cx, incrementor);
    if (condition && !(isFirst && ts.isDoStatement(node)) && !holds(cx, condition)) return;
    yield cx;
  }
}
