// Classes and their instances, as the values that kernels are lowered with.
import type { ts } from 'ts-morph';
import type { Expr } from '../../ir/nodes.js';
import { containsType, type Type } from '../../ir/types.js';
import type { Binding, Context, Scope } from '../lowering/context.js';
import { partsOf, type FunctionValue, type RecordValue, type ReferenceValue, type Value } from '../values/values.js';

/** A class's own members, without those that it inherits. */
export type Members = Pick<ReadonlyMap<string, Value>, 'get'>;

export interface ClassValue {
  readonly kind: 'class';
  readonly name: string;
  /** A plain function may be a constructor too. */
  readonly node: ts.ClassLikeDeclaration | FunctionValue['node'];
  readonly scope: Scope;
  readonly parent?: ClassValue;
  readonly members: Members;
  readonly statics: Members;
  /** Declared inside a kernel, so made anew by each attempt. */
  readonly isLocal?: boolean;
}

export interface AccessorValue {
  readonly kind: 'accessor';
  readonly get?: FunctionValue;
  readonly set?: FunctionValue;
}

/** An object that the compiler knows by identity. It takes no memory: each field is like a local of its own. */
export interface InstanceValue {
  readonly kind: 'instance';
  readonly class?: ClassValue;
  readonly fields: Map<string, Binding>;
  /** Where it is made. Its scope holds the class's type arguments. */
  readonly site: Context;
  /** The struct that it became when its constructor ended, if it has to be in memory. */
  stored?: ReferenceValue;
}

/** The one of some objects that a run-time number names. */
export interface TaggedValue {
  readonly kind: 'tagged';
  readonly tag: Expr;
  readonly options: readonly Value[];
  /** Whether the tag names any. */
  readonly presence?: Expr;
}

export function* lineage(start: ClassValue | undefined): Generator<ClassValue> {
  for (let each = start; each; each = each.parent) yield each;
}

export function inherited(start: ClassValue | undefined, side: 'members' | 'statics', key: string): Value | undefined {
  if (side === 'members' && key === 'constructor' && start?.isLocal) return start;
  for (const each of lineage(start)) {
    const found = each[side].get(key);
    if (found) return found;
  }
  return side === 'members' && key === 'constructor' ? start : undefined;
}

// A struct type names its class by a brand, since the IR holds nothing of the front end's.
const brands = new WeakMap<ClassValue, { readonly id: number }>();
const branded = new WeakMap<object, ClassValue>();
let brandCount = 0;

export function brandOf(owner: ClassValue): { readonly id: number } {
  const brand = brands.get(owner) ?? { id: brandCount++ };
  brands.set(owner, brand);
  branded.set(brand, owner);
  return brand;
}

export const classOfType = (type: Type): ClassValue | undefined =>
  type.kind === 'struct' && type.brand ? branded.get(type.brand) : undefined;

export function classOf(value: Value): ClassValue | undefined {
  if (value.kind === 'instance' || value.kind === 'record') return value.class;
  return 'shape' in value ? classOfType(value.shape.type) : undefined;
}

export const containsClass = (type: Type): boolean => containsType(type, (part) => classOfType(part) !== undefined);

/** Whether it is, or has among its parts, an instance that a kernel can change. */
export function holdsInstances(value: Value): boolean {
  if (value.kind === 'reference') return containsClass(value.shape.type);
  return (
    value.kind === 'instance' ||
    value.kind === 'tagged' ||
    (!('isTable' in value && value.isTable) && partsOf(value).some(holdsInstances))
  );
}

/** The fields as they are now. */
export const recordOf = (instance: InstanceValue): RecordValue => ({
  kind: 'record',
  class: instance.class,
  fields: new Map([...instance.fields].flatMap(([key, { value }]) => (value ? [[key, value] as const] : []))),
});
