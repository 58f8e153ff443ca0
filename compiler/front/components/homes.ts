// A vector or matrix is a value here, but an object in JavaScript. To assign to a component, the compiler must know which
// memory that object lives in. A `const` that holds one gets memory, or becomes a reference, in the next attempt.
import type { ts } from 'ts-morph';
import { placeOf } from '../../ir/build.js';
import type { Expr, Place, Variable } from '../../ir/nodes.js';
import type { Type } from '../../ir/types.js';
import { NeedsInlining, type Context } from '../lowering/context.js';
import { bindToName } from '../lowering/emit.js';
import { declareLocal, mover } from '../names/locals.js';
import { bindReference } from '../references/places.js';
import type { ReferenceValue, RuntimeValue, Value } from '../values/values.js';

type Home = (cx: Context) => ReferenceValue | undefined;

const homes = new WeakMap<Expr, Home>();
const movers = new WeakMap<Variable, (cx: Context) => never>();
const constants = new WeakMap<Expr, Place>();
const fresh = new WeakSet<Expr>();

export const hasComponents = ({ kind }: Type): boolean => kind === 'vector' || kind === 'matrix';

export function livingAt(expr: Expr, home: Home): Expr {
  if (hasComponents(expr.type) && !homes.has(expr)) homes.set(expr, home);
  return expr;
}

/** Undefined for a new vector, such as a sum. */
export const homeOf = (cx: Context, expr: Expr): ReferenceValue | undefined => homes.get(expr)?.(cx);

/** Marks a vector that was made at build time, and that all threads share. */
export function asConstant(cx: Context, expr: Expr, name = 'This constant'): Expr {
  const place = placeOf({ name, type: expr.type, space: 'constant', span: cx.session.spanOf(cx.node) });
  constants.set(expr, place);
  return livingAt(expr, () => ({ kind: 'reference', place, shape: { type: expr.type }, readOnly: 'table' }));
}

export const constantPlace = (expr: Expr): Place | undefined => constants.get(expr);

/** For a result that is a new object in JavaScript, even where it needs no code, as with `vec3f(v)`. */
export function asNewObject(value: Value): Value {
  if (value.kind !== 'runtime' || value.expr.type.kind === 'scalar') return value;
  const expr = { ...value.expr };
  fresh.add(expr);
  return { ...value, expr };
}

export const isNewObject = (expr: Expr): boolean => fresh.has(expr);

/** For a name that is never assigned to. */
export function bindVector(cx: Context, name: ts.Identifier, value: RuntimeValue): Value {
  if (cx.inference.assigned.has(name)) {
    const home = homeOf(cx, value.expr);
    if (home?.readOnly === 'argument') throw new NeedsInlining();
    return home ? bindReference(cx, home, name.text) : declareLocal(cx, name, value, undefined);
  }
  // A new object must not take over the variable of an old one with the same name.
  const bound = bindToName(cx, value, name.text, !isNewObject(value.expr));
  if (bound.expr === value.expr || bound.expr.kind !== 'load') return bound;
  const move = mover(cx, name, value.shape);
  movers.set(bound.expr.place.root, move);
  livingAt(bound.expr, move);
  return bound;
}

/** Starts a new attempt if the variable is a `const` that can become a reference. */
export const followWrites = (cx: Context, variable: Variable): void => movers.get(variable)?.(cx);
