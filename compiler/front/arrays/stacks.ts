// An array whose length changes is a stack: a row of a fixed array, with a place for its length. One that stays where it
// was made is two locals, and what is added to it is counted. Any other is a struct (stored-stacks.ts).
// What makes an array starts out making a fixed one. The first change of length marks it, and starts a new attempt.
import type { Formula } from '../../../runtime/constants/format.js';
import { limitOf, literal, placeOf, read } from '../../ir/build.js';
import { hasConstLength, lengthFormula, operation } from '../../ir/formulas.js';
import type { Place, Variable } from '../../ir/nodes.js';
import { I32, memberCount } from '../../ir/types.js';
import type { Call } from '../calls/call.js';
import { fixedLength } from '../constants/sizes.js';
import {
  AlreadyReported,
  NeedsInlining,
  fail,
  requireKernel,
  type Context,
  type Inference,
} from '../lowering/context.js';
import { emit, nameFor, newVariable } from '../lowering/emit.js';
import { requireWritable, store } from '../names/locals.js';
import { PROBLEMS } from '../problems.js';
import { memberAt } from '../values/members.js';
import {
  constant,
  isNumberConstant,
  runtime,
  typeOf,
  UNDEFINED,
  type ReferenceValue,
  type Value,
} from '../values/values.js';
import { mayHaveHoles } from './holes.js';
import { inferredArray } from './inferred.js';
import { rowOver } from './rows.js';
import { sliceAt } from './slices.js';
import { contentsOfShape, stackShape } from './stack-shapes.js';
import { newStoredStack, opened, reserveInStruct } from './stored-stacks.js';

/** The most elements that an array can have, as far as additions can be counted. */
export interface Bound {
  readonly most: number;
  /** Others may come on top, so it has at least the kernel's capacity, and additions are checked. */
  readonly isOpen: boolean;
  /** The lengths that `Const`s give to what it holds. It is open, and has room for their sum too. */
  readonly sized?: readonly Formula[];
}

/** What earlier attempts learned of the array that one expression makes. */
export interface Room extends Bound {
  /** Something is added to it. */
  readonly isUsed?: boolean;
  readonly shrinks?: boolean;
  /** The length that writes at constant indices give it. */
  readonly covered?: number;
  /** It is written at constant indices, in any order. */
  readonly hasHoles?: boolean;
  /** It is copied or assigned, so it is a struct. */
  readonly isStored?: boolean;
}

export interface Stack {
  readonly length: Place;
  readonly capacity: number;
  /** Nothing is ever added to it, as far as this attempt knows. Its elements have no type, so no code may visit them. */
  readonly isEmpty: boolean;
  /** The struct that it is a view of. */
  readonly whole?: ReferenceValue;
  /** Of one that is no struct. */
  readonly home?: Home;
}

interface Home {
  readonly site: Context;
  readonly loopDepth: number;
  /** Its first length. */
  readonly initial: number;
  /** Every element that was never written is still zero. */
  readonly isSparse: boolean;
  /** The most that it can hold by now, but for what loops add. */
  most: number;
  sized: readonly Formula[];
}

/** An array that is added to itself would gain one with each attempt. */
const MOST_SIZED = 4;

const rooms = new WeakMap<Inference, Room>();

export const roomAt = (site: Context): Room | undefined => rooms.get(site.inference.child(site.node));

function learn(site: Context, facts: Partial<Room>): void {
  const known = roomAt(site);
  const room = { isOpen: false, ...known, ...facts, most: Math.max(known?.most ?? 0, facts.most ?? 0) };
  rooms.set(site.inference.child(site.node), room);
  if (JSON.stringify(room) !== JSON.stringify(known)) site.attempt.retry = true;
}

/** Starts a new attempt, in which the site makes a stack. */
export const growerAt =
  (site: Context, facts: Partial<Room> = {}) =>
  (user: Context): never => {
    if (user.attempt !== site.attempt) throw new NeedsInlining();
    learn(site, facts);
    throw new AlreadyReported();
  };

/** How to make a stack of a variable that holds a new array. */
export const growers = new WeakMap<Variable, (user: Context) => never>();

export const stackOf = (value: Value): Stack | undefined => (value.kind === 'reference' ? value.row?.stack : undefined);

export const capacityFor = ({ attempt }: Context, { most, isOpen }: Bound): number =>
  Math.max(most, isOpen ? attempt.arrayCapacity : 1);

