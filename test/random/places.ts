// Variables, elements and fields. Indices are in range, and may have effects.
import { code, joined, type Code, type Part } from './code.js';
import { bits, integer, typed } from './numbers.js';
import { num, scalar, within, type Items, type List, type Named, type Num, type Scalar, type Scope } from './scope.js';

export const ITEM_TYPE = 'interface Item { a: i32; b: u32; xs: FixedArray<i32, 3>; inner: { c: i32; d: u32 } }';

export function index(scope: Scope, length: number, depth: number): Num {
  const { dice } = scope;
  const range = [0, length - 1] as const;
  const fitting = scope.scalars.filter((candidate) => within(candidate.range, range));
  const mask = 2 ** Math.floor(Math.log2(length)) - 1;
  const text = dice.choose(
    [2, () => code`${dice.int(...range)}`],
    [fitting.length > 0 && 4, () => code`${dice.pick(fitting).text}`],
    [3, () => code`(${bits(scope, depth - 1)} & ${mask})`],
    [2, () => code`((${bits(scope, depth - 1)} >>> 0) % ${length})`],
    [1, () => code`clamp(${typed(scope, 'i32', depth - 1)}, 0, ${length - 1})`],
    [1, () => code`Math.min(Math.max(${integer(scope, depth - 1)}, 0), ${length - 1})`],
  );
  return num(text, 'either', range);
}

export const elementAt = ({ text, base }: Items, at: Part): Code =>
  base ? code`${text}[${base} + (${at} | 0)]` : code`${text}[${at}]`;

export const usable = <T extends Named>(all: readonly T[], toWrite: boolean): T[] =>
  all.filter(({ writable }) => writable || !toWrite);

export const hasItem = (scope: Scope, toWrite: boolean): boolean =>
  usable([...scope.items, ...scope.itemLists], toWrite).length > 0;

export function item(scope: Scope, toWrite: boolean, depth: number): Named {
  const { items, itemLists } = scope;
  const chosen = scope.dice.pick(usable([...items, ...itemLists], toWrite)) as Items;
  if (items.includes(chosen)) return chosen;
  return { text: elementAt(chosen, index(scope, chosen.length, depth)), writable: chosen.writable };
}

export const hasList = (scope: Scope, toWrite: boolean): boolean =>
  usable(scope.lists, toWrite).length > 0 || hasItem(scope, toWrite);

export function list(scope: Scope, toWrite: boolean, depth: number): List {
  const lists = usable(scope.lists, toWrite);
  if (lists.length > 0 && (scope.dice.chance(70) || !hasItem(scope, toWrite))) return scope.dice.pick(lists);
  const { text, writable } = item(scope, toWrite, depth);
  return { text: code`${text}.xs`, type: 'i32', length: 3, writable };
}

/** Every function has a writable scalar, so there is always one. */
export function place(scope: Scope, toWrite: boolean, depth: number): Scalar {
  const { dice } = scope;
  const element = (): Scalar => {
    const chosen = list(scope, toWrite, depth);
    return scalar(elementAt(chosen, index(scope, chosen.length, depth)), chosen.type, chosen.writable);
  };
  const field = (): Scalar => {
    const { text, writable } = item(scope, toWrite, depth);
    const name = dice.pick(['a', 'b', 'inner.c', 'inner.d']);
    return scalar(code`${text}.${name}`, /[ac]$/.test(name) ? 'i32' : 'u32', writable);
  };
  return dice.choose(
    [6, () => dice.pick(usable(scope.scalars, toWrite))],
    [depth > 0 && hasList(scope, toWrite) && 2, element],
    [depth >= 0 && hasItem(scope, toWrite) && 2, field],
  );
}

export function freshItem(scope: Scope): Code {
  const signed = (): Num => typed(scope, 'i32', 0);
  const unsigned = (): Num => typed(scope, 'u32', 0);
  const xs = (): Code => joined(scope.dice.many(3, signed), ', ');
  return scope.dice.choose(
    [hasItem(scope, false) && 1, () => code`copy(${item(scope, false, 1).text})`],
    [1, () => code`{ a: ${signed()}, b: ${unsigned()}, xs: [${xs()}], inner: { d: ${unsigned()}, c: ${signed()} } }`],
  );
}
