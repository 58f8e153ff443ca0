// One buffer, uniform or shared array as a shader sees it, and the source's loads and stores in those terms.
import type { Layout } from '../../../../runtime/core/format.js';
import { slotsOf } from '../../../../runtime/core/layout.js';
import { plus } from '../../../ir/arithmetic.js';
import { binary, construct, convert, extend, load, member, placeOf, read, zero } from '../../../ir/build.js';
import type { Emitter } from '../../../ir/emitter.js';
import type { Expr, Place, StatementOf, Variable } from '../../../ir/nodes.js';
import { fromScalars, scalarCount, scalarsOf } from '../../../ir/scalars-of.js';
import { countedLoop, elementAt, safeIndex, stepTo, storeTo } from '../../../ir/statements.js';
import { arrayType, memberCount, membersOf, memberType, sameType, U32, type Type } from '../../../ir/types.js';
import { indicesOf } from '../../../ir/walk.js';
import { layoutAt } from '../../../memory/address.js';
import { layoutOf, memberLayout, offsetOf } from '../../../memory/layout.js';
import { holdsSmall, isAllSmall, locatePacked, packedType, partsOf, type Located } from '../../../memory/packed.js';
import { HeldWord } from './held-word.js';
import { Run } from './run.js';
import { Words, type FieldStores, type WordAccess } from './words.js';

/** An array of more numbers is moved by a loop. */
const MOST_SPELLED = 64;

const isLong = (type: Type): boolean => type.kind === 'array' && scalarCount(type) > MOST_SPELLED;

/** So many elements of a buffer from that index on, as one place to load. Only `PackedVariable` knows such places. */
export function elementsFrom(buffer: Variable, first: Expr, count: number): Place {
  return { ...elementAt(buffer, first), type: { ...buffer.type, length: count } as Type };
}

/** Likewise a word of a buffer that is all small numbers, counted from the start of its binding. */
export const wordOf = (variable: Variable, index: Expr): Place => ({ ...elementAt(variable, index), type: U32 });

const isWord = ({ root, type }: Place): boolean => sameType(type, U32) && isAllSmall(root.type);

const isElements = ({ root, path, type }: Place): boolean =>
  root.space === 'buffer' && path.length === 1 && type.kind === 'array' && type.element === memberType(root.type);

export class PackedVariable {
  readonly stored: Variable;
  /** Whether some store so far has been to a part of a word. */
  splitsWords = false;
  held?: HeldWord;

  /** With `start`, a buffer of small numbers alone is one run, in which its first element has that index. */
  constructor(
    private readonly source: Variable,
    private readonly fieldStores: FieldStores,
    private readonly start?: (stored: Variable) => Expr,
  ) {
    const { type, space } = source;
    const word: Type = fieldStores === 'plain' ? U32 : { kind: 'atomic', scalar: 'u32' };
    const byElement = space === 'buffer' && !start;
    const packed = byElement ? arrayType(packedType(memberType(type), word)) : packedType(type, word);
    this.stored = { ...source, type: packed, ...(start && { isOneRun: true }) };
  }

  /** From here on its stores wait in a register, if it is one run. */
  holdWords(out: Emitter): void {
    if (this.start) this.held = new HeldWord(this.words(), this.stored.name, out);
  }

  /** Every index must be in range, and cheap to repeat. */
  load(place: Place, out: Emitter): Expr {
    const { type } = place;
    if (isWord(place)) return this.words().load(indicesOf(place)[0], out);
    const { place: inner, address } = this.locate(place);
    if (!address && !holdsSmall(type)) return load(inner);
    if (address && !this.goesByMembers(place)) {
      const layout = this.layoutOf(place);
      const numbers = new Run(address, out).load(this.wordsOf(inner), slotsOf(layout), layout.size);
      return fromScalars(type, (k) => numbers[k]);
    }
    if (!isLong(type))
      return construct(
        type,
        membersOf(type).map((k) => this.load(extend(place, stepTo(type, k)), out)),
      );
    const elements = out.local('elements', zero(type));
    out.emit(
      ...countedLoop(memberCount(type)!, out.span, (k, each) => [
        storeTo(elementAt(elements, k), this.load(extend(place, safeIndex(k)), each), out.span),
      ]),
    );
    return read(elements);
  }

