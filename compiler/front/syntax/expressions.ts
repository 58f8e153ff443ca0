import { ts } from 'ts-morph';
import { arrayLiteral } from '../arrays/literals.js';
import { instantiate } from '../calls/generics.js';
import { evaluateCall } from '../calls/index.js';
import { adapt } from '../types/coerce.js';
import { at, descend, fail, type Context } from '../lowering/context.js';
import { wantedBy } from '../types/declared.js';
import { inOrder, keepShallow } from '../lowering/emit.js';
import { elementOf, propertyOf } from '../values/members.js';
import { isAssignmentOperator, isStep } from '../names/mutations.js';
import { lookUp } from '../names/look-up.js';
import { isIntegral } from '../numbers/conversions.js';
import { inThread } from '../packages/scratch.js';
import { PROBLEMS } from '../problems.js';
import { UNDEFINED, constant, isNumeric, settle, type Value } from '../values/values.js';
import { evaluateAssignment, evaluateStep } from './assignments.js';
import { discardLazy, evaluateConditional, evaluateLogical, isLogical } from './conditions.js';
import { bigintLiteral, functionValue, numberLiteral, objectLiteral, templateLiteral } from './literals.js';
import { evaluateBinary, evaluateUnary } from './operators.js';
import { evaluateChain, testedValue, untestedIn } from '../unions/chains.js';
import { narrowed } from '../unions/narrowing.js';
import { evaluateNew } from '../classes/construct.js';
import { localClass, memberKey } from '../classes/declare.js';
import { evaluateThis, isSuper, readSuper } from '../classes/methods.js';
import { evaluateTypeOf } from './typeof.js';
import { taggedElement } from '../classes/dispatch.js';
import { isFloat } from '../../ir/types.js';
import { unrollFor } from '../packages/unrolling.js';
import { asserted } from '../unions/assertions.js';

export function evaluate(outer: Context, node: ts.Expression): Value {
  const cx = at(outer, node);
  return descend(
    cx,
    () => testedValue(cx, node) ?? keepShallow(cx, narrowed(cx, node, settle(inThread(cx, dispatch(cx, node))))),
  );
}

/** Evaluates an expression for its effects alone. */
export function discard(outer: Context, node: ts.Expression): void {
  const cx = at(outer, node);
  descend(cx, () => {
    if (ts.isParenthesizedExpression(node) || ts.isVoidExpression(node)) discard(cx, node.expression);
    else if (isStep(node)) evaluateStep(cx, node, false);
    else if (ts.isConditionalExpression(node) || isLogical(node)) discardLazy(cx, node);
    else if (!ts.isBinaryExpression(node)) evaluate(cx, node);
    else if (isAssignmentOperator(node.operatorToken.kind)) evaluateAssignment(cx, node, false);
    else if (node.operatorToken.kind === ts.SyntaxKind.CommaToken)
      [node.left, node.right].forEach((side) => discard(cx, side));
    else evaluate(cx, node);
  });
}

function dispatch(cx: Context, node: ts.Expression): Value {
  if (ts.isIdentifier(node)) return lookUp(cx, node);
  const untested = untestedIn(cx, node);
  if (untested) return evaluateChain(cx, node, untested);
  if (ts.isNumericLiteral(node)) return numberLiteral(node);
  if (ts.isPropertyAccessExpression(node)) {
    if (isSuper(node.expression)) return readSuper(cx, node.name.text);
    const object = evaluate(cx, node.expression);
    return propertyOf(cx, object, memberKey(node.name));
  }
  if (ts.isElementAccessExpression(node)) {
    const [object, key] = inOrder(cx, [
      () => evaluate(cx, node.expression),
      () => evaluate(cx, node.argumentExpression),
    ]);
    unrollFor(cx, object, key);
    return taggedElement(cx, object, key) ?? elementOf(cx, object, key, at(cx, node.argumentExpression));
  }
  if (ts.isCallExpression(node)) return evaluateCall(cx, node);
  if (isLogical(node)) return evaluateLogical(cx, node);
  if (ts.isBinaryExpression(node)) {
    if (isAssignmentOperator(node.operatorToken.kind)) return evaluateAssignment(cx, node, true);
    if (node.operatorToken.kind !== ts.SyntaxKind.CommaToken) return evaluateBinary(cx, node);
    discard(cx, node.left);
    return evaluate(cx, node.right);
  }
  if (isStep(node)) return evaluateStep(cx, node, true);
  return dispatchRarer(cx, node);
}

function dispatchRarer(cx: Context, node: ts.Expression): Value {
  if (ts.isPrefixUnaryExpression(node)) return evaluateUnary(cx, node);
  if (ts.isConditionalExpression(node)) return evaluateConditional(cx, node);
  if (ts.isParenthesizedExpression(node) || ts.isSatisfiesExpression(node)) return evaluate(cx, node.expression);
  if (ts.isNonNullExpression(node)) return asserted(cx, node, evaluate(cx, node.expression));
  if (ts.isAssertionExpression(node)) return evaluateAssertion(cx, node);
  if (ts.isArrayLiteralExpression(node)) return arrayLiteral(cx, node);
  if (ts.isObjectLiteralExpression(node)) return objectLiteral(cx, node);
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) return functionValue(cx, node);
  if (ts.isBigIntLiteral(node)) return constant(bigintLiteral(node));
  if (ts.isStringLiteralLike(node)) return constant(node.text);
  if (ts.isTemplateExpression(node)) return templateLiteral(cx, node);
  if (ts.isTypeOfExpression(node)) return evaluateTypeOf(cx, evaluate(cx, node.expression));
  if (ts.isVoidExpression(node)) {
    discard(cx, node);
    return UNDEFINED;
  }
  if (ts.isExpressionWithTypeArguments(node))
    return instantiate(cx, evaluate(cx, node.expression), node.typeArguments ?? []);
  if (ts.isNewExpression(node)) return evaluateNew(cx, node);
  if (ts.isClassExpression(node)) return localClass(cx, node);
  switch (node.kind) {
    case ts.SyntaxKind.TrueKeyword:
      return constant(true);
    case ts.SyntaxKind.FalseKeyword:
      return constant(false);
    case ts.SyntaxKind.AwaitExpression:
    case ts.SyntaxKind.YieldExpression:
      return fail(cx, PROBLEMS.async, 'A kernel cannot wait or yield.');
    case ts.SyntaxKind.ThisKeyword:
    case ts.SyntaxKind.SuperKeyword:
      return evaluateThis(cx);
    case ts.SyntaxKind.NullKeyword:
      return constant(null);
    default:
      return fail(
        cx,
        PROBLEMS.unsupported,
        `A kernel cannot use this kind of expression (${ts.SyntaxKind[node.kind]}).`,
      );
  }
}

/** `as` declares the type of a number or a literal. It never rounds, as it would not in JavaScript. */
function evaluateAssertion(cx: Context, node: ts.AssertionExpression): Value {
  const value = asserted(cx, node, evaluate(cx, node.expression));
  if (ts.isConstTypeReference(node.type)) return value;
  const wanted = wantedBy(cx, node.type);
  const type = wanted?.kind === 'exact' ? wanted.type : undefined;
  if (value.kind === 'list' || value.kind === 'record')
    return type?.kind === 'scalar' ? value : adapt(cx, value, wanted);
  if (!isNumeric(value) || type?.kind !== 'scalar' || type.scalar === 'bool') return value;
  return isIntegral(value) || isFloat(type.scalar) ? adapt(cx, value, wanted) : value;
}
