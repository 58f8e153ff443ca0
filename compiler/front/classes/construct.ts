// `new`, `super(…)`, and object literals that have a `this`.
import { ts } from 'ts-morph';
import { isArrayName, newArray } from '../arrays/methods.js';
import { Call } from '../calls/call.js';
import { bindWritten } from '../calls/generics.js';
import { callHelper } from '../calls/helpers.js';
import { at, fail, inNewScope, type Context } from '../lowering/context.js';
import { lookUp } from '../names/look-up.js';
import { isAssigned } from '../names/mutations.js';
import { isPublished } from '../packages/module.js';
import { parsedText } from '../packages/parsed-text.js';
import { PROBLEMS } from '../problems.js';
import { evaluate } from '../syntax/expressions.js';
import { evaluateItems, functionValue } from '../syntax/literals.js';
import { UNDEFINED, settle, type RecordValue, type Value } from '../values/values.js';
import { baseOf, constructorOf, fieldDeclarations, keyOfMember, parameterProperties, requireClass } from './declare.js';
import { finished, newInstance, writeField } from './instances.js';
import { evaluateThis, scopeWithThis, superClass, usesThis, withThis } from './methods.js';
import { lineage, type ClassValue, type InstanceValue } from './values.js';
import { wantedBy } from '../types/declared.js';

export function evaluateNew(cx: Context, node: ts.NewExpression): Value {
  const parsed = parsedText(cx, node);
  if (parsed) return parsed;
  const callee = evaluate(cx, node.expression);
  const array = callee.kind === 'intrinsic' && isArrayName(callee.name);
  if (array) return newArray(new Call(cx, callee.name, evaluateItems(cx, node.arguments ?? [])));
  const owner = requireClass(cx, callee);
  const args = evaluateItems(cx, node.arguments ?? []);
  const instance = newInstance(withTypeArguments(cx, owner, node), owner);
  runConstructor(cx, owner, instance, args);
  return finished(instance);
}

function withTypeArguments(outer: Context, owner: ClassValue, node: ts.NewExpression): Context {
  const cx = inNewScope(outer);
  let written = node.typeArguments;
  for (const each of lineage(owner)) {
    each.node.typeParameters?.slice(0, written?.length ?? 0).forEach((parameter, index) => {
      const { symbol } = cx.session.checker.getTypeAtLocation(parameter);
      bindWritten(cx, cx.scope, symbol, written![index]);
      const bound = cx.scope.typeArgument(symbol);
      if (bound?.kind === 'exact')
        cx.scope.typeArguments.set(symbol, { ...bound, loose: [wantedBy(cx, written![index])] });
    });
    written = ts.isClassLike(each.node) ? baseOf(each.node)?.typeArguments : undefined;
  }
  return cx;
}

function runConstructor(cx: Context, owner: ClassValue, instance: InstanceValue, args: readonly Value[]): void {
  const node = ts.isClassLike(owner.node) ? constructorOf(owner.node) : owner.node;
  if (!node) {
    if (owner.parent) runConstructor(cx, owner.parent, instance, args);
    return initialiseFields(cx, owner, instance);
  }
  const bound = withThis(cx, { ...functionValue({ ...cx, scope: owner.scope }, node), name: owner.name }, instance);
  // A derived class's fields wait for its super(…).
  const prologue = owner.parent ? undefined : (inner: Context): void => initialiseFields(inner, owner, instance);
  const result = callHelper(new Call(cx, owner.name, args, cx.node as ts.CallExpression), { ...bound, prologue });
  if (result !== instance && result.kind !== 'constant')
    fail(cx, PROBLEMS.unsupported, `The constructor of ${owner.name} returns another object.`, {
      fix: 'Use a static method that returns it.',
    });
}

/** Where the class has a constructor, the context is inside it. */
function initialiseFields(cx: Context, { node, scope }: ClassValue, instance: InstanceValue): void {
  if (!ts.isClassLike(node)) return;
  for (const parameter of parameterProperties(node)) {
    const name = parameter.name as ts.Identifier;
    writeField(at(cx, parameter), instance, name.text, settle(lookUp(cx, name)));
  }
  for (const field of fieldDeclarations(node)) {
    if (!field.initializer && !field.questionToken) continue;
    const inference = instance.site.inference.child(field);
    const here = { ...cx, inference, node: field, scope: scopeWithThis(cx, scope, field, instance) };
    const key = keyOfMember(here, field.name);
    if (field.initializer) writeField(here, instance, key, evaluate(here, field.initializer));
    else if (!instance.fields.has(key)) writeField(here, instance, key, UNDEFINED);
  }
}

export function evaluateSuperCall(cx: Context, node: ts.CallExpression): Value {
  const instance = evaluateThis(cx) as InstanceValue;
  const parent = superClass(cx, instance);
  runConstructor(cx, parent, instance, evaluateItems(cx, node.arguments));
  initialiseFields(
    cx,
    [...lineage(instance.class)].find((each) => each.parent === parent)!,
    instance,
  );
  return instance;
}

const isOnlyValueOfName = ({ session, node: { parent } }: Context): boolean =>
  ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name) && !isAssigned(session, parent.name);

const isFirstTotal = (node: ts.Node): boolean =>
  ts.isCallExpression(node.parent) &&
  node.parent.arguments[1] === node &&
  /\.reduce$/.test(node.parent.expression.getText());

/** A literal whose methods or accessors can change it needs an identity. */
export function objectFrom(cx: Context, record: RecordValue): Value {
  const hasThis = (field: Value): boolean =>
    field.kind === 'accessor' || (field.kind === 'function' && usesThis(field.node));
  // Published code adds fields to its objects as it goes.
  const isOpen = isPublished(cx.node) && (isOnlyValueOfName(cx) || isFirstTotal(cx.node));
  return isOpen || [...record.fields.values()].some(hasThis)
    ? finished(newInstance(cx, undefined, record.fields))
    : record;
}
