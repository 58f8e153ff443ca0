// What a generated statement or expression may refer to.
import { orElse, type Code, type Part } from './code.js';
import type { Dice } from './dice.js';
import type { Triple } from './programs.js';

export type Width = 'i32' | 'u32';
export type Range = readonly [low: number, high: number];
export const RANGES: Record<Width, Range> = { i32: [-(2 ** 31), 2 ** 31 - 1], u32: [0, 2 ** 32 - 1] };

export const within = (inner: Range, outer: Range): boolean => inner[0] >= outer[0] && inner[1] <= outer[1];

/**
 * An integer whose value in JavaScript is its value in a kernel: nothing in it has wrapped unseen.
 * The type of an `either` is up to the compiler, and a `constant` takes the type that it needs.
 */
export interface Num extends Code {
  readonly type: Width | 'constant' | 'either';
  readonly range: Range;
}

export const numberText = (value: number): string => (value < 0 ? `(${value})` : String(value));

export function num(text: Code, type: Num['type'], range: Range, ...operands: Num[]): Num {
  const nearestZero = Math.max(range[0], Math.min(0, range[1]));
  const standIns = operands.filter((operand) => operand.type === type && within(operand.range, range));
  return orElse({ ...text, type, range }, numberText(nearestZero), ...standIns);
}

export interface Named {
  readonly text: Part;
  readonly writable: boolean;
}
export interface Scalar extends Named {
  readonly type: Num['type'];
  readonly range: Range;
}
export interface Items extends Named {
  readonly length: number;
  /** Where the elements start, if they are this thread's share of a buffer. */
  readonly base?: string;
}
export interface List extends Items {
  readonly type: Width;
}
export interface Helper {
  readonly name: string;
  readonly parameters: readonly (Width | 'item' | 'list')[];
  readonly returns: Width;
}

export interface Scope {
  readonly dice: Dice;
  /** How many more statements the program may have. */
  readonly fuel: { left: number };
  /** A writable one has the whole range of its type. */
  readonly scalars: readonly Scalar[];
  /** These only ever move by small steps, so `++` and `+=` cannot wrap. */
  readonly counters: readonly string[];
  readonly flags: readonly string[];
  readonly lists: readonly List[];
  readonly vectors: readonly List[];
  /** Single values of the struct `Item`. */
  readonly items: readonly Named[];
  readonly itemLists: readonly Items[];
  /** Read-only buffers, which may be read at any index. */
  readonly inputs: readonly string[];
  readonly helpers: readonly Helper[];
  /** Statements that only some kernels can have, such as atomics. */
  readonly extras: readonly ((scope: Scope) => Code)[];
  /** The variable that all results are folded into. */
  readonly digest: string;
  /** Only in a kernel with barriers. */
  readonly workgroupSize?: Triple;
  /** The kernel has the `Const` parameter `four`. */
  readonly hasConsts?: boolean;
  readonly jumps: readonly string[];
  readonly loopDepth: number;
  /** The statements that leave the function, if it may be left here. */
  readonly leave?: (scope: Scope) => Code;
  /**
   * Storing a struct copies it in a kernel but shares it in JavaScript, so only fresh structs are stored, or two are
   * swapped. A reference in scope rules out the swap, and one that is written through rules out both.
   */
  readonly replacing: 'any' | 'fresh' | 'none';
}

export const scalar = (text: Part, type: Width, writable: boolean): Scalar => ({
  text,
  type,
  range: RANGES[type],
  writable,
});

type Lists = 'scalars' | 'counters' | 'flags' | 'lists' | 'vectors' | 'items' | 'itemLists' | 'helpers' | 'jumps';

export const plus = <K extends Lists>(scope: Scope, key: K, ...added: Scope[K][number][]): Scope => ({
  ...scope,
  [key]: [...scope[key], ...added],
});

/** An array's length, which follows from a `Const` if the kernel has one. */
export function lengthText({ hasConsts }: Scope, length: number): string {
  if (!hasConsts) return String(length);
  return length % 2 === 0 ? `(four * ${length / 2}) / 2` : `Math.max(four + ${length} - 4, 1)`;
}
