import type { ts } from 'ts-morph';
import type { Variable } from '../../ir/nodes.js';
import { typeName, type Type } from '../../ir/types.js';
import { fail, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { propertyType } from '../types/declared.js';

const SCALARS: readonly string[] = ['i32', 'u32', 'f32', 'boolean'];

export const isConstType = (cx: Context, type: ts.Type): boolean => propertyType(cx, type, '__const') !== undefined;

/** What makes a parameter's variable a `Const`, if it is declared as one. */
export function constantOf(cx: Context, name: string, declared: ts.Type, type: Type): Pick<Variable, 'formula'> {
  if (!isConstType(cx, declared.getNonNullableType())) return {};
  if (SCALARS.includes(typeName(type))) return { formula: name };
  return fail(
    cx,
    PROBLEMS.unsupportedType,
    `A Const is an i32, u32, f32 or boolean, but ${name} is ${typeName(type)}.`,
    {
      fix: 'Give each number a Const of its own, or make this a plain parameter.',
    },
  );
}
