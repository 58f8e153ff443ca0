// The methods of arrays, strings and numbers that the build allows. The engine runs them, so they mean what the host's do.
import { fail, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { call } from './calls.js';
import {
  Sequence,
  Typed,
  annotate,
  isList,
  isPrimitive,
  memberOf,
  natively,
  rawOf,
  requireUnfinished,
  typeOfMember,
  withinLimits,
  type Datum,
} from './data.js';
import { iterate } from './members.js';
import { forEngine } from './patterns.js';

const names = (text: string): ReadonlySet<string> => new Set(text.split(' '));

export const CHANGING = names('push pop shift unshift splice sort reverse fill copyWithin set');
export const GIVING_ITEM = names('at pop shift find findLast');
const GIVING_SAME_ITEMS = names(
  'slice subarray filter splice sort reverse fill copyWithin toSorted toReversed with concat',
);
const TAKING_CALLBACK = names(
  'map flatMap forEach reduce reduceRight filter some every find findLast findIndex findLastIndex sort toSorted',
);
const SEARCHING = names('includes indexOf lastIndexOf join');
const OF_PRIMITIVES = names(
  'at charAt charCodeAt codePointAt includes indexOf startsWith endsWith slice substring split trim padStart padEnd ' +
    'repeat replace replaceAll match search substr concat lastIndexOf toPrecision toLowerCase toUpperCase toString toFixed',
);

const invoke = (cx: Context, self: unknown, name: string, args: unknown[]): Datum =>
  natively(cx, () => (self as Record<string, (...args: unknown[]) => Datum>)[name](...args));

/** The items with their types on them, for an array of another type to take. */
const typedItems = (datum: Datum): Datum => {
  const raw = rawOf(datum);
  return Array.isArray(raw) ? raw.map((_, index) => memberOf(datum, index)) : datum;
};

export function callMethod(cx: Context, self: Datum, name: string, args: Datum[]): Datum {
  const raw = rawOf(self);
  if (isPrimitive(raw) && OF_PRIMITIVES.has(name))
    return invoke(
      cx,
      raw,
      name,
      args.map((arg) => forEngine(cx, arg)),
    );
  if (isList(raw) && ['entries', 'keys', 'values'].includes(name)) return new Sequence(listed(cx, self, name));
  if (
    !isList(raw) ||
    ![CHANGING, GIVING_ITEM, GIVING_SAME_ITEMS, TAKING_CALLBACK, SEARCHING].some((set) => set.has(name))
  )
    fail(cx, PROBLEMS.arrayMethod, `The build cannot run the method ${name}.`, { fix: 'Use a loop.' });

  // A method that goes through a long array is more than one step.
  if (name !== 'push' && !GIVING_ITEM.has(name)) cx.session.steps += raw.length >> 8;
  if (CHANGING.has(name)) requireUnfinished(cx, raw);
  if (SEARCHING.has(name)) return invoke(cx, raw.map(rawOf), name, args.map(rawOf));
  if (name === 'concat') return invoke(cx, typedItems(self), name, args.map(typedItems));
  const element = typeOfMember(self, 0);
  const takesItems = ['push', 'unshift', 'fill'].includes(name);
  const given = args.map((arg, index) => {
    if (index === 0 && arg !== undefined && TAKING_CALLBACK.has(name)) return callback(cx, self, name, args);
    return takesItems ? annotate(arg, element) : name === 'set' ? rawOf(arg) : arg;
  });
  const result = invoke(cx, raw, name, given);
  withinLimits(cx, raw);
  if (result === raw) return self;
  if (GIVING_ITEM.has(name)) return annotate(result, element);
  const keepsType = GIVING_SAME_ITEMS.has(name) && self instanceof Typed && element !== 'float';
  return keepsType ? annotate(result, { kind: 'array', element }) : result;
}

function* listed(cx: Context, self: Datum, name: string): Generator<Datum> {
  let index = 0;
  for (const item of iterate(cx, self)) yield name === 'values' ? item : name === 'keys' ? index++ : [index++, item];
}

function callback(cx: Context, self: Datum, name: string, [callee, receiver]: Datum[]): (...args: Datum[]) => Datum {
  const typed = (item: Datum, index: Datum = 0): Datum => annotate(item, typeOfMember(self, index as number));
  if (name.startsWith('reduce')) return (sum, item, index) => call(cx, callee, [sum, typed(item, index), index, self]);
  if (name === 'sort' || name === 'toSorted') return (a, b) => call(cx, callee, [typed(a), typed(b)]);
  return (item, index) => {
    const result = call(cx, callee, [typed(item, index), index, self], receiver);
    return name === 'map' ? result : name === 'flatMap' ? typedItems(result) : rawOf(result);
  };
}
