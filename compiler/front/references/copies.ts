// A struct or array that is put into a literal, or into a local's field, is copied, where JavaScript would share it.
// This warns where that shows: a write to one of the two, and then a read of the other.
import { ts } from 'ts-morph';
import { diagnostic, type Problem } from '../../diagnostics/diagnostic.js';
import { extend, literal, placeOf } from '../../ir/build.js';
import { cachedIn } from '../../ir/collections.js';
import { samePlace, sameStep } from '../../ir/equal.js';
import type { Block, Expr, Place, Statement, Step } from '../../ir/nodes.js';
import { mapIndices } from '../../ir/rewrite.js';
import type { Span } from '../../ir/span.js';
import { memberType, I32, sameType, type Type } from '../../ir/types.js';
import { collect, indicesOf } from '../../ir/walk.js';
import { NeedsInlining, spanOf, type Context } from '../lowering/context.js';
import { isImmutable, partsOf, type ListValue, type RecordValue, type Value } from '../values/values.js';
import { runFlow } from './flow.js';
import { aliasOf, mayOverlap, overwrites, type Alias } from './places.js';
import { PROBLEMS } from './problems.js';
import { PROBLEMS as CLASS_PROBLEMS } from '../classes/problems.js';
import { containsClass, holdsInstances } from '../classes/values.js';
import { isTagged } from '../unions/objects.js';
import { isUnion } from '../unions/shapes.js';
import { followWrites } from '../components/homes.js';
import { PROBLEMS as COMPONENT_PROBLEMS } from '../components/problems.js';
import { vectorCopies } from '../components/sharing.js';
import { writesComponents } from '../components/writes.js';
import { isStackType } from '../arrays/stack-shapes.js';

/** In JavaScript, the place and the original are one object. */
export interface Copy {
  readonly place: Place;
  /** One that holds only constants is in no place. */
  readonly original: Place | ListValue | RecordValue;
  readonly isReadOnly?: boolean;
  /** Absent where a variable only names the original, as `borrows.ts` checks. */
  readonly span?: Span;
  readonly isVector?: boolean;
  /** Between elements of one array, as in a sort. Only a write at one of the same two indices counts. */
  readonly mayBeMove?: boolean;
  /** A swap or a sort takes an element out under this name, and replaces it. To put it back is then no copy. */
  readonly takenAs?: Alias;
}

/** Records the objects that a statement copies into a local, or into a part of one. */
export function noteCopies(cx: Context, statement: Statement, target: Place, value: Value): void {
  // A literal that is an argument is copied as it is bound, but written at the call.
  const site = ts.isParameter(cx.node) && cx.frame?.caller ? cx.frame.caller : cx;
  const copiesIn = (place: Place, part: Value, span?: Span): Copy[] => {
    const { type } = place;
    if (isImmutable(type)) return [];
    if (part.kind === 'runtime') return part.origin ? [{ place, original: part.origin, span }] : [];
    if (part.kind === 'tagged') return part.options.flatMap((option) => copiesIn(place, option, spanOf(site)));
    if (part.kind === 'reference') {
      const isWithin = part.place.root === place.root;
      if (samePlace(place, part.place)) return [];
      const alias = aliasOf(part.place);
      const takenAs = isWithin && alias?.place.path.length === part.place.path.length ? alias : undefined;
      const mayBeMove = isWithin && !containsClass(type) && ![place, part.place].some(isFixed);
      return [{ place, original: part.place, isReadOnly: part.readOnly !== undefined, span, mayBeMove, takenAs }];
    }
    if (part.kind !== 'list' && part.kind !== 'record') return [];
    if ((part.isTable ?? part.moveToMemory) && !holdsInstances(part))
      return span ? [{ place, original: part, span }] : [];
    if (isStackType(type))
      return copiesIn(extend(place, { kind: 'field', field: 1 }), { kind: 'list', items: [...partsOf(part)] }, span);
    const parts =
      part.kind === 'list'
        ? part.items
        : type.kind === 'struct'
          ? type.fields.map(({ name }) => part.fields.get(name))
          : [];
    return parts.flatMap((inner, k) => {
      const step =
        type.kind === 'struct'
          ? ({ kind: 'field', field: k } as const)
          : ({ kind: 'index', index: literal('i32', k), inRange: true } as const);
      return inner ? copiesIn(extend(place, step), inner, spanOf(site)) : [];
    });
  };
  const copies =
    target.root.space === 'local' || containsClass(target.type)
      ? copiesIn(target, value, target.path.length > 0 ? spanOf(cx) : undefined)
      : [];
  if (copies.length > 0) cx.attempt.copies.set(statement, copies);
}

