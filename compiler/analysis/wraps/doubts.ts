// Why a number may not be the one that JavaScript has, and the warning to give where that would show.
import { diagnostic, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { isPowerOfTwo } from '../../ir/arithmetic.js';
import { USE_WORDS, type IntegerKind, type Reading } from '../../ir/marks.js';
import type { Variable } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import { PROBLEMS } from '../problems.js';

export interface Doubt {
  /**
   * - `difference`: a u32 that may be negative in JavaScript.
   * - `product`: a product by so large a constant that it is likely to have wrapped. A float has a `widened` one whole.
   * - `data`: an integer from memory, which may be too large for an f32.
   * - `residue`: a remainder, which may be as large as its modulus.
   * - `number`: a float from a parameter that is declared as a plain `number`.
   */
  readonly kind: 'difference' | 'product' | 'widened' | 'data' | 'residue' | 'number';
  readonly span: Span;
  /** Within a struct, the fields that lead to the number, or to a struct that is all `data`. */
  readonly fields: readonly number[];
  readonly isOfShorts?: boolean;
  /** Of a difference: the least that it can be, by what is known at the time of asking. */
  readonly least?: () => number;
}

export type Doubts = readonly Doubt[];

export const doubtsAboutMemory = ({ span, plainNumbers = [] }: Variable): Doubts => [
  { kind: 'data', span, fields: [] },
  ...plainNumbers.map((fields): Doubt => ({ kind: 'number', span, fields })),
];

export const isWrap = ({ kind }: Doubt): boolean => kind === 'difference' || kind === 'product' || kind === 'widened';

const keyOf = ({ kind, span, fields }: Doubt): string =>
  [kind, ...(kind === 'data' || kind === 'residue' ? [] : [span.source.path, span.start, span.end]), ...fields].join();

export const distinct = (doubts: Doubts): Doubts =>
  doubts.length < 2 ? doubts : [...new Map(doubts.map((doubt) => [keyOf(doubt), doubt])).values()];

export const doubtsKey = (doubts: Doubts): string => doubts.map(keyOf).sort().join(' ');

/** Those that hold by what is known now, in a form that no longer depends on it. */
export const settled = (doubts: Doubts): Doubts =>
  distinct(doubts.flatMap(({ least, ...doubt }) => (least && least() >= 0 ? [] : doubt)));

const startsWith = ({ fields }: Doubt, outer: readonly number[]): boolean =>
  outer.every((field, k) => (fields[k] ?? field) === field);

export const within = (doubts: Doubts, outer: readonly number[]): Doubts =>
  outer.length === 0
    ? doubts
    : doubts
        .filter((doubt) => startsWith(doubt, outer))
        .map((doubt) => ({ ...doubt, fields: doubt.fields.slice(outer.length) }));

export const outside = (doubts: Doubts, outer: readonly number[]): Doubts =>
  doubts.filter((doubt) => !startsWith(doubt, outer));

export const inField = (doubts: Doubts, outer: readonly number[]): Doubts =>
  doubts.map((doubt) => ({ ...doubt, fields: [...outer, ...doubt.fields] }));

/** Hashes multiply by large odd numbers. A u32 is soon past its range by any large one, but a power of two packs fields. */
export function isHashMultiplier(constant: number, scalar: IntegerKind): boolean {
  if (Math.abs(constant) < 2 ** 20) return false;
  return scalar === 'i32' ? constant % 2 !== 0 : !isPowerOfTwo(constant);
}

export function wrapWarning({ kind, span }: Doubt, use: NonNullable<Reading['use']>): Diagnostic {
  const notes = [{ message: `it is ${USE_WORDS[use.kind]} here`, span: use.span }];
  return kind === 'difference'
    ? diagnostic(
        PROBLEMS.negativeUnsigned,
        span,
        `This may be negative, but as a u32 it wraps to a large number, which is then ${USE_WORDS[use.kind]}.`,
        { notes },
      )
    : diagnostic(
        PROBLEMS.wrappedProduct,
        span,
        `This product wraps at 32 bits, which JavaScript's does not, and is then ${USE_WORDS[use.kind]}.`,
        { notes },
      );
}

export const modularWarning = (product: Span): Diagnostic =>
  diagnostic(
    PROBLEMS.wrappedProduct,
    product,
    "This product may wrap at 32 bits, which JavaScript's does not, before its remainder is taken.",
    {
      fix: 'Multiply doubles, as JavaScript does: i32((f64(a) * b) % m). If it is meant to wrap, write Math.imul(a, b).',
    },
  );

export function roundingWarning(parameter: Doubt, span: Span): Diagnostic {
  const message =
    'This compares a 32-bit integer with a number, which is an f32. Past 16,777,216 it cannot tell neighbours apart.';
  return diagnostic(PROBLEMS.roundedComparison, span, message, {
    notes: [{ message: 'the number is declared here', span: parameter.span }],
  });
}
