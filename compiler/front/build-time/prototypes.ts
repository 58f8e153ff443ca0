// A class as a kernel sees it. Its members are those that the build finds on its prototype, however they got there.
import { ts } from 'ts-morph';
import type { ClassValue, Members } from '../classes/values.js';
import { fail, type Context } from '../lowering/context.js';
import { bare, identifiersIn, isWritten } from '../names/mutations.js';
import { isPublished } from '../packages/module.js';
import { PROBLEMS } from '../problems.js';
import type { Target } from '../syntax/assignments.js';
import { UNDEFINED, type FunctionValue, type Value } from '../values/values.js';
import { rawOf, type Datum, type Fields, type Opaque } from './data.js';
import { findMember, holderOf, holderOfValue, isCallable, prototypeOf } from './objects.js';
import { lastName } from './uses.js';
import { forKernel, sourceOfTable } from './values.js';

/** The build does not run the statements of the user's own modules, so it would miss one that assigns to a member. */
function requireUnassigned(cx: Context, owner: string, key: string): void {
  const isOwner = (node: ts.Expression): boolean => {
    if (ts.isPropertyAccessExpression(node) && node.name.text === 'prototype') return isOwner(bare(node.expression));
    if (node.kind !== ts.SyntaxKind.ThisKeyword) return lastName(node)?.text === owner;
    const method = ts.findAncestor(node, ts.isClassElement);
    const isStatic =
      method && ts.isFunctionLike(method) && ts.getCombinedModifierFlags(method) & ts.ModifierFlags.Static;
    return !!isStatic && (method.parent as ts.ClassLikeDeclaration).name?.text === owner;
  };
  const write = cx.session.files
    .flatMap((file) => (file.isDeclarationFile ? [] : identifiersIn(file, key)))
    .map(({ parent }) => parent)
    .find((node) => ts.isPropertyAccessExpression(node) && isWritten(node) && isOwner(bare(node.expression)));
  if (write && !ts.findAncestor(write, ts.isClassStaticBlockDeclaration))
    fail(cx, PROBLEMS.moduleState, `${owner}.${key} can change while the program runs.`, {
      notes: [{ message: 'it is changed here', span: cx.session.spanOf(write) }],
    });
}

export function ownMember(cx: Context, holder: Fields | undefined, key: string): Value | undefined {
  const found = findMember(holder, key);
  if (!found || found.holder !== holder) return undefined;
  if (!found.accessor) return forKernel(cx, holder[key], { name: key, tables: cx.session.buildTime.tables });
  const [get, set] = [found.accessor.get, found.accessor.set].map((half) => half && forKernel(cx, half));
  return { kind: 'accessor', get: get as FunctionValue | undefined, set: set as FunctionValue | undefined };
}

export function membersOf(cx: Context, owner: string, holder: () => Fields | undefined): Members {
  return {
    get(key) {
      requireUnassigned(cx, owner, key);
      return ownMember(cx, holder(), key);
    },
  };
}

const classes = new WeakMap<object, ClassValue>();

/** For each prototype that `new` has used, its constructor. */
export const constructors = new WeakMap<Fields, Opaque>();

/** The class that `new` makes of a plain function. */
export function classOfFunction(cx: Context, callee: FunctionValue): ClassValue {
  if (!classes.has(callee)) {
    const { name, node, scope } = callee;
    const prototype = holderOfValue(callee)?.prototype as Fields | undefined;
    const [members, statics] = [prototype, holderOfValue(callee)].map((holder) => membersOf(cx, name, () => holder));
    const parent = classOfPrototype(cx, prototype && prototypeOf(prototype));
    classes.set(callee, { kind: 'class', name, node, scope, parent, members, statics });
  }
  return classes.get(callee) as ClassValue;
}

export function classOfPrototype(cx: Context, prototype: Fields | undefined): ClassValue | undefined {
  if (!prototype) return undefined;
  const made = constructors.get(prototype) ?? (prototype.constructor as unknown as Opaque);
  if (isCallable(made) && holderOf(made)?.prototype === prototype)
    return made.value.kind === 'class' ? made.value : classOfFunction(cx, made.value as FunctionValue);
  // What `Object.create` makes has no constructor.
  if (!classes.has(prototype)) {
    const [members, parent] = [membersOf(cx, '', () => prototype), classOfPrototype(cx, prototypeOf(prototype))];
    const node = ts.factory.createClassExpression(undefined, undefined, undefined, undefined, []);
    classes.set(prototype, {
      kind: 'class',
      name: 'Object',
      node,
      scope: cx.scope,
      parent,
      members,
      statics: new Map(),
    });
  }
  return classes.get(prototype);
}

/** A constructor may tag its prototype, as in `Vector.prototype.isVector = true`. It writes the same each time. */
export function prototypeTarget(cx: Context, object: Value, key: Value): Target | undefined {
  const prototype = sourceOfTable(object) as Fields | undefined;
  if (object.kind !== 'record' || key.kind !== 'constant' || !isCallable(rawOf(prototype?.constructor as Datum)))
    return undefined;
  const [holder, name] = [prototype as Fields, String(key.value)];
  return {
    read: () => ownMember(cx, holder, name) ?? UNDEFINED,
    write(value) {
      if (value.kind !== 'constant' || !isPublished(cx.node) || (name in holder && rawOf(holder[name]) !== value.value))
        fail(cx, PROBLEMS.moduleState, 'A prototype lives outside the kernel, so the kernel cannot change it.');
      holder[name] = value.value;
    },
    snapshotIndices: () => undefined,
  };
}
