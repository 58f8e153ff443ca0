// From a class's source to its methods, accessors and declared fields.
import { ts } from 'ts-morph';
import { classOfFunction } from '../build-time/index.js';
import { Scope, at, fail, type Context } from '../lowering/context.js';
import { bindAsItIs } from '../names/locals.js';
import { isView, PROBLEMS, VIEW_FIX } from '../problems.js';
import { evaluate } from '../syntax/expressions.js';
import { functionValue, propertyName } from '../syntax/literals.js';
import { describe, type Value } from '../values/values.js';
import type { AccessorValue, ClassValue } from './values.js';

export const isStaticMember = (member: ts.ClassElement): boolean =>
  (ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static) !== 0;

export const baseOf = (node: ts.ClassLikeDeclaration): ts.ExpressionWithTypeArguments | undefined =>
  node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0];

/** A derived class's `#x` is not its base's `#x`. */
export function memberKey(name: ts.MemberName): string {
  if (!ts.isPrivateIdentifier(name)) return name.text;
  const declaresIt = (node: ts.Node): node is ts.ClassLikeDeclaration =>
    ts.isClassLike(node) &&
    node.members.some((member) => member.name && ts.isPrivateIdentifier(member.name) && member.name.text === name.text);
  const owner = ts.findAncestor(name, declaresIt);
  return owner && baseOf(owner) ? `${name.text}_${owner.name?.text ?? ''}${owner.pos}` : name.text;
}

export const keyOfMember = (cx: Context, name: ts.PropertyName): string =>
  ts.isPrivateIdentifier(name) ? memberKey(name) : propertyName(cx, name);

/** Adds a getter or setter to its other half. */
export function accessorFrom(cx: Context, node: ts.AccessorDeclaration, other: Value | undefined): AccessorValue {
  const half = { [ts.isGetAccessor(node) ? 'get' : 'set']: functionValue(cx, node) };
  return { ...(other?.kind === 'accessor' && other), kind: 'accessor', ...half };
}

/** A class with the methods and accessors that its source declares. */
export function classFrom(cx: Context, node: ts.ClassLikeDeclaration, parent?: ClassValue): ClassValue {
  const decorator = [node, ...node.members].flatMap(
    (part) => (ts.canHaveDecorators(part) && ts.getDecorators(part)) || [],
  );
  if (decorator.length > 0)
    fail(at(cx, decorator[0]), PROBLEMS.unsupported, 'A kernel has no decorators.', {
      fix: 'Call a function instead.',
    });
  const [members, statics] = [new Map<string, Value>(), new Map<string, Value>()];
  for (const member of node.members) {
    if (!(ts.isMethodDeclaration(member) || ts.isAccessor(member)) || !member.body) continue;
    // No kernel can name a member such as [Symbol.iterator].
    if (ts.isComputedPropertyName(member.name) && member.name.expression.getText().startsWith('Symbol.')) continue;
    const [side, key] = [isStaticMember(member) ? statics : members, keyOfMember(cx, member.name)];
    side.set(key, ts.isAccessor(member) ? accessorFrom(cx, member, side.get(key)) : functionValue(cx, member));
  }
  const holder = ts.isVariableDeclaration(node.parent) && ts.isIdentifier(node.parent.name) && node.parent.name.text;
  const name = node.name?.text ?? (holder || 'Instance');
  return { kind: 'class', name, node, scope: cx.scope, parent, members, statics };
}

export function requireClass(cx: Context, value: Value): ClassValue {
  if (value.kind === 'class') return value;
  if (value.kind === 'function' && !ts.isArrowFunction(value.node)) return classOfFunction(cx, value);
  return fail(cx, PROBLEMS.unsupported, `A class with source is needed here, but this is ${describe(value)}.`, {
    fix:
      value.kind === 'intrinsic' && isView(value.name)
        ? VIEW_FIX
        : 'Use a class of your own, an object literal for a struct, or array<T>(n) for an array.',
  });
}

/** A class that is declared inside a kernel or a helper. */
export function localClass(outer: Context, node: ts.ClassLikeDeclaration): ClassValue {
  const state = node.members.find(
    (member) =>
      ts.isClassStaticBlockDeclaration(member) || (ts.isPropertyDeclaration(member) && isStaticMember(member)),
  );
  if (state)
    fail(at(outer, state), PROBLEMS.unsupported, 'A class inside a kernel has no static fields or blocks.', {
      fix: 'Declare the class at the top level of a module.',
    });
  const cx = ts.isClassExpression(node) ? { ...outer, scope: new Scope(outer.scope) } : outer;
  const base = baseOf(node)?.expression;
  const parent = base && requireClass(at(cx, base), evaluate(cx, base));
  const made = { ...classFrom(cx, node, parent), isLocal: true };
  if (node.name) bindAsItIs(cx, node.name, made);
  return made;
}

export const constructorOf = (node: ts.ClassLikeDeclaration): ts.ConstructorDeclaration | undefined =>
  node.members.filter(ts.isConstructorDeclaration).find(({ body }) => body);

export const parameterProperties = (node: ts.ClassLikeDeclaration): ts.ParameterDeclaration[] =>
  constructorOf(node)?.parameters.filter((parameter) =>
    ts.isParameterPropertyDeclaration(parameter, parameter.parent),
  ) ?? [];

export const fieldDeclarations = (node: ts.ClassLikeDeclaration): ts.PropertyDeclaration[] =>
  node.members.filter(ts.isPropertyDeclaration).filter((member) => !isStaticMember(member));

/** The type that a class writes for a field of its own. */
export function annotationOf({ node }: ClassValue, key: string): ts.TypeNode | undefined {
  if (!ts.isClassLike(node)) return undefined;
  const declarations = [...fieldDeclarations(node), ...parameterProperties(node)];
  return declarations.find(({ name }) => ts.isMemberName(name) && memberKey(name) === key)?.type;
}
