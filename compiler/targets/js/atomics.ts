// One thread runs at a time, so an atomic is a load and a store.
import { layoutOf } from '../../analysis/layout.js';
import type { AtomicOperation, StatementOf } from '../../ir/nodes.js';
import { scalarOf, type ScalarKind } from '../../ir/types.js';
import { binaryScalar } from './arithmetic.js';
import { evaluateHeld } from './expressions.js';
import { readMemory, writeMemory } from './memory.js';
import { addressOf, declareScalars } from './places.js';
import { rounded } from './rounding.js';
import type { Scalar } from './scalars.js';
import type { Unit } from './unit.js';

const OPERATORS = { add: '+', sub: '-', mul: '*', and: '&', or: '|', xor: '^' } as const;

export type Combination = keyof typeof OPERATORS | 'min' | 'max';

export function combine(unit: Unit, kind: ScalarKind, how: Combination, a: Scalar, b: Scalar): Scalar {
  if (how === 'min' || how === 'max') return { code: `Math.${how}(${a.code}, ${b.code})` };
  return binaryScalar(unit, kind, OPERATORS[how], a, b);
}

function updated(
  unit: Unit,
  kind: ScalarKind,
  operation: Exclude<AtomicOperation, 'load'>,
  old: Scalar,
  [a, b]: Scalar[],
): Scalar {
  if (operation === 'store' || operation === 'exchange') return a;
  if (operation === 'compareExchange') return { code: `(${old.code} === ${a.code} ? ${b.code} : ${old.code})` };
  return combine(unit, kind, operation, old, a);
}

export function printAtomic(unit: Unit, { operation, place, args, result }: StatementOf<'atomic'>): void {
  const layout = layoutOf(place.type);
  const operands = args.flatMap((arg) => evaluateHeld(unit, arg)).map(rounded);
  const address = addressOf(unit, place, operation === 'load' ? 'atomic read' : 'atomic write');
  if (result) declareScalars(unit, result, readMemory(unit, address, layout));
  if (operation === 'load') return;
  unit.guarded(address.guards, () => {
    const inRange = { ...address, guards: [] };
    const [old] = readMemory(unit, inRange, layout);
    writeMemory(unit, inRange, layout, [updated(unit, scalarOf(place.type), operation, old, operands)]);
  });
}
