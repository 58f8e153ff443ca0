// An element that was never written is zero in memory, and undefined in JavaScript. Where a kernel asks which, the
// array's elements become optional values, whose zero is undefined.
import type { Place, Variable } from '../../ir/nodes.js';
import { memoize } from '../../../runtime/core/layout.js';
import { AlreadyReported, type Attempt, type Context } from '../lowering/context.js';
import { withMember } from '../types/shapes.js';
import { unionShape } from '../unions/shapes.js';
import type { ReferenceValue, Value } from '../values/values.js';

const sparse = new WeakSet<Variable>();
const sparseIn = memoize((_: Attempt): ReferenceValue[] => []);

export function mayHaveHoles({ attempt }: Context, array: ReferenceValue): void {
  const { type, root } = array.place;
  const element = type.kind === 'array' && !type.typedArray ? type.element : undefined;
  if (!element || (element.kind === 'struct' && element.cases?.includes(undefined))) return;
  sparse.add(root);
  sparseIn(attempt).push(array);
}

export const mayBeHole = ({ root, path }: Place): boolean => path.length > 0 && sparse.has(root);

/** For a value that may be undefined without memory telling. If holes may be why, it starts a new attempt. */
export function showHoles({ attempt }: Context, value: Value): void {
  const expr = value.kind === 'runtime' ? value.expr : undefined;
  const place = value.kind === 'reference' ? value.place : expr?.kind === 'load' ? expr.place : undefined;
  const suspects = sparseIn(attempt).filter((array) => !place || !mayBeHole(place) || array.place.root === place.root);
  const settled = suspects.map(({ widen, shape }) => widen?.(withMember(shape, 0, unionShape([undefined]))));
  if (settled.includes(false)) throw new AlreadyReported();
}
