// An element that was never written is zero in memory, and undefined in JavaScript. Where a kernel asks which, or calls
// a method that would skip it, the array's elements become optional values, whose zero is undefined.
import type { Block, Place, Variable } from '../../ir/nodes.js';
import { memberCount, type ArrayType } from '../../ir/types.js';
import { memoize } from '../../../runtime/core/layout.js';
import {
  AlreadyReported,
  fail,
  requireKernel,
  type Attempt,
  type Context,
  type Inference,
} from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { withMember } from '../types/shapes.js';
import { isUnion, unionShape } from '../unions/shapes.js';
import type { ReferenceValue, Value } from '../values/values.js';
import { fillsArray } from './filled.js';
import { opened } from './stored-stacks.js';

export interface Unwritten {
  /** They are holes. Those of `Array.from({ length })` hold undefined, and no method skips them. */
  readonly areHoles: boolean;
  /** How many there are at first, if the build can tell. */
  readonly count?: number;
}

interface Sparse extends Unwritten {
  readonly array: ReferenceValue;
  readonly site: Inference;
  /** The statements so far of the block that makes it. */
  readonly code: Block;
  isFilled?: boolean;
  /** It may have had holes when it was copied. */
  isCopied?: boolean;
}

const sparse = new WeakMap<Variable, Sparse>();
const sparseIn = memoize((_: Attempt): Sparse[] => []);
/** The sites whose elements are optional for this reason, and not by what is stored in them. */
const shown = new WeakSet<Inference>();

function holdsUndefined({ array }: Sparse): boolean {
  const { element } = array.place.type as ArrayType;
  return isUnion(element) && element.cases.includes(undefined);
}

export function mayHaveHoles({ attempt, inference, node }: Context, array: ReferenceValue, unwritten: Unwritten): void {
  const { type, root } = array.place;
  if (type.kind !== 'array' || type.typedArray) return;
  const entry = { ...unwritten, array, site: inference.child(node), code: attempt.statements };
  sparse.set(root, entry);
  sparseIn(attempt).push(entry);
}

export function mayBeHole({ root, path }: Place): boolean {
  const entry = sparse.get(root);
  return path.length > 0 && !!entry && !holdsUndefined(entry);
}

function show(suspects: readonly Sparse[]): void {
  const hidden = suspects.filter((each) => !holdsUndefined(each));
  for (const { site } of hidden) shown.add(site);
  const settled = hidden.map(({ array }) => array.widen?.(withMember(array.shape, 0, unionShape([undefined]))));
  if (settled.includes(false)) throw new AlreadyReported();
}

/** For a value that may be undefined without memory telling. If holes may be why, it starts a new attempt. */
export function showHoles({ attempt }: Context, value: Value): void {
  const expr = value.kind === 'runtime' ? value.expr : undefined;
  const place = value.kind === 'reference' ? value.place : expr?.kind === 'load' ? expr.place : undefined;
  show(sparseIn(attempt).filter(({ array }) => !place || !mayBeHole(place) || array.place.root === place.root));
}

const hasHolesNow = (entry: Sparse): boolean =>
  entry.areHoles && !(entry.isFilled ||= !!entry.count && fillsArray(entry.code, entry.array.place.root, entry.count));

/** For any value that is copied whole. */
export function noteCopy(cx: Context, value: Value): void {
  const entry = value.kind === 'reference' && value.place.path.length === 0 && sparse.get(value.place.root);
  if (!entry || !hasHolesNow(entry)) return;
  // The caller of a function would not learn of them.
  requireKernel(cx);
  entry.isCopied = true;
}

/** The arrays whose holes this one may have: itself, or those of its length that were copied somewhere. */
function sourcesOfHoles(cx: Context, given: Value): Sparse[] {
  // While types are still widening, stores are left out.
  if (cx.attempt.retry) return [];
  const items = opened(cx, given);
  if (items.kind !== 'reference' || !['local', 'value'].includes(items.place.root.space)) return [];
  const own = items.place.path.length === 0 && sparse.get(items.place.root);
  if (own) return hasHolesNow(own) ? [own] : [];
  const fits = ({ place }: ReferenceValue): boolean =>
    !!items.row?.stack?.whole || memberCount(place.type) === memberCount(items.place.type);
  return sparseIn(cx.attempt).filter(({ isCopied, array }) => isCopied && fits(array));
}

export const hasHoles = (cx: Context, items: Value): boolean => sourcesOfHoles(cx, items).length > 0;

/** Whether it may have holes. If so, its elements are optional values from now on. */
export function revealsHoles(cx: Context, items: Value): boolean {
  const sources = sourcesOfHoles(cx, items);
  show(sources);
  return sources.length > 0;
}

/** Before a method that skips holes, and visits undefined. */
export function requirePlainHoles(cx: Context, name: string, items: Value): void {
  if (sourcesOfHoles(cx, items).some((each) => holdsUndefined(each) && !shown.has(each.site))) {
    fail(
      cx,
      PROBLEMS.arrayMethod,
      `${name} skips holes, which a kernel cannot tell from the undefined in this array.`,
      {
        fix: 'Write Array.from({ length: n }, …), or fill it first.',
      },
    );
  }
}
