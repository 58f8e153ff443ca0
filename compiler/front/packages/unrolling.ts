// Published code counts its way through arrays of objects or functions, which no run-time index can reach into. Such a loop
// gets a copy of its body for each iteration.
import { ts } from 'ts-morph';
import { memoize } from '../../../runtime/core/layout.js';
import { holdsInstances } from '../classes/values.js';
import { LIMITS } from '../limits.js';
import { AlreadyReported, fail, inNewScope, type Context, type JumpTarget } from '../lowering/context.js';
import { capture } from '../lowering/emit.js';
import type { Session } from '../lowering/session.js';
import { bindAsItIs } from '../names/locals.js';
import { descendantsOf, isStep, isWritten } from '../names/mutations.js';
import { isHoisted } from '../names/var.js';
import { PROBLEMS } from '../problems.js';
import { evaluateCondition } from '../syntax/conditions.js';
import { evaluate } from '../syntax/expressions.js';
import { declareVariable } from '../syntax/declarations.js';
import { emitBreakable, nestedBlock, withTarget } from '../syntax/statements.js';
import { shapeOf } from '../types/shapes.js';
import { isNumberConstant, numberConstant, type Value } from '../values/values.js';
import { isPublished } from './module.js';

const unrolledIn = memoize((_: Session) => new Set<ts.Node>());

const usesIn = (session: Session, name: ts.Identifier, root: ts.Node): ts.Node[] =>
  descendantsOf(root).filter((each) => ts.isIdentifier(each) && session.symbolOf(each) === session.symbolOf(name));

/** The declaration of `i` in `for (let i = 0; …; i++)`, if nothing else assigns to it. */
function counterOf(session: Session, loop: ts.Node): ts.VariableDeclaration | undefined {
  if (!ts.isForStatement(loop) || !loop.condition || !loop.incrementor || !isStep(loop.incrementor)) return undefined;
  const { initializer, incrementor } = loop;
  const declarations = initializer && ts.isVariableDeclarationList(initializer) ? initializer.declarations : [];
  return declarations.find(
    ({ name, initializer }) =>
      initializer &&
      ts.isIdentifier(name) &&
      !isHoisted(session, name) &&
      usesIn(session, name, loop)
        .filter(isWritten)
        .every((use, k) => k === 0 && use === incrementor.operand) &&
      usesIn(session, name, incrementor).length > 0,
  );
}

/** For `object[key]`. If only unrolling a loop can tell which object that is, it starts a new attempt. */
export function unrollFor(cx: Context, object: Value, key: Value): void {
  const { session, node } = cx;
  if (object.kind !== 'list' || key.kind === 'constant' || !isPublished(node)) return;
  if (shapeOf(object) && !holdsInstances(object)) return;
  const loop = ts.findAncestor(node, (each) => {
    const counter = counterOf(session, each)?.name as ts.Identifier | undefined;
    if (ts.isFunctionLike(each)) return 'quit';
    const index = (node as ts.ElementAccessExpression).argumentExpression;
    return !!counter && usesIn(session, counter, index).length > 0 && !unrolledIn(session).has(each);
  });
  if (!loop) return;
  unrolledIn(session).add(loop);
  cx.attempt.retry = true;
  throw new AlreadyReported();
}

/** Whether control goes on after it. Undefined for a loop that is to stay one. */
export function lowerUnrolled(outer: Context, loop: ts.IterationStatement, target: JumpTarget): boolean | undefined {
  const { session } = outer;
  const counter = unrolledIn(session).has(loop) && counterOf(session, loop);
  if (!counter) return undefined;
  const { initializer, condition, incrementor, statement } = loop as Required<ts.ForStatement>;
  const step = (incrementor as ts.PrefixUnaryExpression).operator === ts.SyntaxKind.PlusPlusToken ? 1 : -1;
  const cx = inNewScope(outer);
  const [copies, isCounted] = capture(cx, () => {
    let first: Value | undefined;
    for (const each of (initializer as ts.VariableDeclarationList).declarations) {
      if (each !== counter) declareVariable(cx, each);
      else bindAsItIs(cx, each.name as ts.Identifier, (first = evaluate(cx, each.initializer as ts.Expression)));
    }
    if (!first || !isNumberConstant(first)) return false;
    for (let count = 0; count <= LIMITS.tableLength; count++) {
      const iteration = { name: 'iteration' };
      const inference = cx.inference.child(loop, count);
      const inner = { ...withTarget(inNewScope(cx), { ...target, iteration }), inference };
      bindAsItIs(inner, counter.name as ts.Identifier, numberConstant(first.value + count * step));
      const holds = evaluateCondition(inner, condition);
      if (holds.kind !== 'constant') return false;
      if (!holds.value || !emitBreakable(cx, iteration, nestedBlock(inner, statement))) return true;
    }
    return fail(cx, PROBLEMS.limit, `A loop over objects has at most ${LIMITS.tableLength} iterations.`);
  });
  return isCounted ? emitBreakable(outer, target.exit, copies) : undefined;
}
