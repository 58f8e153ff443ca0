// Lazy initialisation, as in `table || (table = makeTable())`. What the host's first call would do, the build does.
import { ts } from 'ts-morph';
import { runOnce } from '../build-time/index.js';
import { AlreadyReported, at, callsOf, requireKernel, type Context } from '../lowering/context.js';
import { bare, descendantsOf } from '../names/mutations.js';
import { operatorText } from '../syntax/operators.js';
import { isPublished } from './module.js';

const isNothing = (node: ts.Expression): boolean => /^(null|undefined|void 0|false)$/.test(node.getText());

/** The variable or member whose absence makes a node go on to its other part. */
function testedBy(node: ts.Node): ts.Expression | undefined {
  const operator = ts.isBinaryExpression(node) && operatorText(node);
  const { left, expression } = node as ts.BinaryExpression & ts.IfStatement;
  if (operator && /^(\|\||\?\?)=?$/.test(operator)) return left;
  if (operator !== '&&' && !(ts.isIfStatement(node) && !node.elseStatement)) return undefined;
  const test = bare(operator ? left : expression);
  if (ts.isPrefixUnaryExpression(test) && test.operator === ts.SyntaxKind.ExclamationToken) return test.operand;
  if (!ts.isBinaryExpression(test) || !/^===?$/.test(operatorText(test))) return undefined;
  return isNothing(test.right) ? test.left : isNothing(test.left) ? test.right : undefined;
}

/** Whether an assignment runs only while its target has no value. */
export const isLazyWrite = (target: ts.Node): boolean =>
  isPublished(target) &&
  !!ts.findAncestor(target, (each) =>
    ts.isFunctionLike(each) ? 'quit' : testedBy(each)?.getText() === target.getText(),
  );

/** Whether it needs nothing of the call that it is in, and does not leave that. */
function standsAlone(cx: Context, guard: ts.Node): boolean {
  const owner = ts.findAncestor(guard, ts.isFunctionLike);
  const isInside = (node: ts.Node): boolean => !!ts.findAncestor(node, (each) => each === guard);
  return descendantsOf(guard).every((node) => {
    if (ts.isReturnStatement(node) || node.kind === ts.SyntaxKind.ThisKeyword)
      return ts.findAncestor(node, ts.isFunctionLike) !== owner && !ts.isArrowFunction(node.parent);
    if (!ts.isIdentifier(node)) return true;
    const symbol = cx.session.symbolOf(node);
    if (!symbol) return node.text !== 'arguments';
    return !cx.scope.lookUp(symbol) || !!symbol.declarations?.every(isInside);
  });
}

/** For a write to a package's state. If that is a lazy initialisation, it is run, and a new attempt starts. */
export function initialiseLazily(cx: Context): void {
  for (const here of [cx, ...callsOf(cx).map(({ caller }) => caller)]) {
    for (let node = here.node; isPublished(node) && !ts.isFunctionLike(node); node = node.parent) {
      const tested = testedBy(node);
      if (!tested || !standsAlone(here, node)) continue;
      requireKernel(cx);
      if (!runOnce(at(here, node), tested)) continue;
      cx.session.specialisations = new WeakMap();
      cx.attempt.retry = true;
      throw new AlreadyReported();
    }
  }
}
