// Optional fields. In memory, a field that is left out is one that holds undefined.
import { ts } from 'ts-morph';
import { fail, type Context } from '../lowering/context.js';
import { identifiersIn, isWritten } from '../names/mutations.js';
import { PROBLEMS } from '../problems.js';
import { constant, isUndefined, settle, typeOf, type ConstantValue, type Value } from '../values/values.js';
import { definite, isUnionValue } from './values.js';
import { propertyName } from '../../ir/types.js';
import { propertyOf } from '../values/members.js';
import { slotOf } from './objects.js';
import { isUnion } from './shapes.js';
import { isTaggedValue, isVariant } from './tagged.js';
import { classOf } from '../classes/values.js';
import { isJavaScript } from '../packages/module.js';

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

/** `'name' in object`. */
export function hasField(cx: Context, key: Value, given: Value): Value {
  const object = definite(cx, given);
  const type = typeOf(object);
  if (key.kind === 'constant' && isJavaScript(cx.node) && (object.kind === 'instance' || classOf(object))) {
    const name = String(key.value);
    const member = settle(propertyOf(cx, object, name));
    const isOwn = 'fields' in object && object.fields.has(name);
    // A field that is added later holds undefined until then.
    if (!isUnionValue(member)) return constant(isOwn || name in Object.prototype || !isUndefined(member));
  }
  if (
    key.kind !== 'constant' ||
    typeof key.value !== 'string' ||
    (object.kind !== 'record' && type?.kind !== 'struct') ||
    classOf(object)
  )
    fail(cx, PROBLEMS.unsupported, 'In a kernel, `in` takes a constant string and a plain object.');
  const name = key.value;
  if (name in Object.prototype) return constant(true);
  const field = object.kind === 'record' ? object.fields.get(name) : undefined;
  const types =
    type?.kind === 'struct'
      ? type.fields.filter((each) => propertyName(each) === name).map((each) => each.type)
      : [field && typeOf(field)];
  if (types.some((each) => isUnion(each) && each.cases.includes(undefined)))
    fail(cx, PROBLEMS.unsupported, `Whether ${name} is left out or holds undefined is not known.`, {
      fix: `Test ${name} !== undefined.`,
    });
  if (!isTaggedValue(object)) return constant(type ? types.length > 0 : field !== undefined && field !== LEFT_OUT);
  const tagged = object.shape.type;
  return isVariant(
    cx,
    object,
    tagged.variants.filter((variant) => slotOf(tagged, variant, name) !== undefined),
  );
}
