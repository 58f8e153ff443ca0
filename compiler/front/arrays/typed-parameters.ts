// A kernel's parameter that is declared as a typed array is a buffer of its elements.
import type { ts } from 'ts-morph';
import { arrayType, type ArrayType } from '../../ir/types.js';
import type { Context } from '../lowering/context.js';
import { cellShape, TYPED_ARRAYS } from './typed.js';

/** The name of the typed array that the type is, with or without `Readonly`. */
export function typedArrayKind(cx: Context, type: ts.Type): string | undefined {
  if (type.aliasSymbol?.name === 'Readonly' && type.aliasTypeArguments)
    return typedArrayKind(cx, type.aliasTypeArguments[0]);
  const name = type.getSymbol()?.name;
  return name && TYPED_ARRAYS.has(name) && type.getNumberIndexType() ? name : undefined;
}

export const typedBufferType = (kind: string): ArrayType => ({
  ...arrayType(cellShape(kind).type),
  typedArray: kind,
  stored: TYPED_ARRAYS.get(kind)!.stored,
});
