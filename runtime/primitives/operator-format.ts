import { fail } from '../core/errors.js';
import { describeValue } from '../core/scalars.js';
import type { Choices } from './folder.js';
import type { Operands } from './operands.js';
import { OPERATOR_FORMAT } from './operator.js';

export function asCombiner(operands: Operands, op: unknown): Choices {
  const format = (op as { format?: unknown } | null)?.format;
  if (format === OPERATOR_FORMAT) return op as Choices;
  if (typeof format === 'number')
    fail('version', `${operands.primitive}: op was compiled by another release. Build it again`);
  operands.reject(`op must be 'add', 'mul', 'min', 'max' or an operator(), not ${describeValue(op)}`);
}
