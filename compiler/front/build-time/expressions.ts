import { ts } from 'ts-morph';
import { instantiate } from '../calls/generics.js';
import { memberKey } from '../classes/declare.js';
import { at, descend, fail, type Context } from '../lowering/context.js';
import { bare, isAssignmentOperator, isStep } from '../names/mutations.js';
import { moduleOf } from '../packages/initialisers.js';
import { isPublished } from '../packages/module.js';
import { PROBLEMS } from '../problems.js';
import { operatorText } from '../syntax/operators.js';
import { typeOfOpaque } from '../syntax/typeof.js';
import { wantedBy } from '../types/declared.js';
import { assign, targetOf } from './assignments.js';
import { closure, evaluateCall } from './calls.js';
import { construct, defineMethod, makeClass } from './classes.js';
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
  type Fields,
  type List,
} from './data.js';
import { globalNamed } from './globals.js';
import { deleteMember, iterate, keyOf, readMember } from './members.js';
import { valueOfName } from './names.js';
import { accessorsOf, holderOf, inherit, prototypeOf } from './objects.js';
import { operate } from './operators.js';
import { bigintLiteral } from '../syntax/literals.js';
import { isAccess } from './escapes.js';
import { newPattern } from './patterns.js';
import { STANDARD_CLASSES, asArray } from './standard.js';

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
    if (node.expression.kind === SyntaxKind.SuperKeyword)
      return readMember(cx, prototypeOf(variableIn(cx.scope, 'super')?.datum as Fields), accessedKey(cx, node), object);
    return isNullish(object) && ts.isOptionalChain(node) ? undefined : readMember(cx, object, accessedKey(cx, node));
  }
  if (ts.isCallExpression(node)) return evaluateCall(cx, node);
  if (isStep(node)) {
    const target = targetOf(cx, node.operand);
    const held = target.read();
    const one = typeof held === 'bigint' ? 1n : 1;
    const old = operate(cx, '*', held, one);
    const stepped = operate(cx, node.operator === SyntaxKind.PlusPlusToken ? '+' : '-', old, one);
    target.write(stepped);
    return ts.isPostfixUnaryExpression(node) ? old : stepped;
  }
  if (ts.isPrefixUnaryExpression(node)) {
    const { operator, operand } = node;
    if (operator === SyntaxKind.ExclamationToken) return !holds(cx, operand);
    const value = evaluate(cx, operand);
    const sign = operator === SyntaxKind.PlusToken ? 1 : typeof value === 'bigint' ? -1n : -1;
    return operate(cx, operator === SyntaxKind.TildeToken ? '^' : '*', value, sign);
  }
  if (ts.isAssertionExpression(node) && !ts.isConstTypeReference(node.type))
    return annotate(evaluate(cx, node.expression), wantedBy(cx, node.type));
  if (bare(node) !== node) return evaluate(cx, (node as ts.ParenthesizedExpression).expression);
  if (ts.isConditionalExpression(node)) return evaluate(cx, holds(cx, node.condition) ? node.whenTrue : node.whenFalse);
  if (ts.isArrayLiteralExpression(node)) return evaluateItems(cx, node.elements);
  if (ts.isObjectLiteralExpression(node)) return objectLiteral(cx, node);
  if (ts.isClassExpression(node)) return makeClass(cx, node);
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) return closure(cx, node);
  if (ts.isNewExpression(node))
    return construct(cx, evaluate(cx, node.expression), evaluateItems(cx, node.arguments ?? []));
  if (ts.isBigIntLiteral(node)) return bigintLiteral(node);
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isTemplateExpression(node)) {
    const spans = node.templateSpans.map((span) => operate(cx, '+', evaluate(cx, span.expression), span.literal.text));
    return natively(cx, () => node.head.text + spans.join(''));
  }
  if (ts.isRegularExpressionLiteral(node)) {
    const end = node.text.lastIndexOf('/');
    return newPattern(cx, node.text.slice(1, end), node.text.slice(end + 1));
  }
  const deleted = ts.isDeleteExpression(node) && bare(node.expression);
  if (deleted && isAccess(deleted)) return deleteMember(cx, evaluate(cx, deleted.expression), accessedKey(cx, deleted));
  if (ts.isVoidExpression(node)) return void evaluate(cx, node.expression);
  if (ts.isTypeOfExpression(node)) {
    const name = bare(node.expression);
    // Published code asks what its surroundings have, and the build has only the language's own.
    if (ts.isIdentifier(name) && isPublished(name) && !cx.session.symbolOf(name) && name.text !== 'arguments') {
      if (name.text === 'require' && moduleOf(name).isCommonJs) return 'function';
      if (globalNamed(name.text) === undefined && !STANDARD_CLASSES.includes(name.text)) return 'undefined';
    }
    const raw = rawOf(evaluate(cx, node.expression));
    return raw instanceof Opaque ? typeOfOpaque(raw.value) : typeof raw;
  }
  if (ts.isExpressionWithTypeArguments(node)) {
    const callee = evaluate(cx, node.expression);
    const isGeneric = callee instanceof Opaque && callee.value.kind === 'function';
    return isGeneric ? new Opaque(instantiate(cx, callee.value, node.typeArguments ?? [])) : callee;
  }
  const { kind } = node;
  if (kind === SyntaxKind.TrueKeyword || kind === SyntaxKind.FalseKeyword) return kind === SyntaxKind.TrueKeyword;
  if (kind === SyntaxKind.NullKeyword) return null;
  if (kind === SyntaxKind.ThisKeyword || kind === SyntaxKind.SuperKeyword) return variableIn(cx.scope, 'this')?.datum;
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
  ts.isPropertyAccessExpression(node) ? memberKey(node.name) : keyOf(cx, evaluate(cx, node.argumentExpression));

export const propertyKey = (cx: Context, name: ts.PropertyName): string =>
  ts.isComputedPropertyName(name)
    ? keyOf(cx, evaluate(cx, name.expression))
    : ts.isPrivateIdentifier(name)
      ? memberKey(name)
      : name.text;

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
  if (asArray(source) !== source) return [...entriesOf(asArray(source)), ...entriesOf(source)];
  const holder = holderOf(source);
  if (holder ? accessorsOf(holder).length > 0 : source instanceof Opaque || source instanceof Sequence)
    fail(cx, PROBLEMS.unsupported, 'The build cannot list the fields of this.', { fix: 'Name them one by one.' });
  return entriesOf(source instanceof Opaque ? holder : source);
}

function objectLiteral(outer: Context, { properties }: ts.ObjectLiteralExpression): Fields {
  const object = newFields();
  for (const property of properties) {
    const cx = at(outer, property);
    if (ts.isSpreadAssignment(property))
      for (const [key, field] of ownEntries(cx, evaluate(cx, property.expression))) object[key] = field;
    else if (ts.isAccessor(property) || ts.isMethodDeclaration(property)) defineMethod(cx, object, property);
    else if (!ts.isPropertyAssignment(property)) object[property.name.text] = evaluate(cx, property.name);
    else {
      const [key, value] = [propertyKey(cx, property.name), evaluate(cx, property.initializer)];
      if (key === '__proto__' && !ts.isComputedPropertyName(property.name)) inherit(object, value);
      else object[key] = value;
    }
  }
  return object;
}
