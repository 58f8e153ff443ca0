// How much room a kernel's variables take.
import type { Formula } from '../../runtime/constants/format.js';
import { hasConstLength, operation } from '../ir/formulas.js';
import type { Block, Kernel, Variable } from '../ir/nodes.js';
import { allBodies, walkStatements } from '../ir/walk.js';
import { layoutOf, strideOf } from '../memory/layout.js';

export function variablesIn(body: Block): Variable[] {
  const variables: Variable[] = [];
  walkStatements(body, (statement) => statement.kind === 'var' && variables.push(statement.variable));
  return variables;
}

export const bytesOf = ({ type }: Variable): Formula =>
  hasConstLength(type) ? operation('*', type.sizedBy.formula!, strideOf(layoutOf(type.element))) : layoutOf(type).size;

/** The bytes of variables in the function that has most, of those where that depends on a `Const`. */
export function localBytesFormula(kernel: Kernel): Formula | undefined {
  const sums = allBodies(kernel).flatMap((body): Formula[] => {
    const sizes = variablesIn(body).map(bytesOf);
    const fixed = sizes.filter((size) => typeof size === 'number').reduce((a, b) => a + b, 0);
    const others = sizes.filter((size) => typeof size !== 'number');
    return others.length > 0 ? [others.reduce<Formula>((a, b) => operation('+', a, b), fixed)] : [];
  });
  return sums.length > 0 ? sums.reduce((a, b) => operation('max', a, b)) : undefined;
}
