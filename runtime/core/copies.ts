import { copyWithin } from './arena.js';
import { asBuffer } from './buffer.js';
import { fail } from './errors.js';
import type { CheckingRecorder } from './recorder.js';
import { typeName } from './type-name.js';

export function copyBuffer(on: CheckingRecorder, from: unknown, to: unknown): void {
  const [source, target] = [asBuffer('copy: from', from), asBuffer('copy: to', to)];
  if (source.copy) return source.copy(on, target);
  const sourceRange = source.rangeFor('copy: from', on.heap, on.builder);
  const targetRange = target.rangeFor('copy: to', on.heap, on.builder);
  const [wanted, given] = [source, target].map(({ length, type }) => `${length} of ${typeName(type.layout)}`);
  if (given !== wanted) fail('argument', `copy: to must hold ${wanted}, not ${given}`);
  if (sourceRange.memory === targetRange.memory) copyWithin(on, source, target);
  else if (source.length) on.commands.copy(sourceRange, targetRange);
}

export function clearBuffer(on: CheckingRecorder, buffer: unknown): void {
  const target = asBuffer('clear: buffer', buffer);
  if (target.clear) return target.clear(on);
  const range = target.rangeFor('clear: buffer', on.heap, on.builder);
  if (range.size) on.commands.clear(range);
}
