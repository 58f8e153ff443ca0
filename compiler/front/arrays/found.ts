// What `find` and `at` give: an optional value that still names the element, so that a write reaches the array.
import type { Call } from '../calls/call.js';
import { taggedElement } from '../classes/dispatch.js';
import { snapshot } from '../lowering/emit.js';
import { compare, extreme } from '../numbers/ordering.js';
import { either } from '../syntax/conditions.js';
import { isUnionValue } from '../unions/values.js';
import { elementOf } from '../values/members.js';
import { UNDEFINED, isImmutable, numberConstant, settle, type ReferenceValue, type Value } from '../values/values.js';

export function callOptionalAt(call: Call): Value {
  const { cx, args } = call;
  const [items, index, zero] = [args[0], call.number(1), numberConstant(0)];
  const tagged = taggedElement(cx, items, index);
  if (tagged) return tagged;
  const optional = either(
    cx,
    compare(cx, '<', index, zero),
    () => UNDEFINED,
    () => settle(elementOf(cx, items, index)),
  );
  if (optional.kind !== 'reference' || index.kind === 'constant' || isImmutable(optional.shape.type)) return optional;
  const element = elementOf(cx, items, extreme(cx, 'max', index, zero));
  if (element.kind !== 'reference' || isUnionValue(element)) return optional;
  return { ...optional, found: snapshot(cx, element, 'found') as ReferenceValue };
}
