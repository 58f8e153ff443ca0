// Giving a value a name, and writing to a place.
import type { ts } from 'ts-morph';
import { placeOf, zero } from '../../ir/build.js';
import type { Statement } from '../../ir/nodes.js';
import { I32, U32, sameType } from '../../ir/types.js';
import { growers } from '../arrays/stacks.js';
import { asCell } from '../arrays/typed.js';
import { coerce, requireShape } from '../types/coerce.js';
import { AlreadyReported, NeedsInlining, fail, type Binding, type Context } from '../lowering/context.js';
import { withinSizeLimit, type Wanted } from '../types/declared.js';
import { emit, bindToName, newVariable } from '../lowering/emit.js';
import { LIMITS } from '../limits.js';
import { isAssigned } from './mutations.js';
import { asState } from '../numbers/arithmetic.js';
import { holderFor } from '../packages/rebinding.js';
import { PROBLEMS } from '../problems.js';
import { isSignedCounter } from '../numbers/counters.js';
import { noteCopies } from '../references/copies.js';
import { reassigned } from '../references/identity.js';
import { bindReference } from '../references/places.js';
import { join, localShape, shapeKey, shapeOf, storedShapeOf, withoutLiterals, type Shape } from '../types/shapes.js';
import { isImmutable, isStatic, isUndefined, mapParts, type ReferenceValue, type Value } from '../values/values.js';
import { declaredCases, showsUndefined } from '../unions/narrowing.js';
import { alternativesOf, unionShape } from '../unions/shapes.js';
import { holdsInstances } from '../classes/values.js';
import { isField } from '../classes/instances.js';
import { bindVector, hasComponents } from '../components/homes.js';
import { beforeWriteToSlice } from '../arrays/slices.js';
import { containsStack } from '../arrays/stack-shapes.js';
import { unrollMapping } from '../arrays/mapped.js';

export function bindAsItIs(cx: Context, name: ts.Identifier, value: Value | undefined): Binding {
  const binding: Binding = { value, owner: cx.attempt };
  const symbol = cx.session.symbolOf(name);
  if (symbol) cx.scope.bindings.set(symbol, binding);
  return binding;
}

export function bindName(cx: Context, name: ts.Identifier, value: Value, wanted?: Wanted): void {
  const binding = bindAsItIs(cx, name, undefined);
  if (!isAssigned(cx.session, name)) binding.value = bindFixed(cx, name, value, wanted);
  else if (!(binding.value = holderFor(cx, name, value))) bindVariable(cx, name, value, wanted, binding);
}

/** For a name that is assigned to. */
export function bindVariable(cx: Context, name: ts.Identifier, value: Value, wanted: Wanted, binding: Binding): void {
  const isUnset = isUndefined(value) && !isField(name) && !showsUndefined(cx, name);
  binding.value = declareLocal(cx, name, isUnset ? undefined : value, wanted, binding);
}

/** For a name that is never assigned to. */
export function bindFixed(cx: Context, name: ts.Identifier, value: Value, wanted: Wanted): Value {
  switch (value.kind) {
    case 'runtime':
      if (hasComponents(value.shape.type)) return bindVector(cx, name, value);
      return isImmutable(value.shape.type) ? bindToName(cx, value, name.text) : declareLocal(cx, name, value, wanted);
    case 'reference':
      return bindReference(cx, value, name.text);
    case 'list':
    case 'record': {
      if (value.isTable ?? value.moveToMemory) return value;
      const shape = shapeOf(value);
      // Out of memory, it shares its instances as JavaScript does.
      if (!shape || holdsInstances(value)) {
        const stored = storedShapeOf(value);
        if (stored && cx.inference.assigned.has(name)) return declareLocal(cx, name, value, wanted);
        let part = 0;
        const bound = mapParts(value, (inner) =>
          bindFixed({ ...cx, inference: cx.inference.child(name, part++) }, name, inner, undefined),
        );
        return stored ? { ...bound, moveToMemory: mover(cx, name, stored) } : bound;
      }
      return isStatic(value) && !cx.inference.assigned.has(name)
        ? outOfMemory(cx, name, value, shape)
        : declareLocal(cx, name, value, wanted);
    }
    default:
      return value;
  }
}

export function mover(cx: Context, name: ts.Identifier, shape: Shape): (user: Context) => never {
  return (user: Context): never => {
    if (user.attempt !== cx.attempt) throw new NeedsInlining();
    cx.inference.assigned.set(name, shape);
    cx.attempt.retry = true;
    throw new AlreadyReported();
  };
}

function outOfMemory(cx: Context, name: ts.Identifier, whole: Value, shape: Shape): Value {
  const moveToMemory = mover(cx, name, shape);
  const mark = (value: Value): Value => {
    if (value.kind !== 'list' && value.kind !== 'record') return value;
    const marked = { ...mapParts(value, mark), isTable: undefined, moveToMemory };
    return marked.kind === 'list' ? { ...marked, name: name.text } : marked;
  };
  return mark(whole);
}

