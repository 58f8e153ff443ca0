// In memory an instance is a struct of its fields, whose type is branded with its class.
import { ts } from 'ts-morph';
import type { StructType, Type } from '../../ir/types.js';
import { capturedValue } from '../build-time/index.js';
import { fail, type Context } from '../lowering/context.js';
import { declareLocal } from '../names/locals.js';
import { requireShape } from '../types/coerce.js';
import { describe, type ListValue, type ReferenceValue, type Value } from '../values/values.js';
import { ownProperties, publishedClass } from '../packages/stored-classes.js';
import { requireClass } from './declare.js';
import { nameNode } from './instances.js';
import { PROBLEMS } from './problems.js';
import { brandOf, classOf, classOfType } from './values.js';

const isMethod = ({ flags }: ts.Symbol): boolean => (flags & (ts.SymbolFlags.Method | ts.SymbolFlags.Accessor)) !== 0;

/** Whether it is the type of a class with methods or accessors. Any other class is as good as an interface. */
export function hasMethods({ session }: Context, type: ts.Type): boolean {
  const declaration = type.getSymbol()?.valueDeclaration;
  if (!declaration || !ts.isClassLike(declaration) || session.isLanguage(declaration)) return false;
  return session.checker.getPropertiesOfType(type).some(isMethod);
}

export function dataProperties(cx: Context, type: ts.Type): ts.Symbol[] {
  const properties = cx.session.checker.getPropertiesOfType(type);
  if (!hasMethods(cx, type)) return properties;
  const fields = properties.filter((property) => !isMethod(property));
  const published = publishedClass(cx, cx.session.resolve(type.symbol));
  return published ? ownProperties(cx, published, fields) : fields;
}

export function brandFor(cx: Context, type: ts.Type): Pick<StructType, 'brand'> {
  if (!hasMethods(cx, type)) return {};
  const declared = cx.session.resolve(type.symbol);
  const symbol = publishedClass(cx, declared) ?? declared;
  const declaration = declared.valueDeclaration as ts.ClassLikeDeclaration;
  const owner =
    (symbol !== declared || ts.isClassDeclaration(declaration)) &&
    !cx.scope.lookUp(symbol) &&
    capturedValue(cx, symbol, symbol.name);
  if (owner && symbol !== declared) return { brand: brandOf(requireClass(cx, owner)) };
  return owner && owner.kind === 'class' ? { brand: brandOf(owner) } : {};
}

/** Memory does not record an instance's class, so a method would be looked up in the wrong one. */
export function requireSameClass(cx: Context, value: Value, type: Type): void {
  const [wanted, found] = [classOfType(type), classOf(value)];
  if (!wanted || wanted === found) return;
  const other = found ? `an instance of ${found.name}` : describe(value);
  fail(cx, PROBLEMS.mixedClasses, `This is ${other}, but its place holds instances of ${wanted.name} only.`);
}

/** An array of instances that a run-time index can reach into. */
export function instancesInMemory(cx: Context, list: ListValue): ReferenceValue {
  if (requireShape(cx, list).type.kind !== 'array')
    fail(cx, PROBLEMS.mixedClasses, 'An array with a run-time index needs elements that are all instances, or none.');
  list.moveToMemory?.(cx);
  return declareLocal({ ...cx, inference: cx.inference.child(cx.node) }, nameNode('items'), list, undefined);
}
