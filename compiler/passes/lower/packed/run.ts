// Loads and stores of small numbers in a run of words.
import type { Slot } from '../../../../runtime/core/layout.js';
import { SCALARS } from '../../../../runtime/core/scalar-table.js';
import { plus } from '../../../ir/arithmetic.js';
import { binary, convert, select } from '../../../ir/build.js';
import { addTo, cached } from '../../../ir/collections.js';
import type { Emitter } from '../../../ir/emitter.js';
import type { Expr } from '../../../ir/nodes.js';
import { inUnits, type Address } from '../../../memory/address.js';
import { extractField, fieldBits, shifted, uint, type SmallKind } from '../../../memory/bit-fields.js';
import type { WordAccess } from './words.js';

export class Run {
  /** The word that the address is in. */
  readonly first: Expr;
  /** The address in bytes, if its place in that word is known only at run time. */
  readonly byte?: Expr;
  private readonly lead: number = 0;

  /** `isAligned` promises that the address is a multiple of 4. */
  constructor(
    address: Address,
    private readonly out: Emitter,
    isAligned = false,
  ) {
    if (address.terms.every(({ stride }) => stride % 4 === 0)) {
      this.first = out.temporary('word', inUnits(address, 4));
      this.lead = address.offset % 4;
      return;
    }
    // A buffer may have more than 2³¹ bytes.
    const byte = out.temporary('byte', uint(inUnits(address, 1)));
    this.first = this.wordAt(byte);
    if (!isAligned) this.byte = byte;
  }

  /** The number in each slot of the `size` bytes at the address. */
  load(words: Pick<WordAccess, 'load'>, slots: readonly Slot[], size: number): Expr[] {
    const { byte, first, lead, out } = this;
    if (byte && slots.length === 1)
      return [extractField(words.load(first, out), shiftAt(byte), slots[0][1] as SmallKind)];
    const [stored, joined] = [new Map<number, Expr>(), new Map<number, Expr>()];
    const word = (k: number): Expr => cached(stored, k, () => words.load(plus(first, k), out));
    const shift = byte && out.temporary('shift', shiftAt(byte));
    const join = (k: number): Expr => {
      // The last bytes may reach into one more word, which may otherwise not exist.
      const next = 4 * (k + 1) < size ? word(k + 1) : words.load(this.wordAt(binary('+', byte!, uint(size - 1))), out);
      return out.temporary('bits', bitsAcross(word(k), next, shift!));
    };
    return slots.map(([offset, kind]) => {
      const k = (lead + offset) >> 2;
      const bits = byte ? cached(joined, k, () => join(k)) : word(k);
      return extractField(bits, uint(8 * ((lead + offset) % 4)), kind as SmallKind);
    });
  }

  /** Replaces the `size` bytes at the address, padding too. Says whether it had to store a part of a word. */
  store(words: WordAccess, slots: readonly Slot[], values: readonly Expr[], size: number): boolean {
    const { byte, first, lead, out } = this;
    const whole = new Map<number, [Slot, Expr][]>();
    let splitsWord = false;
    slots.forEach(([offset, kind], k) => {
      const [word, shift] = [(lead + offset) >> 2, 8 * ((lead + offset) % 4)];
      if (!byte && 4 * word >= lead && 4 * word + 4 <= lead + size)
        return addTo(whole, word, [[lead + offset, kind], values[k]]);
      const bits = fieldBits(values[k], kind as SmallKind);
      splitsWord = true;
      const at = byte && offset > 0 ? out.temporary('byte', binary('+', byte, uint(offset))) : byte;
      const index = at && offset > 0 ? this.wordAt(at) : plus(first, word);
      const up = at ? out.temporary('shift', shiftAt(at)) : uint(shift);
      words.storeField(index, out.temporary('bits', bits), up, SCALARS[kind].size, out);
    });
    for (const [word, fields] of whole) words.store(plus(first, word), wordFrom(fields), out);
    return splitsWord;
  }

  private wordAt(byte: Expr): Expr {
    return this.out.temporary('word', convert(shifted(byte, '>>', 2), 'i32'));
  }
}

export const shiftAt = (byte: Expr): Expr => shifted(binary('&', byte, uint(3)), '<<', 3);

/** The word that has those numbers, each at its offset modulo 4. */
export const wordFrom = (fields: readonly (readonly [Slot, Expr])[]): Expr =>
  fields
    .map(([[offset, kind], value]) => shifted(fieldBits(value, kind as SmallKind), '<<', 8 * (offset % 4)))
    .reduce((a, b) => binary('|', a, b));

/** The 32 bits that start so far up the lower of two words. */
export function bitsAcross(low: Expr, high: Expr, shift: Expr): Expr {
  // A GPU multiplies beside its shifts, and WGSL cannot shift by 32.
  const up = select(binary('==', shift, uint(0)), uint(0), shifted(uint(1), '<<', binary('-', uint(32), shift)));
  return binary('+', binary('*', high, up), shifted(low, '>>', shift));
}
