// In a flat map with rows, an invocation's groups lie many rows apart. A band is the rows that the same invocations share.
// After the last full one, each invocation has a single group.
import { int, plus, times } from '../../../ir/arithmetic.js';
import { binary, convert } from '../../../ir/build.js';
import type { Emitter } from '../../../ir/emitter.js';
import type { Expr } from '../../../ir/nodes.js';
import { shifted, uint } from '../../../memory/bit-fields.js';
import { extreme } from '../../optimise/tile-ids.js';
import { over } from './digits.js';

/** At the least. The groups then start alike within a word, whatever a row's length. */
export const ROWS_APART = 4;
/**
 * From so many rows on, that distance doubles so many times more: to start alike within 32 bytes, and then a cache line.
 * The rows after the last band stay under an eighth of all.
 */
const DOUBLINGS = [
  [2 ** 11, 3],
  [2 ** 13, 2],
];

export interface Banding {
  readonly count: Expr;
  readonly rowLength: Expr;
  readonly threads: number;
  readonly groups: number;
}

/** Of an invocation. */
export interface Placement {
  /** Its first. */
  readonly group: Expr;
  /** Whether it has more. */
  readonly isInBand?: Expr;
  /** Its groups lie so many times `ROWS_APART` apart. */
  readonly spread: Expr;
}

/** Of numbers that are not negative, by one that is not zero. */
export const quotientOf = (a: Expr, b: Expr): Expr => convert(binary('/', uint(a), uint(b)), 'i32');

const down = (value: Expr, by: number): Expr => shifted(value, '>>', Math.log2(by));
/** 1 or 0. */
const reaches = (rows: Expr, least: number): Expr => extreme('min', [down(rows, least), int(1)]);
const doublingsOf = (rows: Expr): Expr =>
  DOUBLINGS.reduce((sum, [least, count]) => plus(sum, times(reaches(rows, least), count)), int(0));
/** Two to that power. The host follows no shift by a count that varies. */
const spreadOf = (rows: Expr): Expr =>
  DOUBLINGS.reduce((all, [least, count]) => times(all, plus(times(reaches(rows, least), 2 ** count - 1), 1)), int(1));

/** The groups in so many bands that are not an invocation's first. */
const laterGroups = ({ rowLength, threads, groups }: Banding, bands: Expr, spread: Expr): Expr =>
  times(times(bands, times(rowLength, spread)), ((groups - 1) * ROWS_APART) / threads);

/** For the host: how many threads are in the invocations' first groups. */
export function firstThreadsOf(banding: Banding): Expr {
  const rows = over(banding.count, banding.rowLength);
  const bands = over(down(rows, ROWS_APART * banding.groups), spreadOf(rows));
  return plus(banding.count, times(laterGroups(banding, bands, spreadOf(rows)), -banding.threads));
}

export function placeInBands(banding: Banding, invocation: Expr, out: Emitter): Placement {
  const { count, rowLength, threads, groups } = banding;
  if (groups === 1) return { group: out.temporary('group', invocation), spread: int(1) };
  const rows = out.temporary('rows', quotientOf(count, rowLength));
  const doublings = out.temporary('doublings', doublingsOf(rows));
  const spread = out.temporary('spread', shifted(int(1), '<<', doublings));
  const overSpread = (name: string, value: Expr): Expr => out.temporary(name, shifted(value, '>>', doublings));
  const band = overSpread('band', quotientOf(down(invocation, ROWS_APART / threads), rowLength));
  const bands = overSpread('bands', down(rows, ROWS_APART * groups));
  const group = out.temporary('group', plus(invocation, laterGroups(banding, extreme('min', [band, bands]), spread)));
  return { group, spread, isInBand: out.temporary('isInBand', binary('<', band, bands)) };
}
