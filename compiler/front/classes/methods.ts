// `this` and `super`, and the members that an object has through its class.
import { ts } from 'ts-morph';
import { capturedThis } from '../build-time/index.js';
import { callValue, evaluateCallOf } from '../calls/index.js';
import { NeedsInlining, Scope, at, callsOf, fail, type Context } from '../lowering/context.js';
import { bindFixed } from '../names/locals.js';
import { descendantsOf } from '../names/mutations.js';
import { PROBLEMS } from '../problems.js';
import { targetIn, type Target } from '../syntax/assignments.js';
import { either, negated } from '../syntax/conditions.js';
import { elementOf, itemsOf, propertyOf } from '../values/members.js';
import {
  UNDEFINED,
  constant,
  describe,
  isStatic,
  isUndefined,
  settle,
  typeOf,
  type FunctionValue,
  type Value,
} from '../values/values.js';
import { isStaticMember, requireClass } from './declare.js';
import { nameNode, readField, writeField } from './instances.js';
import { classOf, inherited, lineage, type AccessorValue, type ClassValue } from './values.js';
import { evaluateItems } from '../syntax/literals.js';
import { isOneOf } from '../unions/tests.js';
import { definite, isUnionValue, payloadOf } from '../unions/values.js';
import { dispatch, taggedElement, taggedTarget } from './dispatch.js';
import { byClass } from './several.js';
import { arrayBehind, callOn, isInstanceOfArray } from '../packages/borrowed.js';
import { isJavaScript } from '../packages/module.js';
import { noteFieldUse } from '../packages/scratch.js';
import { callArrayMethod } from '../arrays/methods.js';
import { Call } from '../calls/call.js';
import { unrollFor } from '../packages/unrolling.js';

const hasOwnThis = (node: ts.Node): boolean =>
  (ts.isFunctionLike(node) && !ts.isArrowFunction(node)) || ts.isPropertyDeclaration(node);

const usingThis = new WeakMap<ts.Node, boolean>();

export function usesThis(node: ts.Node): boolean {
  const isUse = ({ kind }: ts.Node): boolean =>
    kind === ts.SyntaxKind.ThisKeyword || kind === ts.SyntaxKind.SuperKeyword;
  if (!usingThis.has(node))
    usingThis.set(node, hasOwnThis(node) && descendantsOf(node, (inner) => !hasOwnThis(inner)).some(isUse));
  return usingThis.get(node)!;
}

/** A scope in which `this`, inside that function or field, is the object. */
export function scopeWithThis(cx: Context, outer: Scope, node: ts.Node, self: Value): Scope {
  const scope = new Scope(outer);
  scope.receiver = { node, value: self, owner: cx.attempt };
  if (self.kind !== 'instance' || !self.class) return scope;
  for (const [symbol, type] of self.site.scope.typeArguments) scope.typeArguments.set(symbol, type);
  for (const [symbol, value] of self.site.scope.literalArguments) scope.literalArguments.set(symbol, value);
  return scope;
}

export function evaluateThis(cx: Context): Value {
  const container = ts.findAncestor(cx.node, hasOwnThis);
  for (let scope: Scope | undefined = cx.scope; scope; scope = scope.parent) {
    if (scope.variables.has('this')) return capturedThis(cx, scope);
    const { receiver } = scope;
    if (!receiver || receiver.node !== container) continue;
    if (receiver.owner !== cx.attempt && !isStatic(receiver.value)) throw new NeedsInlining();
    return receiver.value;
  }
  // As in `if (!(this instanceof Point)) return new Point(x, y)`.
  if (isJavaScript(cx.node) && ts.isBinaryExpression(cx.node.parent)) return UNDEFINED;
  return fail(cx, PROBLEMS.unsupported, 'There is no `this` here.', {
    fix: 'Call the method on its object, as in (x) => object.method(x), or pass the object as a parameter.',
  });
}

/** A method may call itself on another object, as in a tree that is known at build time. */
const DEEPEST_SELF_CALL = 8;
const boundToConstants = new WeakMap<Value, WeakMap<FunctionValue, FunctionValue>>();

