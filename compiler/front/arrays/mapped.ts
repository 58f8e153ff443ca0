// `map` and `Array.from` fill an array in memory. Where their callback gives what memory cannot hold, such as a buffer, a
// function or an instance with one, the next attempt calls it once for each element instead.
import { callValue } from '../calls/index.js';
import { AlreadyReported, type Context, type Inference } from '../lowering/context.js';
import { inOrder } from '../lowering/emit.js';
import { constant, listOf, type ListValue, type Value } from '../values/values.js';
import { asCallback, part } from './library.js';
import { growerAt, roomAt } from './stacks.js';
import { shapeOf } from '../types/shapes.js';

const unrolled = new WeakSet<Inference>();
const MAPPING = ['map', 'from', 'fromLength'];

export const isUnrolled = (cx: Context): boolean => unrolled.has(cx.inference.child(cx.node));

/** Strings and objects that are not in memory yet stay known at build time that way. */
export const mapsEach = (cx: Context, items: Value): boolean =>
  isUnrolled(cx) || (items.kind === 'list' && items.items.length > 0 && !shapeOf(items) && !roomAt(cx));

/** For a value that has no shape in memory, and is about to be stored in an element. */
export function unrollMapping({ session, frame, node, attempt }: Context): void {
  const site = frame?.caller;
  if (!site || !session.isArrayMethod(node) || !MAPPING.includes(frame.callee.name) || isUnrolled(site)) return;
  unrolled.add(site.inference.child(site.node));
  attempt.retry = true;
  throw new AlreadyReported();
}

export function mapEach(cx: Context, items: readonly Value[], change: Value, ...more: Value[]): ListValue {
  const calls = items.map((item, k) => () => callValue(part(cx, k), asCallback(change), [item, constant(k), ...more]));
  return { ...listOf(inOrder(cx, calls)), grow: isUnrolled(cx) ? undefined : growerAt(cx) };
}
