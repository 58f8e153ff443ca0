import { ts } from 'ts-morph';
import { Scope, at, fail, type Context } from '../lowering/context.js';
import { inOrder } from '../lowering/emit.js';
import { bindAsItIs } from '../names/locals.js';
import { fieldsOf, itemsOf } from '../values/members.js';
import { PROBLEMS } from '../problems.js';
import {
  constant,
  isNullish,
  isNumberConstant,
  type FunctionValue,
  type ListValue,
  type RecordValue,
  type Value,
} from '../values/values.js';
import { evaluate } from './expressions.js';
import { isSpreadOver } from '../unions/fields.js';
import { objectFrom } from '../classes/construct.js';
import { accessorFrom } from '../classes/declare.js';
import { hasRunTimeLength } from '../arrays/stored-stacks.js';
import { definite } from '../unions/values.js';

export function numberLiteral(node: ts.NumericLiteral): Value {
  return { kind: 'constant', value: Number(node.text), float: node.getText().includes('.') };
}

export const bigintLiteral = ({ text }: ts.BigIntLiteral): bigint => BigInt(text.slice(0, -1));

/** What stands for a spread of an array whose length only the run tells. `other` is a constant among the items before it. */
export type Spread = (cx: Context, array: Value, other?: Value) => Value[];

/** The values of a call's arguments or an array's items, with spreads opened. */
export function evaluateItems(
  cx: Context,
  nodes: readonly ts.Expression[],
  before: readonly Value[] = [],
  spread?: Spread,
): Value[] {
  let other: Value | undefined;
  const itemsIn = (node: ts.Expression): Value[] => {
    if (!ts.isSpreadElement(node)) return [evaluate(cx, node)];
    const array = definite(cx, evaluate(cx, node.expression));
    return spread && hasRunTimeLength(array) ? spread(at(cx, node), array, other) : itemsOf(at(cx, node), array);
  };
  const evaluateItem = (node: ts.Expression): ListValue => {
    const items = itemsIn(node);
    other ??= items.find(isNumberConstant);
    return { kind: 'list', items };
  };
  const groups = inOrder(cx, [
    () => ({ kind: 'list', items: [...before] }),
    ...nodes.map((node) => () => evaluateItem(node)),
  ]);
  return groups.flatMap((group) => (group as ListValue).items);
}

export function objectLiteral(cx: Context, node: ts.ObjectLiteralExpression): Value {
  const accessors = new Map<string, Value>();
  const evaluateProperty = (property: ts.ObjectLiteralElementLike): Map<string, Value> => {
    if (ts.isSpreadAssignment(property)) {
      const spread = evaluate(cx, property.expression);
      return isNullish(spread) ? new Map() : fieldsOf(at(cx, property), spread);
    }
    const name = propertyName(cx, property.name);
    if (ts.isMethodDeclaration(property)) return new Map([[name, functionValue(cx, property)]]);
    if (ts.isAccessor(property))
      return new Map([[name, accessors.set(name, accessorFrom(cx, property, accessors.get(name))).get(name)!]]);
    return new Map([[name, evaluate(cx, ts.isPropertyAssignment(property) ? property.initializer : property.name)]]);
  };
  const groups = inOrder(
    cx,
    node.properties.map((property) => () => ({ kind: 'record', fields: evaluateProperty(property) })),
  );
  const fields = new Map<string, Value>();
  groups.forEach((group, index) => {
    const property = node.properties[index];
    for (const [name, field] of (group as RecordValue).fields) {
      const replaces = ts.isSpreadAssignment(property) && fields.has(name);
      if (!replaces || isSpreadOver(at(cx, property), name, field)) fields.set(name, field);
    }
  });
  return objectFrom(cx, { kind: 'record', fields });
}

export function propertyName(cx: Context, name: ts.PropertyName): string {
  if (!ts.isComputedPropertyName(name)) return name.text;
  const key = evaluate(cx, name.expression);
  return key.kind === 'constant'
    ? String(key.value)
    : fail(at(cx, name), PROBLEMS.notConstant, "A field's name must be known at build time.");
}

/** A template's text and values, in turn. */
export function templateParts(cx: Context, { head, templateSpans }: ts.TemplateExpression): Value[] {
  const values = inOrder(
    cx,
    templateSpans.map((span) => () => evaluate(cx, span.expression)),
  );
  return [
    constant(head.text),
    ...templateSpans.flatMap(({ literal }, index) => [values[index], constant(literal.text)]),
  ];
}

export function templateLiteral(cx: Context, node: ts.TemplateExpression): Value {
  const texts = templateParts(cx, node).map((part) =>
    part.kind === 'constant' ? String(part.value) : fail(cx, PROBLEMS.string, 'A kernel has no strings.'),
  );
  return constant(texts.join(''));
}

export function functionValue(cx: Context, node: ts.FunctionLikeDeclaration): FunctionValue {
  const { parent } = node;
  const holder = ts.isVariableDeclaration(parent) || ts.isPropertyAssignment(parent) ? parent.name : undefined;
  const named = node.name ?? holder;
  const name = named && ts.isIdentifier(named) ? named.text : 'callback';
  const isSelfNamed = ts.isFunctionExpression(node) && node.name;
  const scope = isSelfNamed ? new Scope(cx.scope) : cx.scope;
  const value: FunctionValue = { kind: 'function', name, node: node as FunctionValue['node'], scope };
  if (isSelfNamed) bindAsItIs({ ...cx, scope }, isSelfNamed, value);
  return value;
}
