// Module constants and kernel factories run in the compiler, on the same values that kernels are lowered with.
import { ts } from 'ts-morph';
import { adapt } from '../types/coerce.js';
import { fail, type Context, type Scope } from '../lowering/context.js';
import { elementOf } from '../values/members.js';
import { lookUp } from '../names/look-up.js';
import { PROBLEMS } from '../problems.js';
import type { Target } from '../syntax/assignments.js';
import { evaluate } from '../syntax/expressions.js';
import { wantedBy } from '../types/declared.js';
import type { ListValue, RecordValue, Value } from '../values/values.js';

export const evaluateAtBuildTime = (cx: Context): Value => evaluate(cx, cx.node as ts.Expression);

// Constants are worked out when first used, and not in the module's order, so none may change what another has made.
const finished = new WeakSet<object>();

/** Marks all that a module's constant holds, through its closures too. */
export function markFinished(cx: Context, value: Value | undefined): void {
  if (value?.kind === 'function') {
    for (let scope: Scope | undefined = value.scope; scope; scope = scope.parent) {
      if (scope === cx.session.moduleScope || finished.has(scope)) return;
      finished.add(scope);
      for (const binding of scope.bindings.values()) {
        finished.add(binding);
        markFinished(cx, binding.value);
      }
    }
  } else if (value?.kind === 'list' || value?.kind === 'record') {
    const parts = value.kind === 'list' ? value.items : value.fields;
    if (finished.has(parts)) return;
    finished.add(parts);
    for (const part of parts.values()) markFinished(cx, part);
  }
}

/** Takes a binding, a list's items or a record's fields. */
export function requireUnfinished(cx: Context, state: object): void {
  if (!finished.has(state)) return;
  fail(cx, PROBLEMS.moduleState, "This changes what another of the module's constants holds.", {
    fix: 'Make and use that state inside one function, and return all the values from it.',
  });
}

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
      requireUnfinished(cx, binding);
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
  requireUnfinished(cx, object.kind === 'list' ? object.items : object.fields);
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
