import { ts } from 'ts-morph';
import { instantiate } from '../calls/generics.js';
import { at, descend, fail, type Context } from '../lowering/context.js';
import { bare, isAssignmentOperator, isStep } from '../names/mutations.js';
import { PROBLEMS } from '../problems.js';
import { operatorText } from '../syntax/operators.js';
import { wantedBy } from '../types/declared.js';
import { assign, targetOf } from './assignments.js';
import { closure, evaluateCall } from './calls.js';
import {
  Opaque,
  Sequence,
  annotate,
  entriesOf,
  natively,
  newFields,
  rawOf,
  requireLength,
  variableIn,
  type Datum,
  type List,
} from './data.js';
import { construct } from './globals.js';
import { iterate, keyOf, readMember } from './members.js';
import { valueOfName } from './names.js';
import { operate } from './operators.js';

const { SyntaxKind } = ts;

export const isNullish = (datum: Datum): datum is null | undefined => datum === undefined || datum === null;
export const holds = (cx: Context, node: ts.Expression): boolean => Boolean(rawOf(evaluate(cx, node)));

export function evaluate(outer: Context, node: ts.Expression): Datum {
  const cx = at(outer, node);
  return descend(cx, () => dispatch(cx, node));
}

function dispatch(cx: Context, node: ts.Expression): Datum {
  if (ts.isIdentifier(node)) return valueOfName(cx, node);
  if (ts.isNumericLiteral(node)) return annotate(Number(node.text), node.getText().includes('.') ? 'float' : undefined);
  if (ts.isBinaryExpression(node)) return binary(cx, node);
  if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) {
    const object = evaluate(cx, node.expression);
    return isNullish(object) && ts.isOptionalChain(node) ? undefined : readMember(cx, object, accessedKey(cx, node));
  }
  if (ts.isCallExpression(node)) return evaluateCall(cx, node);
  if (isStep(node)) {
    const target = targetOf(cx, node.operand);
    const old = operate(cx, '*', target.read(), 1);
    const stepped = operate(cx, node.operator === SyntaxKind.PlusPlusToken ? '+' : '-', old, 1);
    target.write(stepped);
    return ts.isPostfixUnaryExpression(node) ? old : stepped;
  }
  if (ts.isPrefixUnaryExpression(node)) {
    const { operator, operand } = node;
    if (operator === SyntaxKind.ExclamationToken) return !holds(cx, operand);
    const sign = operator === SyntaxKind.PlusToken ? 1 : -1;
    return operate(cx, operator === SyntaxKind.TildeToken ? '^' : '*', evaluate(cx, operand), sign);
  }
  if (ts.isAssertionExpression(node) && !ts.isConstTypeReference(node.type))
    return annotate(evaluate(cx, node.expression), wantedBy(cx, node.type));
  if (bare(node) !== node) return evaluate(cx, (node as ts.ParenthesizedExpression).expression);
  if (ts.isConditionalExpression(node)) return evaluate(cx, holds(cx, node.condition) ? node.whenTrue : node.whenFalse);
  if (ts.isArrayLiteralExpression(node)) return evaluateItems(cx, node.elements);
  if (ts.isObjectLiteralExpression(node)) return newFields(node.properties.flatMap((part) => fieldsFrom(cx, part)));
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) return closure(cx, node);
  if (ts.isNewExpression(node))
    return construct(cx, evaluate(cx, node.expression), evaluateItems(cx, node.arguments ?? []));
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isTemplateExpression(node)) {
    const spans = node.templateSpans.map((span) => operate(cx, '+', evaluate(cx, span.expression), span.literal.text));
    return natively(cx, () => node.head.text + spans.join(''));
  }
  if (ts.isVoidExpression(node)) return void evaluate(cx, node.expression);
  if (ts.isTypeOfExpression(node)) {
    const raw = rawOf(evaluate(cx, node.expression));
    if (!(raw instanceof Opaque)) return typeof raw;
    if (raw.value.kind === 'function') return 'function';
  }
  if (ts.isExpressionWithTypeArguments(node)) {
    const callee = evaluate(cx, node.expression);
    const isGeneric = callee instanceof Opaque && callee.value.kind === 'function';
    return isGeneric ? new Opaque(instantiate(cx, callee.value, node.typeArguments ?? [])) : callee;
  }
  const { kind } = node;
  if (kind === SyntaxKind.TrueKeyword || kind === SyntaxKind.FalseKeyword) return kind === SyntaxKind.TrueKeyword;
  if (kind === SyntaxKind.NullKeyword) return null;
  if (kind === SyntaxKind.ThisKeyword) return variableIn(cx.scope, 'this')?.datum;
  if (kind === SyntaxKind.AwaitExpression) fail(cx, PROBLEMS.async, 'The build cannot wait.');
  return fail(cx, PROBLEMS.unsupported, `The build cannot work out this kind of expression (${SyntaxKind[kind]}).`);
}