export function newStack(cx: Context, items: readonly Value[], typedArray?: string): ReferenceValue {
  requireKernel(cx);
  learn(cx, { most: items.length, ...(items.length > 0 && { isUsed: true }) });
  const room = roomAt(cx) as Room;
  const capacity = capacityFor(cx, room);
  if (room.isStored) return newStoredStack(cx, items, capacity, typedArray);
  const sum = room.sized?.reduce((a, b) => operation('+', a, b), room.most);
  const array = inferredArray(cx, operation('max', sum ?? 0, capacity), typedArray);
  items.forEach((item, index) => store(cx, memberAt(cx, array, index) as ReferenceValue, item));
  const length = newVariable(cx, `${nameFor(cx, 'items')}Length`, I32, 'local');
  emit(cx, { kind: 'var', variable: length, value: literal('i32', items.length) });
  const isSparse = !!room.hasHoles && !room.shrinks;
  if (isSparse) mayHaveHoles(cx, array, { areHoles: true, count: room.covered });
  const home = {
    site: cx,
    loopDepth: cx.attempt.loopDepth,
    isSparse,
    initial: items.length,
    most: Math.max(items.length, room.covered ?? 0),
    sized: [],
  };
  const stack = { length: placeOf(length), capacity, isEmpty: !room.isUsed && !typedArray, home };
  const bound = { most: capacity, isOpen: room.isOpen, sized: room.sized };
  return rowOver(array, {
    start: literal('i32', 0),
    length: stack.isEmpty ? literal('i32', 0) : read(length),
    bound,
    stack,
  });
}

/** Whether an array of fixed length can still become a stack. */
export function canGrow(items: Value): boolean {
  if (items.kind === 'list') return !!items.grow;
  if (items.kind !== 'reference' || items.row || items.shape.type.kind !== 'array') return false;
  return !!items.widen || (items.place.path.length === 0 && growers.has(items.place.root));
}

export function requireStack(cx: Context, value: Value): Stack {
  const stack = stackOf(opened(cx, value));
  if (value.kind === 'list') value.grow?.(cx);
  if (value.kind === 'reference' && value.row) sliceAt(value.place)?.copy(cx);
  if (value.kind === 'reference' && value.place.path.length === 0 && !value.row) growers.get(value.place.root)?.(cx);
  if ('moveToMemory' in value) value.moveToMemory?.(cx);
  if (stack) return stack;
  if (value.kind === 'reference' && !value.row) {
    const contents = contentsOfShape(value.shape);
    if (contents && !contents.typedArray && value.widen?.(stackShape(contents)) === false) throw new AlreadyReported();
  }
  return fail(cx, PROBLEMS.arrayMethod, "This array's length is fixed.", {
    fix: 'Only an array that a thread makes, as with [] or map, can change its length.',
  });
}

/** Before a change that may lower the length. */
export function allowShrinking(cx: Context, value: Value): void {
  const { home } = requireStack(cx, value);
  if (home) learn(home.site, { shrinks: true });
}

/** Makes room for a write at a constant index. False where that write needs a check. */
export function reserveUpTo(cx: Context, value: Value, index: number): boolean {
  const { home } = requireStack(cx, value);
  if (!home || roomAt(home.site)?.shrinks) return false;
  const covered = Math.max(roomAt(home.site)?.covered ?? 0, index + 1);
  learn(home.site, { covered, most: covered, ...(index > home.initial && { hasHoles: true }) });
  return true;
}

/** As it is now. For a number, the number itself. */
export function boundOf(value: Value): Bound {
  if (isNumberConstant(value)) return { most: value.value, isOpen: false };
  if (value.kind === 'list') return { most: value.items.length, isOpen: false };
  if (value.kind === 'reference' && value.row) {
    const { bound, stack } = value.row;
    return stack?.home && !bound.isOpen ? { ...bound, most: stack.home.most } : bound;
  }
  const type = typeOf(value) ?? I32;
  if (hasConstLength(type)) return { most: 1, isOpen: true, sized: [lengthFormula(type)] };
  const most = memberCount(type);
  return { most: most ?? 0, isOpen: most === undefined };
}

/** `reserve(items, more)`. Where the additions can be counted the capacity holds them all, and the result is false. */
export function callReserve({ cx, args: [array, more] }: Call): Value {
  const { home, whole } = requireStack(cx, array);
  const added = boundOf(opened(cx, more));
  if (!home) return reserveInStruct(cx, whole as ReferenceValue, added.most);
  // A sum of open bounds would grow with each attempt, as in `list = [...list, item]`.
  home.most += added.isOpen ? 0 : added.most;
  const isOpen = !!roomAt(home.site)?.isOpen || added.isOpen || cx.attempt.loopDepth > home.loopDepth;
  learn(home.site, { isOpen, most: Math.max(home.most, added.most) });
  const count = added.isOpen ? fixedLength(cx, more) : undefined;
  home.sized = [...home.sized, ...(count ? [count] : (added.sized ?? []))].slice(0, MOST_SIZED);
  if (home.sized.length > (roomAt(home.site)?.sized?.length ?? 0)) learn(home.site, { sized: home.sized });
  return constant(isOpen);
}

export function callCapacityOf({ cx, args: [array] }: Call): Value {
  const { capacity } = requireStack(cx, array);
  const place = array.kind === 'reference' ? array.place : undefined;
  return place && hasConstLength(place.type) ? runtime(limitOf(place.root, place.type), 'natural') : constant(capacity);
}

export function callSetLength(call: Call): Value {
  const { cx, args } = call;
  const { length, whole, home } = requireStack(cx, args[0]);
  if (home && !(isNumberConstant(args[1]) && args[1].value === 0)) learn(home.site, { isUsed: true });
  if (whole) requireWritable(cx, whole);
  emit(cx, { kind: 'store', place: length, value: call.as(1, I32) });
  return UNDEFINED;
}
