// An array of words that holds small numbers.
import { binary, extend, load, read } from '../../../ir/build.js';
import type { Emitter } from '../../../ir/emitter.js';
import type { Expr, Place, StatementOf, Variable } from '../../../ir/nodes.js';
import { safeIndex, storeTo } from '../../../ir/statements.js';
import { U32 } from '../../../ir/types.js';
import { insertField, shifted } from '../../../memory/bit-fields.js';
import { updateAtomically } from '../float-atomics.js';

/**
 * How a thread stores part of a word: by loading and storing the word, which is right only if no other thread changes
 * it; by compare-and-exchange; or, on WebGL2, by asking the runtime.
 */
export type FieldStores = 'plain' | 'exchange' | 'scatter';

export type WordAccess = Pick<Words, 'load' | 'store' | 'storeField'>;

export class Words {
  constructor(
    private readonly array: Place,
    private readonly how: FieldStores,
  ) {}

  load(index: Expr, out: Emitter): Expr {
    if (this.how === 'plain') return out.temporary('bits', load(this.at(index)));
    const result: Variable = { name: 'bits', type: U32, space: 'value', span: out.span };
    out.emit({ ...this.atomic(index, out), operation: 'load', args: [], result });
    return read(result);
  }

  store(index: Expr, value: Expr, out: Emitter): void {
    if (this.how === 'plain') out.emit(storeTo(this.at(index), value, out.span));
    else out.emit({ ...this.atomic(index, out), operation: 'store', args: [value] });
  }

  storeField(index: Expr, bits: Expr, shift: Expr, bytes: number, out: Emitter): void {
    if (this.how !== 'scatter') return this.update(index, (word) => insertField(word, bits, shift, bytes), out);
    const args = [binary('|', bits, shifted(shift, '<<', 16))];
    out.emit({ ...this.atomic(index, out), operation: 'store', args, bytes });
  }

  /** Not on WebGL2. */
  update(index: Expr, change: (word: Expr) => Expr, out: Emitter): void {
    if (this.how === 'plain') this.store(index, change(this.load(index, out)), out);
    else updateAtomically(this.at(index), change, out);
  }

  private atomic(index: Expr, { span }: Emitter): Omit<StatementOf<'atomic'>, 'operation' | 'args'> {
    return { kind: 'atomic', place: this.at(index), mayBePlain: true, span };
  }

  private at(index: Expr): Place {
    return extend(this.array, safeIndex(index));
  }
}
