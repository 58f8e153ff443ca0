// The ways to make a table at build time. In a kernel, arrays have no methods.
import { ts } from 'ts-morph';
import { scalarType, type ScalarKind } from '../../ir/types.js';
import type { Call } from '../calls/call.js';
import { callValue } from '../calls/index.js';
import { adapt } from '../types/coerce.js';
import { fail, type Context } from '../lowering/context.js';
import { exactly } from '../types/declared.js';
import { LIMITS } from '../limits.js';
import { itemsOf } from '../values/members.js';
import { PROBLEMS } from '../problems.js';
import { evaluateItems, newList } from '../syntax/literals.js';
import { UNDEFINED, constant, isNumberConstant, type ListValue, type Value } from '../values/values.js';
import { requireUnfinished } from './values.js';

const TYPED_ARRAYS: ReadonlyMap<string, ScalarKind> = new Map([
  ['Float32Array', 'f32'],
  ['Int32Array', 'i32'],
  ['Uint32Array', 'u32'],
]);

/** What `new Array(n)` is full of. Its own methods skip these. */
const HOLE = constant(undefined);
const isHole = (list: ListValue, item: Value): boolean => list.madeAs === 'sparse' && item === HOLE;

function repeated(cx: Context, length: Value, item: Value): Value[] {
  if (!isNumberConstant(length) || !Number.isInteger(length.value) || length.value < 0)
    fail(cx, PROBLEMS.notConstant, "An array's length must be a whole number that is known at build time.");
  if (length.value > LIMITS.arrayLength)
    fail(cx, PROBLEMS.limit, `An array of ${length.value} is longer than the limit of ${LIMITS.arrayLength}.`, {
      fix: 'Use a buffer.',
    });
  return new Array<Value>(length.value).fill(item);
}

export function newTypedArray(cx: Context, node: ts.NewExpression): Value {
  const name = ts.isIdentifier(node.expression) ? node.expression.text : '';
  const scalar = TYPED_ARRAYS.get(name);
  if (cx.attempt.mode !== 'build' || (!scalar && name !== 'Array')) {
    fail(cx, PROBLEMS.unsupported, 'A kernel has no `new`.', {
      fix: 'Use an object literal for a struct, or array<T>(n) for an array.',
    });
  }
  const [source = constant(0)] = evaluateItems(cx, node.arguments ?? []);
  const items = source.kind === 'list' ? source.items : repeated(cx, source, scalar ? constant(0) : HOLE);
  const list: ListValue = { ...newList(cx, items), madeAs: scalar ? 'typed' : 'sparse' };
  return adapt(cx, list, { kind: 'array', element: scalar && exactly(scalarType(scalar)) });
}

const mapped = (call: Call, list: ListValue): Value[] =>
  list.items.map((item, index) =>
    isHole(list, item) ? item : callValue(call.cx, call.expect(1)[0], [item, constant(index), list]),
  );

export function arrayFrom(call: Call): Value {
  const { cx } = call;
  if (cx.attempt.mode !== 'build') fail(cx, PROBLEMS.arrayMethod, 'A kernel has no Array.from.');
  const [source, map] = call.expect(1, 2);
  const items =
    source.kind === 'record' ? repeated(cx, source.fields.get('length') ?? UNDEFINED, UNDEFINED) : itemsOf(cx, source);
  return newList(
    cx,
    items.map((item, index) => (map ? callValue(cx, map, [item, constant(index)]) : item)),
  );
}

const METHODS: Readonly<Record<string, (call: Call, list: ListValue) => Value>> = {
  push({ cx, args }, { items, element }) {
    requireUnfinished(cx, items);
    return constant(items.push(...args.map((arg) => adapt(cx, arg, element))));
  },
  fill(call, list) {
    const [item, ...ends] = call.expect(1, 3);
    if (!ends.every(isNumberConstant)) fail(call.cx, PROBLEMS.notConstant, 'The range must be known at build time.');
    requireUnfinished(call.cx, list.items);
    list.items.fill(adapt(call.cx, item, list.element), ends[0]?.value, ends[1]?.value);
    return list;
  },
  map(call, list) {
    const result = { ...newList(call.cx, mapped(call, list)), madeAs: list.madeAs };
    return list.madeAs === 'typed' ? adapt(call.cx, result, { kind: 'array', element: list.element }) : result;
  },
  forEach(call, list) {
    mapped(call, list);
    return UNDEFINED;
  },
  reduce(call, list) {
    const [combine, ...initial] = call.expect(1, 2);
    if (list.items.some((item) => isHole(list, item)))
      fail(call.cx, PROBLEMS.arrayMethod, 'This array still has holes.', { fix: 'Fill it first.' });
    const all = [...initial, ...list.items];
    return all.length === 0
      ? UNDEFINED
      : all.reduce((sum, item, index) => callValue(call.cx, combine, [sum, item, constant(index - initial.length)]));
  },
  concat: ({ cx, args }, { items }) =>
    newList(cx, [...items, ...args.flatMap((arg) => (arg.kind === 'list' ? arg.items : [arg]))]),
};

export function callListMethod(call: Call, list: Value): Value {
  const { cx, name } = call;
  if (cx.attempt.mode !== 'build' || list.kind !== 'list')
    fail(cx, PROBLEMS.arrayMethod, `In a kernel, arrays have a fixed length and no methods such as ${name}.`);
  if (!Object.hasOwn(METHODS, name)) {
    fail(cx, PROBLEMS.arrayMethod, `The build cannot run the array method ${name}.`, {
      fix: `Use a loop, or one of: ${Object.keys(METHODS).join(', ')}.`,
    });
  }
  const result = METHODS[name](call, list);
  const longest = Math.max(list.items.length, result.kind === 'list' ? result.items.length : 0);
  if (longest > LIMITS.arrayLength)
    fail(cx, PROBLEMS.limit, `An array has at most ${LIMITS.arrayLength} elements.`, { fix: 'Use a buffer.' });
  return result;
}
