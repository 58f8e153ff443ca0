// Turns each bigint into words, lowest first, and each operation into calls of the library.
import { asRead, fits, isInside, isMask, signedRange, UNBOUNDED, type Range } from '../../../analysis/bigint-ranges.js';
import type { Ranges } from '../../../analysis/bigints.js';
import { binary, convert, isComparison, member, unary } from '../../../ir/build.js';
import type { Emitter } from '../../../ir/emitter.js';
import type { Expr, Kernel, WideLibrary } from '../../../ir/nodes.js';
import { isBigintType, memberCount, scalarOf, vectorType } from '../../../ir/types.js';
import { operandsOf, operationOf } from '../../../ir/walk.js';
import { withLibraryTables } from './doubles.js';
import { represent } from './representation.js';
import { sizesIn, type Size } from './sizes.js';
import { Words, wordsOf, type Integer } from './words.js';

export function lowerBigints(kernel: Kernel): Kernel {
  const library = kernel.wide;
  if (!library) return kernel;
  const { rangesOf, sizeOf } = sizesIn(kernel);
  return withLibraryTables(
    represent(kernel, {
      leafType: (leaf, holder) => (isBigintType(leaf) ? vectorType('u32', sizeOf(holder)) : leaf),
      lower(original, operands, out) {
        const originals = operandsOf(original);
        if (![original, ...originals].some(({ type }) => isBigintType(type))) return undefined;
        const integers = operands.map((words, k) => ({ words, range: rangesOf(originals[k]) as Range }));
        return new Operation(library, original, integers, sizeOf(original), out).lower();
      },
      convert(words, to, { expr, fields }, out) {
        const range = fields.reduce((outer, field) => (outer as Ranges[] | undefined)?.[field], rangesOf(expr));
        const integer = { words, range: asRead((range as Range | undefined) ?? UNBOUNDED, expr) };
        return new Words(library, out).resized(integer, memberCount(to) as Size);
      },
    }),
  );
}

const MODULAR: Partial<Record<string, string>> = { '+': 'add', '-': 'subtract', '*': 'multiply' };

/** One operation, whose result takes `size` words unless it needs more anyway. */
class Operation {
  private readonly words: Words;
  private readonly name: string;

  constructor(
    private readonly library: WideLibrary,
    private readonly original: Expr,
    private readonly operands: readonly Integer[],
    private readonly size: Size,
    out: Emitter,
  ) {
    this.words = new Words(library, out);
    this.name = operationOf(original);
  }

  /** An operand of which only the result's words count. */
  private bits(k: number): Expr {
    return this.words.resized(this.operands[k], this.size);
  }

  /** An operand in as many words as its value takes. */
  private value(k: number): Integer {
    const range = asRead(this.operands[k].range, operandsOf(this.original)[k]);
    return { range, words: this.words.resized({ ...this.operands[k], range }, fits(range, 64) ? 2 : 4) };
  }

  lower(): Expr {
    const { original, name, size, words } = this;
    const { call } = this.library;
    if (original.kind === 'literal') return wordsOf(BigInt(original.value), size);
    if (original.kind === 'unary')
      return name === '~' ? unary('~', this.bits(0)) : words.modular('subtract', wordsOf(0n, size), this.bits(0));
    if (isComparison(name)) return words.compare(name, this.value(0), this.value(1));
    const ranges = this.operands.map(({ range }) => range);
    if (isMask(original, ranges)) return binary('&', this.bits(0), wordsOf(ranges[1].low - 1n, size));
    switch (name) {
      case '+':
      case '-':
      case '*':
        return words.modular(MODULAR[name]!, this.bits(0), this.bits(1));
      case '&':
      case '|':
      case '^': {
        const { low, high } = this.operands[1].range;
        const keepsAll = name === '&' && low === high && BigInt.asIntN(32 * size, low) === -1n && low < UNBOUNDED.high;
        return keepsAll ? this.bits(0) : binary(name, this.bits(0), this.bits(1));
      }
      case '/':
      case '%':
        return words.divide(name, this.value(0), this.value(1), size);
      case '<<': {
        const count = this.value(1);
        const shifted = count.range.low < 0n ? this.value(0) : { ...this.operands[0], words: this.bits(0) };
        return words.shift(name, shifted, count, size);
      }
      case '>>':
        return words.shift(name, this.value(0), this.value(1), size);
      case 'bigintPower':
        return call(`power${32 * size}`, this.bits(0), words.resized(this.value(1), 2));
      case 'numberOfBigint':
        return this.number(this.value(0));
      case 'bigintOfNumber':
        return this.ofNumber(this.operands[0].words);
      case 'saturateToI64':
      case 'saturateToU64':
        return call(`${scalarOf(original.type)}FromF64`, words.ofDouble(this.operands[0].words));
      case 'wrapToI64':
        return this.bits(0);
      default:
        return this.operands[0].words;
    }
  }

  private number(integer: Integer): Expr {
    if (!fits(integer.range, 32)) return this.words.toDouble(integer);
    return convert(convert(member(integer.words, 0), isInside(integer.range, signedRange(32)) ? 'i32' : 'u32'), 'f64');
  }

  private ofNumber(number: Expr): Expr {
    const { call } = this.library;
    const scalar = scalarOf(number.type);
    if (scalar === 'f64') return call(`wrap${32 * this.size}FromF64`, this.words.ofDouble(number));
    return call(scalar === 'i32' ? 'i64FromI32' : 'u64FromU32', number);
  }
}