  store(place: Place, given: Expr, out: Emitter): void {
    const { type } = place;
    if (isWord(place)) return this.words().store(indicesOf(place)[0], given, out);
    const { place: inner, address } = this.locate(place);
    if (!address && !holdsSmall(type)) return out.emit(storeTo(inner, given, out.span));
    // The words are stored one by one, so none may be worked out from what an earlier one changes.
    const value = type.kind === 'scalar' ? given : out.temporary('value', given);
    if (address && !this.goesByMembers(place)) {
      const layout = this.layoutOf(place);
      return this.note(
        new Run(address, out).store(this.wordsOf(inner), slotsOf(layout), scalarsOf(value), layout.size),
      );
    }
    if (isLong(type)) {
      const elements = out.local('elements', value);
      const each = (k: Expr, into: Emitter): [] => (
        this.store(extend(place, safeIndex(k)), load(elementAt(elements, k)), into),
        []
      );
      return out.emit(...countedLoop(memberCount(type)!, out.span, each));
    }
    const storeMember = (k: number): void => this.store(extend(place, stepTo(type, k)), member(value, k), out);
    if (address || type.kind !== 'struct') return membersOf(type).forEach(storeMember);
    partsOf(type).forEach(({ offset, size, isRun, fields }, field) => {
      if (!isRun || fields.some((k) => scalarCount(memberType(type, k)) > MOST_SPELLED))
        return fields.forEach(storeMember);
      const slots = fields.flatMap((k) => slotsOf(memberLayout(type, k), offsetOf(type, k) - offset));
      const words = this.wordsOf(extend(inner, { kind: 'field', field }));
      this.note(
        new Run({ offset: 0, terms: [] }, out).store(
          words,
          slots,
          fields.flatMap((k) => scalarsOf(member(value, k))),
          size,
        ),
      );
    });
  }

  /** Groups flip, clear or set bits of the words that they may share, which takes no atomic once the host has shown that they share none. */
  atomic(statement: StatementOf<'atomic'>, out: Emitter): void {
    const { place, args, operation } = statement;
    const operator = operation === 'and' ? '&' : operation === 'or' ? '|' : '^';
    if (isWord(place) && this.fieldStores === 'plain')
      this.words().update(indicesOf(place)[0], (word) => binary(operator, word, args[0]), out);
    else out.emit({ ...statement, place: this.locate(place).place });
  }

  locate(place: Place): Located {
    const { path, span } = place;
    if (isWord(place)) return { place: extend(placeOf(this.stored, span), path[0]) };
    const { source, stored, start } = this;
    const [whole, [first, ...rest]] = [placeOf(stored, span), path];
    if (source.space !== 'buffer' || first.kind !== 'index') return locatePacked(source.type, whole, path);
    if (!start) return locatePacked(memberType(source.type), extend(whole, first), rest);
    return locatePacked(source.type, whole, [safeIndex(plus(start(stored), convert(first.index, 'i32'))), ...rest]);
  }

  private words(): Words {
    return new Words(placeOf(this.stored), this.fieldStores);
  }

  private wordsOf(array: Place): WordAccess {
    return this.held ?? new Words(array, this.fieldStores);
  }

  private note(splitsWord: boolean): void {
    this.splitsWords ||= splitsWord;
  }

  private goesByMembers(place: Place): boolean {
    return !isElements(place) && scalarCount(place.type) > MOST_SPELLED;
  }

  private layoutOf(place: Place): Layout {
    return isElements(place) ? layoutOf(place.type) : layoutAt(this.source.type, place.path);
  }
}