/** Whether one object may be in two places of a function's result, which a caller could then tell from two copies. */
export function sharesWithin({ attempt }: Context, results: readonly Value[]): boolean {
  const placesIn = (value: Value): Place[] =>
    value.kind === 'reference' ? [value.place] : partsOf(value).flatMap(placesIn);
  const copied = [...attempt.copies.values()]
    .flat()
    .flatMap(({ original, span, mayBeMove, takenAs }) =>
      span && !mayBeMove && !takenAs && isPlace(original) ? original : [],
    );
  return results.some((result) => {
    const places = [...placesIn(result), ...copied];
    return places.some((place, k) => places.slice(0, k).some((other) => mayOverlap(place, other)));
  });
}

/** A place that has missed a write, since it was copied or is a copy. */
interface Missed {
  readonly place: Place;
  readonly copied: Span;
  readonly written: Span;
  readonly outlivesThread: boolean;
  readonly error?: Problem;
}

/** For a plain struct or array it is only a warning. */
function errorFor({ place, isVector }: Copy): Problem | undefined {
  if (isVector) return COMPONENT_PROBLEMS.copiedVector;
  return containsClass(place.type) ? CLASS_PROBLEMS.copiedInstance : undefined;
}

const ANY_INDEX: Expr = { kind: 'input', type: I32, name: 'localIndex' };

const isFixed = (place: Place): boolean => indicesOf(place).every(({ kind }) => kind === 'literal');
const isMissed = (fact: Copy | Missed): fact is Missed => 'written' in fact;
const isPlace = (original: Copy['original']): original is Place => 'root' in original;
const holds = (outer: Place, inner: Place): boolean =>
  outer.root === inner.root &&
  outer.path.length <= inner.path.length &&
  outer.path.every((step, k) => sameStep(step, inner.path[k]));

/** The way to a part in a copy of another type, such as one with wider numbers or a class's tag, as far as it is known. */
function samePartOf(copy: Type, original: Type, path: readonly Step[]): readonly Step[] {
  const [step, ...rest] = path;
  if (!step || sameType(copy, original)) return path;
  if (step.kind === 'index')
    return copy.kind === original.kind ? [step, ...samePartOf(memberType(copy), memberType(original), rest)] : [];
  if (copy.kind !== 'struct' || original.kind !== 'struct' || [copy, original].some(isTagged) || isUnion(copy))
    return [];
  const { name, type } = original.fields[step.field];
  const field = isUnion(original) ? -1 : copy.fields.findIndex((each) => each.name === name);
  if (field >= 0) return [{ kind: 'field', field }, ...samePartOf(copy.fields[field].type, type, rest)];
  // The original may be a wrapper around the object.
  return samePartOf(copy, type, rest);
}

