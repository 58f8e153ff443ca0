// `if` and `switch`. Both become chains of IR `if`s.
import { ts } from 'ts-morph';
import { int } from '../../ir/arithmetic.js';
import { binary, literal, read } from '../../ir/build.js';
import type { Block, Expr, Label, Statement } from '../../ir/nodes.js';
import { assign } from '../../ir/statements.js';
import { I32 } from '../../ir/types.js';
import { fallsThrough } from '../../ir/walk.js';
import { at, fail, recover, spanOf, type Context } from '../lowering/context.js';
import { capture, captureNested, emit, emitAll, keepShallow, newVariable, snapshotExpr } from '../lowering/emit.js';
import { booleanExpr } from '../numbers/conversions.js';
import { PROBLEMS } from '../problems.js';
import { constant, runtime, type Value } from '../values/values.js';
import { evaluateCondition } from './conditions.js';
import { evaluate } from './expressions.js';
import { equals } from './operators.js';
import { emitBreakable, lowerStatements, nestedBlock, withTarget } from './statements.js';

interface Arm {
  readonly cx: Context;
  /** What must run to test the condition. */
  readonly before: Block;
  readonly condition: Expr;
  readonly body: Block;
}

/** Shader compilers count each `else if` as nesting, so a longer chain is laid out flat. */
const LONGEST_NESTED_CHAIN = 4;

function chain(arms: readonly Arm[], last: Block, exit: Label): Block {
  const test = ({ cx, before, condition }: Arm, then: Block, otherwise: Block): Block => [
    ...before,
    { kind: 'if', condition, then, otherwise, span: spanOf(cx) },
  ];
  if (arms.length <= LONGEST_NESTED_CHAIN)
    return arms.reduceRight((otherwise, arm) => test(arm, arm.body, otherwise), last);
  const leaving = ({ cx, body }: Arm): Block =>
    fallsThrough(body) ? [...body, { kind: 'break', label: exit, span: spanOf(cx) }] : body;
  return [...arms.flatMap((arm) => test(arm, leaving(arm), [])), ...last];
}

/** After an error in a condition, the code that it guards is still checked. */
export function conditionOrUnknown(cx: Context, node: ts.Expression): Value {
  return recover(cx, () => evaluateCondition(cx, node)) ?? runtime(literal('bool', true));
}

export function lowerIf(outer: Context, first: ts.IfStatement): boolean {
  const arms: Arm[] = [];
  const pending: Statement[] = [];
  let node: ts.Statement | undefined = first;
  while (node && ts.isIfStatement(node)) {
    const { expression, thenStatement, elseStatement }: ts.IfStatement = node;
    const cx = at(outer, expression);
    const [before, truth]: [Statement[], Value] = capture(cx, () => conditionOrUnknown(cx, expression));
    pending.push(...before);
    if (truth.kind !== 'constant')
      arms.push({ cx, before: pending.splice(0), condition: booleanExpr(truth), body: nestedBlock(cx, thenStatement) });
    node = truth.kind === 'constant' && truth.value ? thenStatement : elseStatement;
  }
  const exit = { name: 'branches' };
  return emitBreakable(outer, exit, chain(arms, [...pending, ...(node ? nestedBlock(outer, node) : [])], exit));
}

/** Clauses that share one body. */
interface Group {
  readonly clauses: ts.CaseOrDefaultClause[];
  readonly statements: readonly ts.Statement[];
}

function groupClauses(clauses: readonly ts.CaseOrDefaultClause[]): Group[] {
  const groups: Group[] = [];
  let pending: ts.CaseOrDefaultClause[] = [];
  for (const clause of clauses) {
    pending.push(clause);
    if (clause.statements.length === 0 && clause !== clauses.at(-1)) continue;
    groups.push({ clauses: pending, statements: clause.statements });
    pending = [];
  }
  return groups;
}

function matches(cx: Context, subject: Value, { clauses }: Group): Value {
  return clauses.filter(ts.isCaseClause).reduce((before: Value, { expression }) => {
    const here = at(cx, expression);
    const [statements, test] = capture(here, () => equals(here, subject, evaluate(here, expression)));
    if (statements.some(({ kind }) => kind !== 'let'))
      fail(here, PROBLEMS.unsupported, "A case's value cannot have effects.", { fix: 'Use if and else.' });
    emitAll(cx, statements);
    if (before.kind === 'constant') return before.value ? before : test;
    return keepShallow(here, runtime(binary('||', booleanExpr(before), booleanExpr(test))));
  }, constant(false));
}

export function lowerSwitch(outer: Context, node: ts.SwitchStatement): boolean {
  const exit = { name: 'cases' };
  const cx = withTarget(at(outer, node.expression), { kind: 'switch', names: [], exit });
  const value = evaluate(cx, node.expression);
  const subject = value.kind === 'runtime' ? { ...value, expr: snapshotExpr(cx, value.expr, 'subject') } : value;
  const groups = groupClauses(node.caseBlock.clauses);
  const tests = groups.map((group) => matches(cx, subject, group));
  const fallback = groups.findIndex(({ clauses }) => clauses.some(ts.isDefaultClause));

  if (tests.every((test) => test.kind === 'constant')) {
    const found = tests.findIndex((test) => test.value);
    const entered = found >= 0 || fallback >= 0 ? groups.slice(found >= 0 ? found : fallback) : [];
    return emitBreakable(
      cx,
      exit,
      captureNested(cx, () =>
        lowerStatements(
          cx,
          entered.flatMap(({ statements }) => statements),
        ),
      )[0],
    );
  }
  const conditions = tests.map(booleanExpr);
  const bodies = groups.map(({ statements }) => captureNested(cx, () => lowerStatements(cx, statements))[0]);
  if (bodies.slice(0, -1).some(fallsThrough))
    return emitBreakable(cx, exit, fallingThrough(cx, conditions, bodies, fallback));

  const trimmed = bodies.map((body) => {
    const last = body.at(-1);
    return last?.kind === 'break' && last.label === exit ? body.slice(0, -1) : body;
  });
  const arms = trimmed.map((body, index): Arm => ({ cx, before: [], condition: conditions[index], body }));
  // The default's own cases must still win over later equal ones.
  const isOnlyDefault = fallback >= 0 && (groups[fallback].clauses.length === 1 || fallback === groups.length - 1);
  if (fallback >= 0 && !isOnlyDefault) return emitBreakable(cx, exit, fallingThrough(cx, conditions, bodies, fallback));
  return emitBreakable(
    cx,
    exit,
    chain(
      arms.filter((_, index) => index !== fallback),
      trimmed[fallback] ?? [],
      exit,
    ),
  );
}

/** Finds the body to enter, then runs every body from there on until one breaks. */
function fallingThrough(cx: Context, conditions: readonly Expr[], bodies: readonly Block[], fallback: number): Block {
  const entry = newVariable(cx, 'entry', I32, 'local');
  return capture(cx, () => {
    emit(cx, { kind: 'var', variable: entry, value: literal('i32', fallback >= 0 ? fallback : bodies.length) });
    for (const [index, condition] of [...conditions.entries()].reverse()) {
      if (condition.kind === 'literal' && !condition.value) continue;
      emit(cx, { kind: 'if', condition, then: [assign(entry, int(index), spanOf(cx))], otherwise: [] });
    }
    bodies.forEach((then, index) => {
      if (fallback >= 0 && index === bodies.length - 1) emitAll(cx, then);
      else emit(cx, { kind: 'if', condition: binary('<=', read(entry), literal('i32', index)), then, otherwise: [] });
    });
  })[0];
}
