// Small numbers in shared memory. Where there is room, a word for each spares every store an atomic.
import { lowerStatements } from '../../../ir/emitter.js';
import { hasConstLength } from '../../../ir/formulas.js';
import type { Kernel, Variable } from '../../../ir/nodes.js';
import { someStatement } from '../../../ir/walk.js';
import { layoutOf, roundUp } from '../../../memory/layout.js';
import { holdsNarrow, unpacked, widenedType } from '../../../memory/narrow.js';
import { retypeMemory } from '../retype.js';
import { wrappedValue } from './wrap.js';

/** The shared memory that every device has. */
const LEAST_SHARED_BYTES = 16384;

const isSizedLater = ({ shared }: Kernel): boolean => shared.some(({ type }) => hasConstLength(type));

/** Whether every device has room for a word for each number, and for so many bytes more. */
export function hasRoomFor(kernel: Kernel, bytes: number, hasHalves?: boolean): boolean {
  const roomyBytes = ({ type }: Variable): number =>
    roundUp(layoutOf(unpacked(hasHalves ? type : widenedType(type))).size, 16);
  return (
    !isSizedLater(kernel) && kernel.shared.reduce((sum, each) => sum + roomyBytes(each), bytes) <= LEAST_SHARED_BYTES
  );
}

/** The shared variables to pack. */
export function tightShared(kernel: Kernel, hasHalves?: boolean): readonly Variable[] {
  if (isSizedLater(kernel) || hasRoomFor(kernel, 0, hasHalves)) return [];
  // No uniform load takes an atomic.
  return kernel.shared.filter(
    (variable) => !someStatement(kernel.body, (each) => each.kind === 'uniformLoad' && each.place.root === variable),
  );
}

export function withRoomyShared(kernel: Kernel, tight: readonly Variable[]): Kernel {
  const roomy = kernel.shared.filter((variable) => holdsNarrow(variable.type) && !tight.includes(variable));
  if (roomy.length === 0) return kernel;
  const body = lowerStatements(kernel.body, (statement, out) =>
    statement.kind === 'store' && roomy.includes(statement.place.root)
      ? { ...statement, value: wrappedValue(statement, out) }
      : statement,
  );
  return retypeMemory({ ...kernel, body }, (variable) =>
    roomy.includes(variable) ? unpacked(variable.type) : variable.type,
  );
}
