// What a newcomer's statement or expression may refer to.
import { code, hidden, type Code, type Part } from '../code.js';
import type { Dice } from '../dice.js';
import type { Width } from '../scope.js';

/** What a value is meant to be. Only so that most programs compile: nothing keeps a value within its type. */
export type Sort = Width | 'f32';

export interface Variable {
  readonly text: string;
  readonly sort: Sort;
  readonly writable?: boolean;
}

export interface Scope {
  readonly dice: Dice;
  /** The integer type that most of the program works in. */
  readonly width: Width;
  /** The newest come last. */
  readonly variables: readonly Variable[];
  /** Whole numbers that are held in floats. */
  readonly rounded: readonly string[];
  readonly vectors: readonly Variable[];
  /** Places that hold a `Unit`. A writable one may be given another. */
  readonly units: readonly { readonly text: string; readonly writable?: boolean }[];
  /** Arrays of three integers. */
  readonly lists: readonly string[];
  /** The declarations above the kernel. Expressions add what they need. */
  readonly top: Code[];
  readonly inHelper?: boolean;
}

/** Tells trace.ts of a float that its value would not give away, as the 1 in `test ? 1 : 0.5`. */
export const asFloat = (value: Part): Code => code`${hidden('$.float(')}${value}${hidden(')')}`;

export const heldAs = (sort: Sort, value: Part): Part => (sort === 'f32' ? asFloat(value) : value);

type Lists = 'variables' | 'rounded' | 'vectors' | 'units' | 'lists';

export const plus = <K extends Lists>(scope: Scope, key: K, ...added: Scope[K][number][]): Scope => ({
  ...scope,
  [key]: [...scope[key], ...added],
});

/** Mostly the program's own integer type or a float, and now and then the other integer type. */
export const someSort = ({ dice, width }: Scope): Sort =>
  dice.choose<Sort>([12, () => width], [7, () => 'f32'], [1, () => (width === 'i32' ? 'u32' : 'i32')]);
