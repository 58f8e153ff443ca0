import type { Expr, Kernel, Variable } from '../ir/nodes.js';
import { VEC3I } from '../ir/types.js';
import { swizzle } from '../ir/build.js';
import { expressionsOf, operandsOf, someStatement, walkPlaces } from '../ir/walk.js';
import { accessesOf } from './access.js';
import { Values } from './values.js';
import { dimensionsOf } from './workgroup.js';

/** The buffers of which each thread touches only element `globalId.x`, and no other thread writes that differently. */
export function ownedBuffers(kernel: Kernel): Variable[] {
  const values = Values.of(kernel.body);
  const id = values.of(swizzle({ kind: 'input', type: VEC3I, name: 'globalId' }, [0]));
  const accesses = accessesOf(kernel.body);
  const owned = new Set(kernel.parameters.filter((variable) => variable.space === 'buffer' && accesses.has(variable)));
  walkPlaces(kernel.body, ({ root, path: [step] }) => {
    if (owned.has(root) && (step.kind !== 'index' || values.of(step.index) !== id)) owned.delete(root);
  });
  const mayWrite = knowsOnlyItsColumn(kernel);
  return [...owned].filter((buffer) => mayWrite || accesses.get(buffer) === 'read');
}

/** A launch may have rows. Its threads with one `globalId.x` then all do the same, unless something tells them apart. */
function knowsOnlyItsColumn(kernel: Kernel): boolean {
  const [, height, depth] = kernel.workgroupSize ?? [1, 1, 1];
  if (dimensionsOf(kernel) > 1 || (kernel.wholeWorkgroups && height * depth > 1)) return false;
  const readsRow = (expr: Expr): boolean => {
    if (expr.kind === 'swizzle' && expr.of.kind === 'input' && expr.components.every((k) => k === 0)) return false;
    return (expr.kind === 'input' && expr.name === 'workgroupId') || operandsOf(expr).some(readsRow);
  };
  return !someStatement(
    kernel.body,
    (statement) =>
      (statement.kind === 'atomic' && statement.result !== undefined) || expressionsOf(statement).some(readsRow),
  );
}