export function declareLocal(
  cx: Context,
  name: ts.Identifier,
  initial: Value | undefined,
  wanted: Wanted,
  binding?: Binding,
): ReferenceValue {
  const { assigned } = cx.inference;
  const first = initial && requireShape(cx, initial);
  const ofCounter = (shape: Shape | undefined): Shape | undefined =>
    shape &&
    binding &&
    !isField(name) &&
    (sameType(shape.type, U32) || shape.trait === 'mixed') &&
    !(initial?.kind === 'constant' && Number(initial.value) >= 2 ** 31) &&
    isSignedCounter(cx.session, name)
      ? { type: I32, trait: 'fromUnsigned' }
      : shape;
  const shapeFor = (later: Shape | undefined): Shape | undefined =>
    ofCounter(first && later ? localShape(first, later) : (first ?? later));
  const { cases, payload } = first ? alternativesOf(first) : { cases: [] };
  // A helper may take a struct with more fields than it declares.
  const declared = wanted?.kind === 'exact' && (!payload || isImmutable(payload.type)) ? wanted.type : undefined;
  const isAnnotated = wanted?.kind === 'exact' || (payload && wanted?.kind === 'array' && wanted.element !== undefined);
  const grows = containsStack(first) || containsStack(assigned.get(name));
  const isOpen = grows || (!isAnnotated && (!payload || isImmutable(payload.type) || payload.members !== undefined));

  const referenceOf = (shape: Shape, isKnown: boolean): ReferenceValue => {
    const widen = (next: Shape): boolean => {
      const all = join(assigned.get(name) ?? next, next);
      const wider = all && shapeFor(all);
      // Where nothing holds both, the store reports it.
      if (!all || !wider) return true;
      assigned.set(name, all);
      if (isKnown && shapeKey(wider) === shapeKey(shape)) return true;
      cx.attempt.retry = true;
      // The rest of this attempt learns more if it sees the wider type already.
      if (binding) binding.value = referenceOf(withoutLiterals(wider), true);
      return false;
    };
    const variable = newVariable(cx, name.text, withinSizeLimit(cx, shape.type, LIMITS.localBytes), 'local');
    if (binding) reassigned.add(variable);
    // An annotation fixes the type of an array's elements, but not its length.
    const lengthen = (next: Shape): boolean => !containsStack(join(shape, next)) || widen(join(shape, next) as Shape);
    const mayLengthen = wanted?.kind === 'array';
    return {
      kind: 'reference',
      place: placeOf(variable),
      shape,
      widen: isOpen ? widen : mayLengthen ? lengthen : undefined,
    };
  };

  const inferred = isOpen
    ? (shapeFor(assigned.get(name)) ?? first)
    : unionShape(
        [...cases, ...(binding && !isField(name) ? declaredCases(cx, name) : [])],
        ofCounter({ type: declared ?? (payload as Shape).type }),
      );
  const reference = referenceOf(withoutLiterals(inferred ?? { type: I32, trait: 'natural' }), inferred !== undefined);
  const { root: variable, type } = reference.place;
  const statement = emit(cx, { kind: 'var', variable, value: initial ? coerce(cx, initial, type) : zero(type) });
  if (initial?.kind === 'list' && initial.grow && !binding) growers.set(variable, initial.grow);
  if (initial && binding) noteBorrow(cx, statement, initial);
  if (initial) noteCopies(cx, statement, reference.place, initial);
  return reference;
}

/** Records that a variable holds a copy where JavaScript would share the object. */
export function noteBorrow(cx: Context, statement: Statement, value: Value): void {
  if ('moveToMemory' in value) value.moveToMemory?.(cx);
  if (value.kind === 'reference') cx.attempt.borrows.set(statement, value.place);
}

const READ_ONLY = {
  buffer: ['is a readonly buffer', 'Take readonly off its parameter, or write to a copy(value).'],
  uniform: ['is a uniform, which all threads share', 'Write to a copy(value), or pass a buffer.'],
  input: ['is an argument from another shader, which cannot see a change', 'Write to a copy(value), and return that.'],
  table: ['is a constant table', 'Write to a copy(value).'],
} as const;

export function requireWritable(cx: Context, { place, readOnly, moveToMemory }: ReferenceValue): void {
  moveToMemory?.(cx);
  beforeWriteToSlice(cx, place);
  if (readOnly === 'argument') throw new NeedsInlining();
  if (readOnly)
    fail(cx, PROBLEMS.readOnly, `${place.root.name} ${READ_ONLY[readOnly][0]}.`, { fix: READ_ONLY[readOnly][1] });
}

export function store(cx: Context, target: ReferenceValue, given: Value): void {
  const value = target.cellOf ? asCell(cx, target.cellOf, given) : given;
  const { place } = target;
  requireWritable(cx, target);
  if (growers.has(place.root) && !storedShapeOf(value)) unrollMapping(cx);
  if (target.widen && !target.cellOf && !target.widen(requireShape(cx, value))) return;
  const statement = emit(cx, { kind: 'store', place, value: asState(place, coerce(cx, value, place.type)) });
  noteCopies(cx, statement, place, value);
  if (place.path.length > 0) return;
  noteBorrow(cx, statement, value);
}