export function withThis(cx: Context, method: FunctionValue, object: Value): FunctionValue {
  if (callsOf(cx).filter(({ callee }) => callee.node === method.node).length >= DEEPEST_SELF_CALL)
    fail(cx, PROBLEMS.recursion, `${method.name} calls itself, and a GPU has no call stack.`);
  const self = bindFixed({ ...cx, inference: cx.inference.child(cx.node) }, nameNode('self'), object, undefined);
  const bound = { ...method, scope: scopeWithThis(cx, method.scope, method.node, self) };
  if (!isStatic(self) || ('moveToMemory' in self && self.moveToMemory)) return { ...bound, isInlined: true };
  // One function for each object, so that calls share its specialisations.
  const known = boundToConstants.get(self) ?? new WeakMap<FunctionValue, FunctionValue>();
  boundToConstants.set(self, known.set(method, known.get(method) ?? bound));
  return known.get(method)!;
}

const boundIfNeeded = (cx: Context, member: Value, self: Value): Value =>
  member.kind === 'function' && usesThis(member.node) ? withThis(cx, member, self) : member;

function valueOfMember(cx: Context, self: Value, member: Value | undefined): Value {
  if (member?.kind !== 'accessor') return member ?? UNDEFINED;
  return member.get ? callValue(cx, boundIfNeeded(cx, member.get, self), []) : UNDEFINED;
}

/** A member that is not a field in memory. An accessor is not called yet. */
function memberOf(object: Value, key: string): Value | undefined {
  if (object.kind === 'class') return inherited(object, 'statics', key);
  const type = typeOf(object);
  if (type?.kind === 'struct' && type.fields.some(({ name }) => name === key)) return undefined;
  const own = object.kind === 'instance' ? readField(object, key) : object.kind === 'record' && object.fields.get(key);
  return own || inherited(classOf(object), 'members', key);
}

/** What an instance, a class or a record has under that name. */
export function readMember(cx: Context, object: Value, key: string): Value {
  noteFieldUse(cx, object, key);
  return valueOfMember(cx, object, memberOf(object, key));
}

/** The class that `super` stands for. */
export function superClass(cx: Context, self: Value): ClassValue {
  const node = ts.findAncestor(cx.node, hasOwnThis)?.parent;
  const scopes = new Set<Scope>();
  for (let scope: Scope | undefined = cx.scope; scope; scope = scope.parent) scopes.add(scope);
  const candidates = [...lineage(self.kind === 'class' ? self : classOf(self))].filter((each) => each.node === node);
  // A mixin that is applied twice gives two classes with one source.
  const home = candidates.find(({ scope }) => scopes.has(scope)) ?? candidates[0];
  return (
    home?.parent ?? fail(cx, PROBLEMS.unsupported, 'There is no `super` here.', { fix: 'Use it in a derived class.' })
  );
}

function superMember(cx: Context, self: Value, key: string): Value | undefined {
  const isStaticSide = isStaticMember(ts.findAncestor(cx.node, hasOwnThis) as ts.ClassElement);
  return inherited(superClass(cx, self), isStaticSide ? 'statics' : 'members', key);
}

export const isSuper = ({ kind }: ts.Node): boolean => kind === ts.SyntaxKind.SuperKeyword;

export function readSuper(cx: Context, key: string): Value {
  const self = settle(evaluateThis(cx));
  return valueOfMember(cx, self, superMember(cx, self, key));
}

export function evaluateMethodCall(
  cx: Context,
  node: ts.CallExpression,
  target: ts.AccessExpression,
  given: Value,
  key: string,
): Value {
  const object = byClass(cx, given);
  if (object.kind === 'tagged')
    return dispatch(cx, object, (here, option) => evaluateMethodCall(here, node, target, option, key));
  const there = at(cx, target);
  if ((object.kind === 'function' || object.kind === 'intrinsic') && (key === 'call' || key === 'apply')) {
    const [self = UNDEFINED, ...rest] = evaluateItems(cx, node.arguments);
    const args = key === 'apply' && rest[0] ? itemsOf(cx, rest[0]) : rest;
    return object.kind === 'intrinsic'
      ? callOn(cx, object, self, args)
      : callValue(cx, boundIfNeeded(there, object, self), args);
  }
  const elements = arrayBehind(cx, object);
  if (elements !== object && (isSuper(target.expression) ? !superMember(cx, object, key) : !memberOf(object, key))) {
    const result = callArrayMethod(new Call(cx, key, evaluateItems(cx, node.arguments), node), elements);
    return ['fill', 'sort', 'reverse', 'copyWithin'].includes(key) ? object : result;
  }
  const member = settle(isSuper(target.expression) ? readSuper(there, key) : propertyOf(there, object, key));
  if (isUndefined(member) && !ts.isOptionalChain(node) && object.kind !== 'record')
    fail(there, PROBLEMS.noSuchMember, `There is no ${key} in ${describe(object)}.`);
  return evaluateCallOf(cx, node, boundIfNeeded(there, member, object));
}