/** Whether a lazy operator has its answer in its left side. */
const stopsAt = (operator: string, left: Datum): boolean =>
  operator === '??' ? !isNullish(left) : operator === '&&' ? !rawOf(left) : operator === '||' && !!rawOf(left);

function applyTo(cx: Context, operator: string, left: Datum, right: ts.Expression): Datum {
  if (stopsAt(operator, left)) return left;
  const value = evaluate(cx, right);
  return ['&&', '||', '??', ','].includes(operator) ? value : operate(cx, operator, left, value);
}

const isOperation = (node: ts.Node): node is ts.BinaryExpression =>
  ts.isBinaryExpression(node) && !isAssignmentOperator(node.operatorToken.kind);

function binary(cx: Context, node: ts.BinaryExpression): Datum {
  if (isOperation(node as ts.Node)) {
    // A long sum nests to the left, deeper than the stack would allow.
    const chain = [node];
    for (let { left } = node; isOperation(left); left = left.left) chain.push(left);
    return chain.reduceRight(
      (left, link) => applyTo(at(cx, link), operatorText(link), left, link.right),
      evaluate(cx, chain[chain.length - 1].left),
    );
  }
  const operator = operatorText(node).slice(0, -1);
  if (operator === '') return assign(cx, node.left, () => evaluate(cx, node.right));
  const target = targetOf(cx, node.left);
  const old = target.read();
  const value = applyTo(cx, operator, old, node.right);
  if (!stopsAt(operator, old)) target.write(value);
  return value;
}

export const accessedKey = (cx: Context, node: ts.AccessExpression): string =>
  ts.isPropertyAccessExpression(node) ? node.name.text : keyOf(cx, evaluate(cx, node.argumentExpression));

export const propertyKey = (cx: Context, name: ts.PropertyName): string =>
  ts.isComputedPropertyName(name) ? keyOf(cx, evaluate(cx, name.expression)) : name.text;

/** An array's items or a call's arguments. */
export function evaluateItems(cx: Context, nodes: readonly ts.Expression[]): List {
  const items: List = [];
  for (const node of nodes) {
    if (ts.isOmittedExpression(node)) items.length++;
    else if (!ts.isSpreadElement(node)) items.push(evaluate(cx, node));
    else for (const item of iterate(at(cx, node), evaluate(cx, node.expression))) requireLength(cx, items.push(item));
  }
  return items;
}

/** What a spread, `Object.assign` or `Object.entries` takes from a value. */
export function ownEntries(cx: Context, source: Datum): [string, Datum][] {
  if (source instanceof Opaque || source instanceof Sequence)
    fail(cx, PROBLEMS.unsupported, 'The build cannot list the fields of this.', { fix: 'Name them one by one.' });
  return entriesOf(source);
}

function fieldsFrom(outer: Context, property: ts.ObjectLiteralElementLike): [string, Datum][] {
  const cx = at(outer, property);
  if (ts.isSpreadAssignment(property)) return ownEntries(cx, evaluate(cx, property.expression));
  if (ts.isAccessor(property))
    fail(cx, PROBLEMS.unsupported, 'The build has no getters or setters.', { fix: 'Use a function.' });
  const key = propertyKey(cx, property.name);
  if (ts.isMethodDeclaration(property)) return [[key, closure(cx, property)]];
  if (!ts.isPropertyAssignment(property)) return [[key, evaluate(cx, property.name)]];
  if (key === '__proto__' && !ts.isComputedPropertyName(property.name))
    fail(cx, PROBLEMS.unsupported, 'The build has no prototypes.', { fix: "For a field, write ['__proto__']." });
  return [[key, evaluate(cx, property.initializer)]];
}
