// Module constants and kernel factories run in the compiler, on the same values that kernels are lowered with.
import { ts } from 'ts-morph';
import { adapt } from '../coerce.js';
import { fail, type Context } from '../context.js';
import { elementOf } from '../members.js';
import { lookUp } from '../names.js';
import { PROBLEMS } from '../problems.js';
import type { Target } from '../syntax/assignments.js';
import { evaluate } from '../syntax/expressions.js';
import { wantedBy } from '../declared-types.js';
import type { ListValue, RecordValue, Value } from '../values.js';

export const evaluateAtBuildTime = (cx: Context): Value => evaluate(cx, cx.node as ts.Expression);

export function buildTimeTarget(
  cx: Context,
  place: ts.Identifier | { object: ListValue | RecordValue; key: Value },
): Target {
  const pin = (): void => undefined;
  if ('object' in place) {
    const { object, key } = place;
    return { pin, read: () => elementOf(cx, object, key), write: (value) => writeMember(cx, object, key, value) };
  }
  return {
    pin,
    read: () => lookUp(cx, place),
    write(value) {
      const symbol = cx.session.symbolOf(place);
      const binding = symbol && cx.scope.lookUp(symbol);
      if (!binding || cx.session.moduleScope.bindings.has(symbol))
        fail(cx, PROBLEMS.moduleState, `${place.text} is a module's variable.`);
      const declaration = symbol.valueDeclaration;
      const annotation =
        declaration && (ts.isVariableDeclaration(declaration) || ts.isParameter(declaration))
          ? declaration.type
          : undefined;
      binding.value = value.kind === 'constant' ? adapt(cx, value, wantedBy(cx, annotation)) : value;
    },
  };
}

function writeMember(cx: Context, object: ListValue | RecordValue, key: Value, value: Value): void {
  if (key.kind !== 'constant') fail(cx, PROBLEMS.notConstant, 'This index must be known at build time.');
  if (object.kind === 'record') {
    object.fields.set(String(key.value), value);
    return;
  }
  const index = key.value;
  if (typeof index !== 'number' || !Number.isInteger(index) || index < 0 || index > object.items.length) {
    fail(cx, PROBLEMS.arrayMethod, `An array of ${object.items.length} cannot be written at ${index}.`, {
      fix: 'Fill it in order, from index 0.',
    });
  }
  object.items[index] = adapt(cx, value, object.element);
}
