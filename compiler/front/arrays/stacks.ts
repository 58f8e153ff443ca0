// An array literal whose length changes is a stack: a row of a fixed array, with a variable for its length.
// The first change of length marks the literal, and starts a new attempt.
import type { ts } from 'ts-morph';
import { literal, placeOf, read } from '../../ir/build.js';
import type { Variable } from '../../ir/nodes.js';
import { I32, memberCount } from '../../ir/types.js';
import { memoize } from '../../../runtime/core/layout.js';
import type { Call } from '../calls/call.js';
import {
  AlreadyReported,
  NeedsInlining,
  fail,
  requireKernel,
  type Context,
  type Inference,
} from '../lowering/context.js';
import { emit, nameFor, newVariable } from '../lowering/emit.js';
import { store } from '../names/locals.js';
import { PROBLEMS } from '../problems.js';
import { memberAt } from '../values/members.js';
import {
  constant,
  isNumberConstant,
  listOf,
  typeOf,
  UNDEFINED,
  type ReferenceValue,
  type Value,
} from '../values/values.js';
import { inferredArray } from './inferred.js';

/** What earlier attempts learned of one literal. */
interface Room {
  /** Enough for each addition that is in no loop. */
  counted: number;
  /** A loop adds to it too, so it gets the kernel's capacity, and additions are checked. */
  isOpen: boolean;
}

export interface Stack {
  readonly length: Variable;
  readonly capacity: number;
  readonly room: Room;
  readonly loopDepth: number;
  /** The most that it can hold by now, but for what loops add. */
  most: number;
}

const roomsOf = memoize((_: Inference) => new Map<ts.Node, Room>());

/** How to make a stack of a variable that was declared with a literal. */
export const growers = new WeakMap<Variable, (user: Context) => never>();

export const stackOf = (value: Value): Stack | undefined => (value.kind === 'reference' ? value.row?.stack : undefined);

export function arrayLiteral(cx: Context, items: Value[]): Value {
  const room = roomsOf(cx.inference).get(cx.node);
  if (room) return newStack(cx, room, items);
  const grow = (user: Context): never => {
    if (user.attempt !== cx.attempt) throw new NeedsInlining();
    roomsOf(cx.inference).set(cx.node, { counted: items.length, isOpen: false });
    cx.attempt.retry = true;
    throw new AlreadyReported();
  };
  return { ...listOf(items), grow };
}

function newStack(cx: Context, room: Room, items: readonly Value[]): ReferenceValue {
  requireKernel(cx);
  const capacity = Math.max(room.counted, room.isOpen ? cx.attempt.arrayCapacity : 1);
  const array = inferredArray(cx, capacity);
  items.forEach((item, index) => store(cx, memberAt(cx, array, index) as ReferenceValue, item));
  const length = newVariable(cx, `${nameFor(cx, 'items')}Length`, I32, 'local');
  emit(cx, { kind: 'var', variable: length, value: literal('i32', items.length) });
  const stack = { length, capacity, room, loopDepth: cx.attempt.loopDepth, most: items.length };
  const row = { start: literal('i32', 0), length: read(length), stack };
  return {
    ...array,
    shape: { ...array.shape, type: { ...array.shape.type, length: undefined } } as ReferenceValue['shape'],
    row,
  };
}

export function requireStack(cx: Context, value: Value): Stack {
  const stack = stackOf(value);
  if (stack) return stack;
  if (value.kind === 'list') value.grow?.(cx);
  if (value.kind === 'reference' && value.place.path.length === 0 && !value.row) growers.get(value.place.root)?.(cx);
  return fail(cx, PROBLEMS.arrayMethod, "This array's length is fixed.", {
    fix: 'Only an array that a thread makes with [] can change its length. Keep it in a const of its own.',
  });
}

/** The most elements that an array can have, if that is known. */
function mostIn(value: Value): number | undefined {
  const stack = stackOf(value);
  if (stack) return stack.capacity;
  return value.kind === 'list' ? value.items.length : memberCount(typeOf(value) ?? I32);
}

/** `reserve(items, more)`. Where the additions can be counted the capacity holds them all, and the result is false. */
export function callReserve({ cx, args: [array, more] }: Call): Value {
  const stack = requireStack(cx, array);
  const { room } = stack;
  const count = isNumberConstant(more) ? more.value : mostIn(more);
  const isOpen = room.isOpen || count === undefined || cx.attempt.loopDepth > stack.loopDepth;
  stack.most += count ?? 0;
  if (isOpen !== room.isOpen || stack.most > room.counted) cx.attempt.retry = true;
  Object.assign(room, { isOpen, counted: Math.max(room.counted, stack.most) });
  return constant(isOpen);
}

export const callCapacityOf = ({ cx, args }: Call): Value => constant(requireStack(cx, args[0]).capacity);

export function callSetLength(call: Call): Value {
  const { length } = requireStack(call.cx, call.args[0]);
  emit(call.cx, { kind: 'store', place: placeOf(length), value: call.as(1, I32) });
  return UNDEFINED;
}
