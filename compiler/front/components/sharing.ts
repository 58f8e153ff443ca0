// Every operation on vectors makes a new object, so a bare load is the only way for two places to share one.
import { extend, literal, placeOf } from '../../ir/build.js';
import type { Block, Expr, Place, Statement, Step } from '../../ir/nodes.js';
import { containsType, type Type } from '../../ir/types.js';
import { walkStatements } from '../../ir/walk.js';
import type { Attempt } from '../lowering/context.js';
import type { Copy } from '../references/copies.js';
import { isImmutable } from '../values/values.js';
import { constantPlace, hasComponents, isNewObject } from './homes.js';

const stepTo = (type: Type, index: number): Step =>
  type.kind === 'struct'
    ? { kind: 'field', field: index }
    : { kind: 'index', index: literal('i32', index), inRange: true };

function originsOf(expr: Expr): Place[] {
  if (isNewObject(expr)) return [];
  if (expr.kind === 'load') return [expr.place];
  if (expr.kind === 'member') return originsOf(expr.of).map((place) => extend(place, stepTo(place.type, expr.index)));
  if (expr.kind === 'select' && expr.condition.type.kind === 'scalar')
    return [expr.ifTrue, expr.ifFalse].flatMap(originsOf);
  const place = constantPlace(expr);
  return place ? [place] : [];
}

/** The statements that copy a vector or matrix where JavaScript would share it. */
export function vectorCopies(body: Block, { aliases }: Attempt): Map<Statement, Copy[]> {
  const found = new Map<Statement, Copy[]>();
  walkStatements(body, (statement) => {
    const { kind, span } = statement;
    if ((kind !== 'let' && kind !== 'var' && kind !== 'store') || !statement.value || aliases.has(statement)) return;
    const copiesIn = (place: Place, expr: Expr): Copy[] => {
      const { type } = place;
      if (!containsType(type, hasComponents) || isNewObject(expr)) return [];
      if (expr.kind === 'construct' && !hasComponents(type))
        return expr.parts.flatMap((part, index) => copiesIn(extend(place, stepTo(type, index)), part));
      // A struct that is copied into memory has rules of its own.
      if (!isImmutable(type) && kind !== 'let') return [];
      return originsOf(expr).map((original) => ({ place, original, span, isVector: true }));
    };
    const copies = copiesIn(kind === 'store' ? statement.place : placeOf(statement.variable), statement.value);
    if (copies.length > 0) found.set(statement, copies);
  });
  return found;
}
