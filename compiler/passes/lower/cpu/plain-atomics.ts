// One thread runs at a time, so an atomic is a load and a store.
import { binary, builtin, load, select } from '../../../ir/build.js';
import { lowerStatements } from '../../../ir/emitter.js';
import type { AtomicOperation, Expr, Kernel } from '../../../ir/nodes.js';
import { scalarType } from '../../../ir/types.js';
import { mapLeafTypes, retypeMemory } from '../retype.js';

const OPERATORS = { add: '+', sub: '-', mul: '*', and: '&', or: '|', xor: '^' } as const;

export type Combination = keyof typeof OPERATORS | 'min' | 'max';

export const combine = (how: Combination, a: Expr, b: Expr): Expr =>
  how === 'min' || how === 'max' ? builtin(how, a.type, a, b) : binary(OPERATORS[how], a, b);

function updated(operation: Exclude<AtomicOperation, 'load'>, old: Expr, [a, b]: readonly Expr[]): Expr {
  if (operation === 'store' || operation === 'exchange') return a;
  return operation === 'compareExchange' ? select(binary('==', old, a), b, old) : combine(operation, old, a);
}

export function atomicsAsStores(source: Kernel): Kernel {
  const kernel = retypeMemory(source, ({ type }) =>
    mapLeafTypes(type, (leaf) => (leaf.kind === 'atomic' ? scalarType(leaf.scalar) : leaf)),
  );
  if (kernel === source) return kernel;
  const body = lowerStatements(kernel.body, (statement, out) => {
    if (statement.kind !== 'atomic') return statement;
    const { operation, result, span } = statement;
    const args = statement.args.map((arg) => out.temporary('operand', arg));
    const place = out.temporaryIndices(statement.place);
    if (result) out.emit({ kind: 'let', variable: result, value: load(place), span });
    return operation === 'load' ? [] : { kind: 'store', place, value: updated(operation, load(place), args), span };
  });
  return { ...kernel, body };
}