export function checkCopies(cx: Context, body: Block): void {
  const { aliases, warnings, diagnostics } = cx.attempt;
  const copies = new Map(cx.attempt.copies);
  if (writesComponents(cx))
    for (const [statement, made] of vectorCopies(body, cx.attempt))
      copies.set(statement, [...(copies.get(statement) ?? []), ...made]);
  if (![...copies.values()].some((made) => made.some(({ span }) => span))) return;
  const warned = new Set<Span>();
  const warn = (
    { copied, written, error }: Omit<Missed, 'place' | 'outlivesThread'>,
    how: string,
    read?: Span,
  ): void => {
    if (warned.has(copied)) return;
    warned.add(copied);
    const notes = [{ message: 'one of the two is written here', span: written }];
    if (read) notes.push({ message: 'the other is read here', span: read });
    const message = `This copies an object that JavaScript would share, ${how}.`;
    (error ? diagnostics : warnings).push(diagnostic(error ?? PROBLEMS.copiedObject, copied, message, { notes }));
  };
  const lets = new Map(collect(body, (each) => each.kind === 'let' && ([each.variable, each.value] as const)));
  const asWritten = (place: Place): Place =>
    mapIndices(
      place,
      (index) => (index.kind === 'load' && !index.place.path[0] && lets.get(index.place.root)) || index,
    );
  const isSpelledIn = (outer: Place, inner: Place): boolean => holds(asWritten(outer), asWritten(inner));
  const repeats = new Map<Copy, Copy>();
  const moved = new Map<Copy, Map<Place, Copy>>();
  // A fact must be the same object each time that a loop finds it.
  const found = new Map<Place, Map<object, Missed>>();

  /** Follows a write from each object to those that are the same one in JavaScript, and on from them. */
  function write(target: Place, facts: Set<Copy | Missed>): void {
    const live = [...facts].filter((fact): fact is Copy => !isMissed(fact));
    const missed = found.get(target) ?? found.set(target, new Map()).get(target)!;
    // A way that only names an object must not hide one that copies it.
    const [asNamed, asCopied] = [new Set<object>(), new Set<object>()];
    const reached: [written: Place, copied?: Span, through?: Copy][] = [[target]];
    for (const [place, earlier, through] of reached) {
      // Through a copy of another type, only the object is known, and not which part of it is written.
      const isInside = (object: Place): boolean =>
        place.path.length >= object.path.length + (through ? 0 : 1) && mayOverlap(place, object);
      const followed = earlier ? asCopied : asNamed;
      for (const copy of live) {
        const { original } = copy;
        const isBack = isPlace(original) && isInside(original) && !(copy.mayBeMove && isSpelledIn(copy.place, place));
        const [from, to] = isBack ? [original, copy.place] : [copy.place, original];
        const direction = isBack ? copy.place : copy;
        if (copy === through || !isInside(from) || followed.has(direction)) continue;
        if (copy.mayBeMove && !isSpelledIn(from, place)) continue;
        followed.add(direction);
        const copied = earlier ?? copy.span;
        const error = errorFor(copy) ?? (through && errorFor(through));
        if (!isPlace(to)) {
          // Its reads were worked out at build time, so they show only once it is in memory.
          to.moveToMemory?.(cx);
          warn({ copied: copied!, written: target.span, error }, 'so this constant misses a write');
          continue;
        }
        if (to.root.space === 'value' && copy.isReadOnly && cx.attempt.subject === 'function')
          throw new NeedsInlining();
        const inside = samePartOf(to.type, from.type, place.path.slice(from.path.length));
        const other = { ...to, path: [...to.path, ...inside] };
        reached.push([other, copied, copy]);
        if (!copied) continue;
        const outlivesThread = copy.isVector
          ? to.root.space !== 'local' && to.root.space !== 'value'
          : to.root.space === 'buffer' && !copy.isReadOnly;
        if (!missed.has(direction))
          missed.set(direction, { place: other, copied, written: target.span, outlivesThread, error });
        facts.add(missed.get(direction)!);
      }
    }
  }

  /** An object that moves within its array, as in a sort, may then be at any index. */
  function movedFrom(source: Place, facts: ReadonlySet<Copy | Missed>): Copy[] {
    const depth = source.path.findLastIndex(({ kind }) => kind === 'index');
    const anywhere = <End extends Copy['original']>(end: End): End => {
      const step = isPlace(end) && mayOverlap(end, source) ? end.path[depth] : undefined;
      if (step?.kind !== 'index' || step.index.kind !== 'literal') return end;
      return { ...end, path: (end as Place).path.with(depth, { ...step, index: ANY_INDEX }) };
    };
    return [...facts].flatMap((copy) => {
      if (isMissed(copy) || (isPlace(copy.original) && copy.original.root === copy.place.root)) return [];
      const [place, original] = [anywhere(copy.place), anywhere(copy.original)];
      if (place === copy.place && original === copy.original) return [];
      return cachedIn(moved, copy, source, () => ({ ...copy, place, original }));
    });
  }

  const knownBridges = new Map<Place, Map<object, Copy>>();

  /** Two places that share an object with a third still share it once that one is overwritten. */
  function bridgesOver(target: Place, facts: ReadonlySet<Copy | Missed>): Copy[] {
    const ends = [...facts].flatMap((copy) => {
      if (isMissed(copy) || !errorFor(copy)) return [];
      const [isCopy, isOriginal] = [copy.place, copy.original].map((end) => isPlace(end) && holds(target, end));
      if (isCopy === isOriginal) return [];
      return [{ copy, near: (isCopy ? copy.place : copy.original) as Place, far: isCopy ? copy.original : copy.place }];
    });
    return ends.flatMap(({ copy, near, far }) =>
      ends.flatMap((other) => {
        const span = copy.span ?? other.copy.span;
        const isForward = other.near === other.copy.place && near !== copy.place;
        const isSibling = near !== copy.place && other.near !== other.copy.place;
        if (!span || !isPlace(far) || far === other.far || !(isForward || isSibling) || !mayOverlap(near, other.near))
          return [];
        const known = knownBridges.get(far) ?? new Map<object, Copy>();
        const bridge = known.get(other.far) ?? {
          ...other.copy,
          place: far,
          original: other.far,
          span,
          isVector: copy.isVector ?? other.copy.isVector,
        };
        knownBridges.set(far, known.set(other.far, bridge));
        return [bridge];
      }),
    );
  }

  /** The aliases whose place nothing has replaced, in the order of the source. */
  const intact = new Set<Alias>();
  runFlow<Copy | Missed>(body, {
    read(place, facts, statement) {
      if (aliases.has(statement)) return;
      for (const fact of facts) {
        if (!isMissed(fact) || !mayOverlap(fact.place, place)) continue;
        followWrites(cx, place.root);
        warn(fact, 'and one of the two misses a write to the other', place.span);
      }
    },
    apply(statement, facts) {
      if (statement.kind !== 'var' && statement.kind !== 'let' && statement.kind !== 'store') return;
      const target = statement.kind === 'store' ? statement.place : placeOf(statement.variable);
      const made = (copies.get(statement) ?? []).filter(
        ({ place, takenAs }) => !takenAs || (intact.has(takenAs) && !isSpelledIn(place, takenAs.place)),
      );
      if (aliases.has(statement)) intact.add(aliases.get(statement)!);
      else for (const alias of intact) if (overwrites(target, alias)) intact.delete(alias);
      // A loop that stores one object at a changing index leaves it in several elements.
      const repeated = made.filter(
        (copy) =>
          facts.has(copy) && errorFor(copy) && !isFixed(copy.place) && isPlace(copy.original) && isFixed(copy.original),
      );
      const source = statement.kind === 'store' && statement.value.kind === 'load' && statement.value.place;
      const isStoredBack = source && samePlace(source, target);
      if (isStoredBack && !aliasOf(source)) return;
      const isMove =
        source &&
        !isStoredBack &&
        source.root === target.root &&
        source.root.space === 'local' &&
        !isImmutable(source.type);
      const bridges = [...bridgesOver(target, facts), ...(isMove ? movedFrom(source, facts) : [])];
      // Under another name it may still be the same object, which then shares all that it did.
      for (const fact of isStoredBack ? [] : facts) {
        const places = !isMissed(fact) && isPlace(fact.original) ? [fact.place, fact.original] : [fact.place];
        if (places.some((place) => holds(target, place))) facts.delete(fact);
      }
      if (target.path.length > 0) write(target, facts);
      for (const copy of [...bridges, ...made]) facts.add(copy);
      for (const copy of repeated) {
        if (!repeats.has(copy)) repeats.set(copy, { ...copy, original: copy.place });
        facts.add(repeats.get(copy)!);
      }
    },
    leave(facts) {
      for (const fact of facts)
        if (isMissed(fact) && fact.outlivesThread) warn(fact, `so a write does not reach ${fact.place.root.name}`);
    },
  });
}
