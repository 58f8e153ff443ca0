// Zeroing in loops, for GLSL.
import { binary, extend, limitOf, literal, placeOf, zero } from '../../ir/build.js';
import { hasConstLength, threadsIn } from '../../ir/formulas.js';
import type { Block, Expr, Kernel, Place } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import { countedLoop, safeIndex, stepTo, storeTo, when } from '../../ir/statements.js';
import { containsType, I32, scalarOf, type Type } from '../../ir/types.js';
import { layoutOf } from '../../memory/layout.js';

export const isLargeToZero = (type: Type): boolean => containsType(type, hasConstLength) || layoutOf(type).size > 128;

const fieldsOf = (place: Place): Place[] =>
  place.type.kind === 'struct' ? place.type.fields.map((_, k) => extend(place, stepTo(place.type, k))) : [];

export function zeroing(place: Place, span: Span): Block {
  const { root, type } = place;
  if (type.kind === 'atomic')
    return [{ kind: 'atomic', operation: 'store', place, args: [literal(scalarOf(type), 0)], span }];
  if (!isLargeToZero(type) && !containsType(type, ({ kind }) => kind === 'atomic'))
    return [storeTo(place, zero(type), span)];
  if (type.kind === 'struct') return fieldsOf(place).flatMap((field) => zeroing(field, span));
  return countedLoop(limitOf(root, type), span, (k) => zeroing(extend(place, safeIndex(k)), span));
}

/** GLSL leaves shared memory undefined, so a workgroup's threads first zero it between them. Runs after the launch's prologue. */
export function zeroSharedMemory(kernel: Kernel): Kernel {
  const { shared, span } = kernel;
  if (shared.length === 0) return kernel;
  const thread: Expr = { kind: 'input', type: I32, name: 'localIndex' };
  const together = (place: Place): Block => {
    const { root, type } = place;
    if (type.kind === 'struct') return fieldsOf(place).flatMap(together);
    if (type.kind !== 'array') return [when(binary('==', thread, zero(I32)), zeroing(place, span), span)];
    const element = (k: Expr): Block => zeroing(extend(place, safeIndex(k)), span);
    return countedLoop(limitOf(root, type), span, element, { start: thread, step: threadsIn(kernel.workgroupSize!) });
  };
  const opening = shared.flatMap((variable) => together(placeOf(variable)));
  return { ...kernel, body: [...opening, { kind: 'barrier', memory: 'shared', span }, ...kernel.body] };
}
