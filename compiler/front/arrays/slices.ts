// A slice is a row while nothing can tell it from a copy. Once something can, the next attempt makes the copy.
import type { Block, Place, Statement } from '../../ir/nodes.js';
import type { ArrayType } from '../../ir/types.js';
import type { Call } from '../calls/call.js';
import { AlreadyReported, NeedsInlining, type Context, type Inference } from '../lowering/context.js';
import { emit, newVariable } from '../lowering/emit.js';
import { literal } from '../../ir/build.js';
import { I32 } from '../../ir/types.js';
import { runFlow } from '../references/flow.js';
import { mayOverlap } from '../references/places.js';
import { itemsOf } from '../values/members.js';
import { listOf, typeOf, type Value } from '../values/values.js';
import { callLibrary } from './library.js';
import { callRow } from './rows.js';
import { hasRunTimeLength } from './stored-stacks.js';
import { typedArrayOf } from './typed.js';

export interface Slice {
  /** The array that it is cut from. */
  readonly of: Place;
  /** Stands where it is cut. */
  readonly marker: Statement;
  readonly site: Inference;
  copy(user: Context): never;
}

/** The slice that a place was reached through. */
export const sliceAt = (place: Place & { readonly slice?: Slice }): Slice | undefined => place.slice;

const copied = new WeakSet<Inference>();

export function callSlice(call: Call): Value {
  const { cx } = call;
  const [array, start, length] = call.args;
  if (start.kind === 'constant' && length.kind === 'constant' && !hasRunTimeLength(array)) {
    const items = listOf(itemsOf(cx, array).slice(Number(start.value), Number(start.value) + Number(length.value)));
    const kind = (typeOf(array) as ArrayType | undefined)?.typedArray;
    return kind ? typedArrayOf(cx, kind, items) : items;
  }
  const row = callRow(call);
  const site = cx.inference.child(cx.node);
  if (copied.has(site) || row.row?.stack?.isEmpty) return callLibrary(cx, 'copyOf', [row]);
  // A list that is not in memory yet may be written later, which only shows once it is.
  row.moveToMemory?.(cx);
  const slice: Slice = {
    of: row.place,
    marker: emit(cx, { kind: 'let', variable: newVariable(cx, 'slice', I32, 'value'), value: literal('i32', 0) }),
    site,
    copy(user) {
      if (user.attempt !== cx.attempt) throw new NeedsInlining();
      copied.add(site);
      cx.attempt.retry = true;
      throw new AlreadyReported();
    },
  };
  cx.attempt.slices.push(slice);
  return { ...row, place: { ...row.place, slice } as Place };
}

/** A write inside an element reaches the same object through a slice and its array, as in JavaScript. */
const replacesElement = (written: Place, { of }: Slice): boolean =>
  written.path.length <= of.path.length + 1 && mayOverlap(written, of);

export function beforeWriteToSlice(cx: Context, place: Place): void {
  const slice = sliceAt(place);
  if (slice && replacesElement(place, slice)) slice.copy(cx);
}

/** Finds the slices that are read after a write to their array. */
export function checkSlices({ attempt }: Context, body: Block): void {
  if (attempt.slices.length === 0) return;
  runFlow<Slice>(body, {
    read(place, stale) {
      const slice = sliceAt(place);
      if (!slice || !stale.has(slice)) return;
      copied.add(slice.site);
      attempt.retry = true;
    },
    apply(statement, stale) {
      for (const slice of attempt.slices) {
        if (statement === slice.marker) stale.delete(slice);
        else if (statement.kind === 'store' && replacesElement(statement.place, slice)) stale.add(slice);
      }
    },
  });
}
