// Integers of two or four words, and the library's functions for each size and sign.
import { isInside, signedRange, isPowerOfTwo, type Range } from '../../../analysis/bigint-ranges.js';
import { upTo } from '../../../ir/collections.js';
import {
  binary,
  builtin,
  construct,
  convert,
  literal,
  literals,
  member,
  select,
  splat,
  swizzle,
  unary,
} from '../../../ir/build.js';
import type { Emitter } from '../../../ir/emitter.js';
import type { Comparison, Expr, WideLibrary } from '../../../ir/nodes.js';
import { BOOL, F64, memberCount, U32, vectorType } from '../../../ir/types.js';
import { PAIR } from './doubles.js';
import type { Size } from './sizes.js';

/** It has a sign if its range has negative numbers. */
export interface Integer {
  readonly words: Expr;
  readonly range: Range;
}

const sizeOf = (words: Expr): Size => memberCount(words.type) as Size;
const isSigned = ({ range }: Integer): boolean => range.low < 0n;

export const wordsOf = (value: bigint, size: Size): Expr =>
  literals(
    vectorType('u32', size),
    upTo(size).map((k) => Number(BigInt.asUintN(32, value >> BigInt(32 * k)))),
  );

const topOf = (words: Expr): Expr => convert(member(words, sizeOf(words) - 1), 'i32');
/** All ones for a negative number, and otherwise zero. */
const signOf = (words: Expr): Expr => convert(binary('>>', topOf(words), literal('u32', 31)), 'u32');
const isNegative = (integer: Integer): Expr =>
  isSigned(integer) ? binary('<', topOf(integer.words), literal('i32', 0)) : literal('bool', false);
const areEqual = (a: Expr, b: Expr): Expr => builtin('all', BOOL, binary('==', a, b));

export class Words {
  constructor(
    private readonly library: WideLibrary,
    private readonly out: Emitter,
  ) {}

  resized(integer: Integer, size: Size): Expr {
    const { words, range } = integer;
    if (sizeOf(words) === size) return words;
    if (words.kind === 'construct' && range.low === range.high) return wordsOf(range.low, size);
    if (size === 2) return words.kind === 'construct' ? this.lowHalf(words.parts, words) : swizzle(words, [0, 1]);
    const low = isSigned(integer) && !isLiteralWords(words) ? this.out.temporary('low', words) : words;
    const fill = isSigned(integer) ? fillFor(low) : literal('u32', 0);
    return construct(vectorType('u32', 4), [...(isLiteralWords(low) ? low.parts : [low]), fill, fill]);
  }

  private lowHalf(parts: readonly Expr[], whole: Expr): Expr {
    return parts.length === 4 ? construct(PAIR, parts.slice(0, 2)) : swizzle(whole, [0, 1]);
  }

  modular(name: string, a: Expr, b: Expr): Expr {
    return this.library.call(`${name}${32 * sizeOf(a)}`, a, b);
  }

  /** Both in one size, and `I` or `U` if that way of reading the words suits both. */
  private together(a: Integer, b: Integer, least: Size = 2): [a: Integer, b: Integer, kind: string | undefined] {
    const size = Math.max(sizeOf(a.words), sizeOf(b.words), least) as Size;
    const fitSigned = [a, b].every(({ range }) => isInside(range, signedRange(32 * size)));
    const sign = ![a, b].some(isSigned) ? 'U' : fitSigned ? 'I' : undefined;
    const [x, y] = [a, b].map((each) => {
      const words = this.resized(each, size);
      return { ...each, words: sign ? words : this.out.temporary('operand', words) };
    });
    return [x, y, sign && `${sign}${32 * size}`];
  }

  compare(operator: Comparison, left: Integer, right: Integer): Expr {
    if (operator === '>') return this.compare('<', right, left);
    if (operator === '!=') return unary('!', this.compare('==', left, right));
    if (operator === '<=' || operator === '>=')
      return unary('!', this.compare(operator === '<=' ? '>' : '<', left, right));
    const [a, b, kind] = this.together(left, right);
    const ofWords =
      operator === '=='
        ? areEqual(a.words, b.words)
        : this.library.call(`less${kind ?? `U${32 * sizeOf(a.words)}`}`, a.words, b.words);
    if (kind) return ofWords;
    if (operator === '<' && isSigned(a)) return binary('||', isNegative(a), ofWords);
    return binary('&&', unary('!', isNegative(isSigned(a) ? a : b)), ofWords);
  }

