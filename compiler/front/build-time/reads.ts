// How much of a constant one use reads.
import { ts } from 'ts-morph';
import { bare } from '../names/mutations.js';
import { patternParts } from './assignments.js';
import { isFields, isList, rawOf, type Datum, type Fields } from './data.js';
import { isAccess, writtenKey } from './escapes.js';

export interface Read {
  /** The objects on the way, each with the key that is taken from it. */
  readonly steps: readonly (readonly [object: object, key: string])[];
  /** All of this is read. */
  readonly datum: Datum;
}

function step({ steps, datum }: Read, key: string | undefined): Read | undefined {
  const raw = rawOf(datum);
  const isThere = key !== undefined && (isList(raw) ? key === 'length' || Object.hasOwn(raw, key) : isFields(raw));
  return isThere ? { steps: [...steps, [raw as object, key]], datum: (raw as Fields)[key] } : undefined;
}

/** `settings.blur.radius` reads one number, and `const { a, b } = settings` two fields. */
export function readsAt(use: ts.Node, read: Read): Read[] {
  const { parent } = use;
  if (ts.isExpression(parent) && bare(parent) !== parent) return readsAt(parent, read);
  if (ts.isVariableDeclaration(parent) && ts.isObjectBindingPattern(parent.name))
    return patternParts(parent.name).map(({ key, isRest }) => (!isRest && step(read, writtenKey(key))) || read);
  // A method may read all of its object.
  const isField =
    isAccess(parent) &&
    parent.expression === use &&
    !(ts.isCallExpression(parent.parent) && parent.parent.expression === parent);
  const next = isField && step(read, writtenKey(parent));
  return next ? readsAt(parent, next) : [read];
}
