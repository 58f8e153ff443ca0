// Finds the buffers in which each thread reaches only a few neighbouring elements, at a fixed step from thread to thread.
import { accessesOf } from '../../../analysis/access.js';
import type { AffineAnalysis } from '../../../analysis/affine.js';
import { int, isLiteral, plus, times } from '../../../ir/arithmetic.js';
import { convert } from '../../../ir/build.js';
import { isReinterpretation } from '../../../ir/marks.js';
import { sameExpr } from '../../../ir/equal.js';
import type { Block, Expr, Place, Variable } from '../../../ir/nodes.js';
import { indicesOf, someStatement, walkPlaces } from '../../../ir/walk.js';
import { addressOf, layoutAt } from '../../../memory/address.js';
import { offsetOf } from '../../../memory/layout.js';

/** A thread's block is the `width` elements from `step·x + row·y + slice·z + base` on. */
export interface OwnBlock {
  readonly buffer: Variable;
  /** Negative where threads go backwards. */
  readonly step: number;
  readonly row: Expr;
  readonly slice: Expr;
  readonly base: Expr;
  /** The step's size, unless the buffer is only read. */
  readonly width: number;
  readonly stride: number;
  readonly isRead: boolean;
  readonly isWritten: boolean;
  /** Which element of the block a place is in. */
  positionOf(place: Place): number;
}

/** Of a block that is kept in registers. */
export const MOST_BYTES = 64;

/** Those of the buffers that have a store to a part of a word. */
export function splitBuffers(body: Block, packed: readonly Variable[]): Variable[] {
  const splitsWord = ({ root, path }: Place): boolean => {
    const { offset, terms } = addressOf(root.type, path);
    return [offset, layoutAt(root.type, path).size, ...terms.map(({ stride }) => stride)].some((bytes) => bytes % 4);
  };
  return packed.filter(
    (buffer) =>
      buffer.space === 'buffer' &&
      someStatement(body, (each) => each.kind === 'store' && each.place.root === buffer && splitsWord(each.place)),
  );
}

export function ownBlocks(body: Block, affine: Pick<AffineAnalysis, 'of'>): OwnBlock[] {
  return [...accessesOf(body)].flatMap(([buffer, access]) => {
    if (buffer.space !== 'buffer') return [];
    const formOf = (place: Place): readonly Expr[] | undefined => affine.of(indicesOf(place)[0], 'globalId');
    const forms: ReturnType<typeof formOf>[] = [];
    walkPlaces(body, (place) => place.root === buffer && forms.push(formOf(place)));
    const [first] = forms;
    if (first?.[0].kind !== 'literal' || Number(first[0].value) === 0) return [];
    const [step, [shared]] = [Number(first[0].value), splitSum(first[3])];
    const isAlike = (form?: readonly Expr[]): boolean =>
      !!form && [0, 1, 2].every((k) => sameExpr(form[k], first[k])) && sameExpr(splitSum(form[3])[0], shared);
    if (!forms.every(isAlike)) return [];

    const constants = forms.map((form) => splitSum(form![3])[1]);
    const [size, lowest, highest] = [Math.abs(step), Math.min(...constants), Math.max(...constants)];
    const [stride, isWritten] = [offsetOf(buffer.type, 1), access !== 'read'];
    const rounded = Math.floor(lowest / size) * size;
    const least = isWritten && highest >= rounded + size ? lowest : rounded;
    const width = Math.max(size, highest + 1 - least);
    if ((isWritten && width > size) || (width > 1 && width * stride > MOST_BYTES)) return [];
    const positionOf = (place: Place): number => splitSum(formOf(place)![3])[1] - least;
    const [, row, slice] = first;
    return {
      buffer,
      step,
      row,
      slice,
      base: plus(shared, least),
      width,
      stride,
      isRead: access !== 'write',
      isWritten,
      positionOf,
    };
  });
}

/** From one row to the next, in threads, if that is plainly a whole number. Rows that all coincide have none. */
export function pitchOf({ row, step }: Pick<OwnBlock, 'row' | 'step'>): Expr | undefined {
  const divided = (product: Expr): Expr | undefined => {
    if (Math.abs(step) === 1) return times(product, step);
    if (product.kind === 'literal') return Number(product.value) % step ? undefined : int(Number(product.value) / step);
    if (product.kind !== 'binary' || product.operator !== '*') return undefined;
    const [left, right] = [divided(product.left), divided(product.right)];
    return right ? times(product.left, right) : left && times(left, product.right);
  };
  return isLiteral(row, 0) ? undefined : divided(row);
}

/** As an i32 plus a number. `definitionOf` gives what a part stands for, if it is a variable to look through. */
export function splitSum(sum: Expr, definitionOf?: (part: Expr) => Expr | undefined): [Expr, number] {
  const inner = isReinterpretation(sum) ? sum.operand : definitionOf?.(sum);
  if (inner) return splitSum(inner, definitionOf);
  if (sum.kind === 'literal') return [int(0), Number(sum.value) | 0];
  if (sum.kind === 'binary' && sum.operator === '-' && sum.right.kind === 'literal') {
    const [rest, number] = splitSum(sum.left, definitionOf);
    return [rest, number - (Number(sum.right.value) | 0)];
  }
  if (sum.kind !== 'binary' || sum.operator !== '+') return [convert(sum, 'i32'), 0];
  const [[a, b], [c, d]] = [sum.left, sum.right].map((part) => splitSum(part, definitionOf));
  return [plus(a, c), b + d];
}