export function evaluateElementCall(cx: Context, node: ts.CallExpression, target: ts.ElementAccessExpression): Value {
  const [given, key] = evaluateItems(cx, [target.expression, target.argumentExpression]);
  const object = definite(cx, given);
  unrollFor(at(cx, target), object, key);
  if (key.kind === 'constant' && typeof key.value === 'string')
    return evaluateMethodCall(cx, node, target, object, key.value);
  return evaluateCallOf(cx, node, taggedElement(cx, object, key) ?? settle(elementOf(at(cx, target), object, key)));
}

function accessorTarget(cx: Context, object: Value, key: string, accessor: AccessorValue): Target {
  const { set } = accessor;
  if (!set) fail(cx, PROBLEMS.readOnly, `${key} has a getter, but no setter.`, { fix: 'Add a setter.' });
  const self = bindFixed({ ...cx, inference: cx.inference.child(cx.node) }, nameNode('self'), object, undefined);
  return {
    read: () => settle(valueOfMember(cx, self, accessor)),
    write: (value) => void callValue(cx, boundIfNeeded(cx, set, self), [value]),
    snapshotIndices: () => undefined,
  };
}

/** The left side of an assignment, unless it is a plain place in memory. */
export function memberTarget(cx: Context, node: ts.AccessExpression, given: Value, name: Value): Target | undefined {
  if (name.kind !== 'constant') return undefined;
  const object = byClass(cx, given);
  if (object.kind === 'tagged') return taggedTarget(cx, object, (here, option) => targetIn(here, node, option, name));
  const key = String(name.value);
  const member = isSuper(node.expression) ? superMember(cx, object, key) : memberOf(object, key);
  if (member?.kind === 'accessor') return accessorTarget(cx, object, key, member);
  if (object.kind === 'class')
    fail(cx, PROBLEMS.moduleState, `${object.name}.${key} lives outside the kernel, so the kernel cannot change it.`);
  if (object.kind !== 'instance') return undefined;
  return {
    read: () => settle(readMember(cx, object, key)),
    write(value) {
      noteFieldUse(cx, object, key, value);
      writeField(cx, object, key, value);
    },
    snapshotIndices: () => undefined,
  };
}

export function isInstanceOf(cx: Context, given: Value, constructor: Value): Value {
  const value = byClass(cx, (isUnionValue(given) && payloadOf(cx, given)) || given);
  if (value.kind === 'tagged') {
    const test = (): Value => dispatch(cx, value, (here, option) => isInstanceOf(here, option, constructor));
    return either(
      cx,
      isOneOf(cx, given, () => true),
      () => constant(false),
      test,
    );
  }
  if (constructor.kind === 'intrinsic' && constructor.name !== 'Object' && isJavaScript(cx.node))
    return isInstanceOfArray(cx, given, constructor.name);
  const [wanted, found] = [requireClass(cx, constructor), classOf(value)];
  const isLiteral = isJavaScript(cx.node) && describe(value) === 'Fields';
  if (!found && typeOf(value)?.kind === 'struct' && !isUnionValue(value) && !isLiteral)
    fail(cx, PROBLEMS.typeMismatch, `${describe(value)} is a plain struct here, which does not know its class.`, {
      fix: 'Declare it with the type of a class that has methods, or test a field.',
    });
  return [...lineage(found)].includes(wanted) ? negated(isOneOf(cx, given, () => true)) : constant(false);
}
