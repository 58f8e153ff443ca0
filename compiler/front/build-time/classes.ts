// Classes, and `new`.
import { ts } from 'ts-morph';
import { baseOf, classFrom, constructorOf, isStaticMember, memberKey } from '../classes/declare.js';
import { Scope, at, fail, inNewScope, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { wantedBy } from '../types/declared.js';
import type { Value } from '../values/values.js';
import { declare } from './assignments.js';
import { call, closure } from './calls.js';
import { Opaque, annotate, isPrimitive, newFields, rawOf, variableIn, type Datum, type Fields } from './data.js';
import { evaluate, propertyKey } from './expressions.js';
import { constructArray, intrinsic } from './globals.js';
import { defineAccessor, defineHidden, holderOf, inherit, isCallable } from './objects.js';
import { classOfPrototype, constructors, membersOf } from './prototypes.js';
import { runFunctionBody } from './statements.js';
import { standard } from './standard.js';

interface Class {
  readonly cx: Context;
  readonly node: ts.ClassLikeDeclaration;
  readonly parent: Datum;
  readonly construct?: Opaque;
}

const classes = new WeakMap<Value, Class>();

/** For each method, the object whose prototype `super` means there. */
export const homes = new WeakMap<Value, Fields>();

/** Defines a method or an accessor of a class or an object literal. */
export function defineMethod(cx: Context, holder: Fields, node: ts.MethodDeclaration | ts.AccessorDeclaration): void {
  const [key, method] = [propertyKey(cx, node.name), closure(cx, node)];
  homes.set(method.value, holder);
  if (ts.isAccessor(node)) defineAccessor(holder, key, { [ts.isGetAccessor(node) ? 'get' : 'set']: method });
  else if (ts.isClassLike(node.parent)) defineHidden(holder, key, method);
  else holder[key] = method;
}

function withThis(cx: Context, self: Datum, home: Fields): Context {
  const scope = new Scope(cx.scope);
  scope.variables.set('this', { datum: self }).set('super', { datum: home });
  return { ...cx, scope };
}

function defineField(cx: Context, holder: Fields, { name, type, initializer }: ts.PropertyDeclaration): void {
  const value = initializer && annotate(evaluate(cx, initializer), wantedBy(cx, type));
  if (ts.isPrivateIdentifier(name)) defineHidden(holder, memberKey(name), value);
  else holder[propertyKey(cx, name)] = value;
}

const isField = (member: ts.ClassElement): member is ts.PropertyDeclaration =>
  ts.isPropertyDeclaration(member) &&
  !(ts.getCombinedModifierFlags(member) & (ts.ModifierFlags.Ambient | ts.ModifierFlags.Abstract));

export function makeClass(outer: Context, node: ts.ClassLikeDeclaration): Opaque {
  const cx = ts.isClassExpression(node) && node.name ? inNewScope(outer) : outer;
  const heritage = baseOf(node);
  const base = heritage && evaluate(cx, heritage.expression);
  const parent = base === intrinsic('Array') ? standard(cx, 'ArrayBase') : base;
  if (heritage && !isCallable(rawOf(parent)))
    fail(at(cx, heritage), PROBLEMS.unsupported, 'The build can extend only a class that has source.');
  const declared = classFrom(cx, node, classOfPrototype(cx, holderOf(parent)?.prototype as Fields | undefined));
  const made = new Opaque({
    ...declared,
    members: membersOf(cx, declared.name, () => prototype),
    statics: membersOf(cx, declared.name, () => statics),
  });
  const statics: Fields = inherit(holderOf(made) as Fields, parent);
  const prototype: Fields = inherit(statics.prototype as Fields, holderOf(parent)?.prototype);
  const written = constructorOf(node);
  const construct = written && closure(cx, written);
  if (construct) homes.set(construct.value, prototype);
  classes.set(made.value, { cx, node, parent, construct });
  if (node.name) declare(cx, node.name, made);

  for (const member of node.members) {
    if ((ts.isMethodDeclaration(member) || ts.isAccessor(member)) && member.body)
      defineMethod(at(cx, member), isStaticMember(member) ? statics : prototype, member);
  }
  for (const member of node.members) {
    const here = at(withThis(cx, made, statics), member);
    if (ts.isClassStaticBlockDeclaration(member)) runFunctionBody(here, member.body);
    else if (isField(member) && isStaticMember(member)) defineField(here, statics, member);
  }
  return made;
}

export function construct(cx: Context, callee: Datum, args: Datum[]): Datum {
  const raw = rawOf(callee);
  if (!isCallable(raw)) return constructArray(cx, callee, args);
  const self = inherit(newFields(), holderOf(raw)?.prototype);
  constructors.set(holderOf(raw)?.prototype as Fields, raw);
  const result = initialise(cx, raw, self, args);
  return isPrimitive(rawOf(result)) ? self : result;
}

function initialise(cx: Context, callee: Opaque, self: Fields, args: Datum[]): Datum {
  const type = classes.get(callee.value);
  if (!type) return call(cx, callee, args, self);
  if (type.construct) return call(cx, type.construct, args, self);
  return initialiseInherited(cx, holderOf(callee)?.prototype as Fields, self, args);
}

/** What `super(…)` does. A class without a parent does it before its constructor's body. */
function initialiseInherited(cx: Context, prototype: Fields, self: Fields, args: Datum[]): Datum {
  const { cx: declared, node, parent, construct } = classes.get((prototype.constructor as unknown as Opaque).value)!;
  const result = parent ? initialise(cx, parent as Opaque, self, args) : undefined;
  if (!isPrimitive(rawOf(result)) && result !== self)
    fail(cx, PROBLEMS.unsupported, 'The build cannot extend a class whose constructor returns another object.');
  const inside = withThis({ ...cx, scope: declared.scope }, self, prototype);
  for (const parameter of construct?.value.kind === 'function' ? construct.value.node.parameters : []) {
    if (ts.isParameterPropertyDeclaration(parameter, parameter.parent))
      self[parameter.name.text] = annotate(evaluate(cx, parameter.name), wantedBy(cx, parameter.type));
  }
  for (const member of node.members)
    if (isField(member) && !isStaticMember(member)) defineField(at(inside, member), self, member);
  return undefined;
}

export function callSuper(cx: Context, args: Datum[]): Datum {
  const [prototype, self] = (['super', 'this'] as const).map((key) => variableIn(cx.scope, key)?.datum as Fields);
  return initialiseInherited(cx, prototype, self, args);
}

export const isBaseConstructor = (node: ts.Node): boolean => ts.isConstructorDeclaration(node) && !baseOf(node.parent);
