// Destructuring, in declarations and in assignments.
import { ts } from 'ts-morph';
import { isTuple } from '../types/shapes.js';
import { at, type Context } from '../lowering/context.js';
import type { Wanted } from '../types/declared.js';
import { snapshot, snapshotExpr } from '../lowering/emit.js';
import { memberCount } from '../../ir/types.js';
import { bindAsItIs, bindName } from '../names/locals.js';
import { isHoisted } from '../names/var.js';
import { elementOf, fieldsOf, itemsOf, propertyOf } from '../values/members.js';
import { UNDEFINED, constant, isUndefined, listOf, settle, typeOf, type Value } from '../values/values.js';
import { evaluateTarget } from './assignments.js';
import { orDefault } from './conditions.js';
import { propertyName } from './literals.js';
import { definite, isUnionValue } from '../unions/values.js';
import { iterated } from '../classes/iterators.js';
import { callLibrary } from '../arrays/library.js';
import { isStackType } from '../arrays/stack-shapes.js';
import { hasRunTimeLength } from '../arrays/stored-stacks.js';

/** Hands out the parts of one value. */
class Parts {
  private readonly whole: Value;
  private readonly taken = new Set<string>();

  constructor(
    private readonly cx: Context,
    given: Value,
  ) {
    const value = definite(cx, given);
    this.whole =
      value.kind === 'runtime' ? { ...value, expr: snapshotExpr(cx, value.expr, 'whole') } : snapshot(cx, value);
  }

  field(node: ts.Node, name: ts.PropertyName, fallback?: ts.Expression): Value {
    const key = propertyName(this.cx, name);
    this.taken.add(key);
    const value = fallback && this.lacks(key) ? UNDEFINED : propertyOf(at(this.cx, node), this.whole, key);
    const mayBeUndefined = isUndefined(value) || isUnionValue(value);
    return fallback && mayBeUndefined ? orDefault(this.cx, settle(value), fallback) : settle(value);
  }

  item(node: ts.Node, index: number, fallback?: ts.Expression): Value {
    const type = typeOf(this.whole);
    const count =
      this.whole.kind === 'list' ? this.whole.items.length : type && !isStackType(type) ? memberCount(type) : undefined;
    const isMissing = fallback && count !== undefined && index >= count;
    const cx = at(this.cx, node);
    // These would read their fields 0, 1 and so on, where JavaScript asks an iterator.
    if (this.whole.kind === 'instance' || this.whole.kind === 'record') itemsOf(cx, this.whole);
    const value = settle(isMissing ? UNDEFINED : elementOf(cx, this.whole, constant(index)));
    return fallback ? orDefault(cx, value, fallback) : value;
  }

  otherFields(): Value {
    return {
      kind: 'record',
      fields: new Map([...fieldsOf(this.cx, this.whole)].filter(([name]) => !this.taken.has(name))),
    };
  }

  itemsFrom(index: number): Value {
    if (hasRunTimeLength(this.whole)) return callLibrary(this.cx, 'slice', [this.whole, constant(index)]);
    return listOf(itemsOf(this.cx, this.whole).slice(index));
  }

  private lacks(key: string): boolean {
    const type = typeOf(this.whole);
    return type?.kind === 'struct' && !isTuple(type) && !type.fields.some(({ name }) => name === key);
  }
}

export function bindPattern(cx: Context, pattern: ts.BindingName, value: Value, wanted?: Wanted): void {
  if (ts.isIdentifier(pattern) && isHoisted(cx.session, pattern)) return assignPattern(cx, pattern, value);
  if (ts.isIdentifier(pattern)) return bindName(cx, pattern, value, wanted);
  const parts = new Parts(cx, ts.isArrayBindingPattern(pattern) ? iterated(cx, definite(cx, value)) : value);
  pattern.elements.forEach((element, index) => {
    if (ts.isOmittedExpression(element)) return;
    const { dotDotDotToken: isRest, initializer, name } = element;
    let part: Value;
    if (ts.isArrayBindingPattern(pattern))
      part = isRest ? parts.itemsFrom(index) : parts.item(element, index, initializer);
    else
      part = isRest
        ? parts.otherFields()
        : parts.field(element, element.propertyName ?? (name as ts.Identifier), initializer);
    bindPattern(at(cx, element), name, part);
  });
}

/** Marks the names of a declaration that had an error, so that their uses report nothing more. */
export function poisonPattern(cx: Context, pattern: ts.BindingName): void {
  if (!ts.isIdentifier(pattern)) {
    for (const element of pattern.elements) if (!ts.isOmittedExpression(element)) poisonPattern(cx, element.name);
    return;
  }
  const symbol = cx.session.symbolOf(pattern);
  if (symbol && !cx.scope.bindings.has(symbol) && !isHoisted(cx.session, pattern)) bindAsItIs(cx, pattern, undefined);
}

export const splitDefault = (node: ts.Expression): [target: ts.Expression, fallback?: ts.Expression] =>
  ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken
    ? [node.left, node.right]
    : [node];

export function assignPattern(cx: Context, pattern: ts.Expression, value: Value): void {
  if (ts.isArrayLiteralExpression(pattern)) {
    const parts = new Parts(cx, value);
    pattern.elements.forEach((element, index) => {
      if (ts.isSpreadElement(element)) return assignPattern(cx, element.expression, parts.itemsFrom(index));
      const [target, fallback] = splitDefault(element);
      if (!ts.isOmittedExpression(element)) assignPattern(cx, target, parts.item(element, index, fallback));
    });
  } else if (ts.isObjectLiteralExpression(pattern)) {
    const parts = new Parts(cx, value);
    for (const property of pattern.properties) {
      if (ts.isSpreadAssignment(property)) assignPattern(cx, property.expression, parts.otherFields());
      else if (ts.isShorthandPropertyAssignment(property))
        assignPattern(cx, property.name, parts.field(property, property.name, property.objectAssignmentInitializer));
      else if (ts.isPropertyAssignment(property)) {
        const [target, fallback] = splitDefault(property.initializer);
        assignPattern(cx, target, parts.field(property, property.name, fallback));
      }
    }
  } else evaluateTarget(cx, pattern).write(value);
}
