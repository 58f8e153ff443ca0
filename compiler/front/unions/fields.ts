// Optional fields. In memory, a field that is left out is one that holds undefined.
import { ts } from 'ts-morph';
import { fail, type Context } from '../lowering/context.js';
import { identifiersIn, isWritten } from '../names/mutations.js';
import { PROBLEMS } from '../problems.js';
import type { ConstantValue, Value } from '../values/values.js';
import { isUnionValue } from './values.js';

/** Known by identity. */
const LEFT_OUT: ConstantValue = { kind: 'constant', value: undefined };

/** A literal with room for the optional fields of its declared type, which may be assigned later. */
export function withOptionalFields(cx: Context, value: Value, { type, initializer }: ts.VariableDeclaration): Value {
  if (value.kind !== 'record' || !type || !initializer || !ts.isObjectLiteralExpression(initializer)) return value;
  const leftOut = cx.session.checker
    .getTypeFromTypeNode(type)
    .getProperties()
    .filter(
      ({ name, flags }) => flags & ts.SymbolFlags.Optional && !value.fields.has(name) && isFieldWritten(type, name),
    );
  return { ...value, fields: new Map([...value.fields, ...leftOut.map(({ name }) => [name, LEFT_OUT] as const)]) };
}

const isFieldWritten = (near: ts.Node, name: string): boolean =>
  identifiersIn(near.getSourceFile(), name).some(
    ({ parent }) => ts.isPropertyAccessExpression(parent) && isWritten(parent),
  );

/** Whether a spread's field replaces an earlier one of that name. */
export function isSpreadOver(cx: Context, name: string, field: Value): boolean {
  if (!isUnionValue(field) || !field.shape.type.cases.includes(undefined)) return field !== LEFT_OUT;
  return fail(cx, PROBLEMS.unsupported, `This spread replaces ${name} only if it has that field, which is not known.`, {
    fix: `Write the field out, as in ${name}: options.${name} ?? defaults.${name}.`,
  });
}