  divide(operator: '/' | '%', dividend: Integer, divisor: Integer, size: Size): Expr {
    if (isPowerOfTwo(divisor.range)) return this.divideByPower(operator, dividend, divisor.range.low, size);
    const [a, b, kind] = this.together(dividend, divisor, size);
    const isByWord = sizeOf(a.words) === 2 && isInside(divisor.range, { low: 1n - 2n ** 32n, high: 2n ** 32n - 1n });
    const name = (operator === '/' ? 'divide' : 'remainder') + (isByWord ? 'ByWord' : '');
    if (kind) return this.library.call(name + kind, a.words, b.words);
    const negated = (words: Expr, condition: Expr): Expr =>
      select(condition, this.modular('subtract', wordsOf(0n, sizeOf(words)), words), words);
    const [x, y] = [a, b].map((each) => (isSigned(each) ? negated(each.words, isNegative(each)) : each.words));
    const magnitude = this.library.call(`${name}U${32 * sizeOf(x)}`, x, y);
    if (operator === '%' && !isSigned(a)) return magnitude;
    return negated(this.out.temporary('magnitude', magnitude), isNegative(isSigned(a) ? a : b));
  }

  /** A negative number is first raised by all but the power, so that the shift rounds towards zero. */
  private divideByPower(operator: '/' | '%', dividend: Integer, power: bigint, size: Size): Expr {
    const count = BigInt(power.toString(2).length - 1);
    const words = this.out.temporary('dividend', this.resized(dividend, count < 64n ? sizeOf(dividend.words) : 4));
    const mask = wordsOf(power - 1n, sizeOf(words));
    const bias = isSigned(dividend) && this.out.temporary('bias', binary('&', splat(signOf(words), words.type), mask));
    const raised = bias ? this.modular('add', words, bias) : words;
    if (operator === '/')
      return this.shift(
        '>>',
        { ...dividend, words: raised },
        { words: wordsOf(count, 2), range: { low: count, high: count } },
        size,
      );
    return bias ? this.modular('subtract', binary('&', raised, mask), bias) : binary('&', raised, mask);
  }

  shift(operator: '<<' | '>>', value: Integer, by: Integer, size: Size): Expr {
    const words = this.resized(value, Math.max(size, sizeOf(value.words)) as Size);
    const [count, sign] = [this.count(by), isSigned(value) ? 'I' : 'U'];
    const left = operator === '<<' ? count : unary('-', count);
    if (sizeOf(words) === 4) return this.library.call(isSigned(value) ? 'shiftI128' : 'shift128', words, left);
    if (isSigned(by)) return this.library.call(`shift${sign}64`, words, left);
    return this.library.call(operator === '<<' ? 'shiftLeft64' : `shiftRight${sign}64`, words, convert(count, 'u32'));
  }

  /** A shift's count as an i32. Any from 128 on has the same effect. */
  private count(by: Integer): Expr {
    if (isInside(by.range, signedRange(31))) return convert(member(by.words, 0), 'i32');
    const words = this.out.temporary('count', by.words);
    const sign = isSigned(by) ? this.out.temporary('sign', signOf(words)) : literal('u32', 0);
    const upper = binary('|', words, wordsOf(127n, sizeOf(words)));
    const isSmall = areEqual(upper, binary('|', splat(sign, words.type), wordsOf(127n, sizeOf(words))));
    return convert(select(isSmall, member(words, 0), binary('^', sign, literal('u32', 128))), 'i32');
  }

  toDouble(integer: Integer): Expr {
    const name = `f64From${isSigned(integer) ? 'I' : 'U'}${32 * sizeOf(integer.words)}`;
    const bits = this.out.temporary('bits', this.library.call(name, integer.words));
    return builtin('doubleOfWords', F64, member(bits, 0), member(bits, 1));
  }

  ofDouble(double: Expr): Expr {
    const held = this.out.temporary('double', double);
    return construct(
      PAIR,
      [0, 1].map((k) => builtin('wordOfDouble', U32, held, literal('u32', k))),
    );
  }
}

const isLiteralWords = (words: Expr): words is Expr & { kind: 'construct' } =>
  words.kind === 'construct' && words.parts.length === 2 && words.parts.every(({ kind }) => kind === 'literal');

/** A table's elements must stay literals. */
function fillFor(low: Expr): Expr {
  const top = topOf(low);
  return top.kind === 'literal' ? literal('u32', Number(top.value) >> 31) : signOf(low);
}
