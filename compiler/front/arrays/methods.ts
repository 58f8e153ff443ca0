// Array methods are library source (runtime/lang/arrays.ts). This finds the function, and refuses what it cannot match.
import { ts } from 'ts-morph';
import { isInteger, type ArrayType } from '../../ir/types.js';
import type { Statement } from '../../ir/nodes.js';
import { someStatement } from '../../ir/walk.js';
import { sourceOfTable } from '../build-time/index.js';
import { iterated } from '../classes/iterators.js';
import { Call } from '../calls/call.js';
import { callValue } from '../calls/index.js';
import { isPublished } from '../packages/module.js';
import { fail, type Context } from '../lowering/context.js';
import { snapshot } from '../lowering/emit.js';
import { bare } from '../names/mutations.js';
import { PROBLEMS } from '../problems.js';
import { mayOverlap } from '../references/places.js';
import { requireShape } from '../types/coerce.js';
import { itemsOf, propertyOf } from '../values/members.js';
import {
  UNDEFINED,
  constant,
  isImmutable,
  isNumberConstant,
  isNumeric,
  listOf,
  typeOf,
  type ListValue,
  type Value,
} from '../values/values.js';
import { hasHoles, requirePlainHoles } from './holes.js';
import { newSized } from './inferred.js';
import { callLibrary, libraryHas, part } from './library.js';
import { allowShrinking, requireStack, stackOf } from './stacks.js';
import { hasRunTimeLength, isArray, opened } from './stored-stacks.js';
import { newTypedArray, TYPED_ARRAYS, typedArrayOf } from './typed.js';
import { isUnrolled, mapEach, mapsEach } from './mapped.js';
import { isUnion } from '../unions/shapes.js';

const SHRINKING = ['pop', 'shift', 'splice'];
const REORDERING = ['sort', 'reverse', 'copyWithin'];
/** These give an array of their own array's kind. */
const COPYING = ['map', 'slice', 'toReversed', 'toSorted', 'with'];

const SKIPPING = /^(forEach|map|flatMap|filter|reduce|reduceRight|some|every)$/;

function isAllHoles({ node }: Call): boolean {
  const callee = node && bare(node.expression);
  const made = callee && ts.isPropertyAccessExpression(callee) && bare(callee.expression);
  if (!made || !(ts.isNewExpression(made) || ts.isCallExpression(made))) return false;
  return made.expression.getText() === 'Array' && made.arguments?.length === 1;
}

function isTableWithHoles(value: Value): boolean {
  const source = sourceOfTable(value);
  return Array.isArray(source) && source.filter(() => true).length < source.length;
}

/** A constant table has lost its kind by the time that a kernel sees it, but its declared type has not. */
function kindOf({ cx, node }: Call, self: Value): string | undefined {
  const callee = node && bare(node.expression);
  if (self.kind !== 'list' || !self.isTable || !callee || !ts.isPropertyAccessExpression(callee))
    return (typeOf(self) as ArrayType | undefined)?.typedArray;
  const name = cx.session.checker.getTypeAtLocation(callee.expression).getSymbol()?.name;
  return name && TYPED_ARRAYS.has(name) ? name : undefined;
}

export function callArrayMethod(call: Call, given: Value): Value {
  const { cx, name, args } = call;
  if ((name !== 'flatMap' && !libraryHas(cx, name)) || !(name in Array.prototype || name in Int8Array.prototype))
    fail(cx, PROBLEMS.arrayMethod, `In a kernel, arrays have no method ${name}.`);
  if (SKIPPING.test(name) && (isAllHoles(call) || isTableWithHoles(given))) {
    fail(cx, PROBLEMS.arrayMethod, `In JavaScript, ${name} skips the elements of new Array(n), which are holes.`, {
      fix: 'Write Array.from({ length: n }, …), or fill it first.',
    });
  }
  if (SKIPPING.test(name)) requirePlainHoles(cx, name, given);
  if (name === 'push' || name === 'unshift') return add(call, given);
  if (REORDERING.includes(name) && stackOf(opened(cx, given))?.isEmpty) return given;
  if (SHRINKING.includes(name)) {
    allowShrinking(cx, given);
    return callLibrary(cx, name, [given, ...args]);
  }
  if (name === 'concat')
    return args.reduce(
      (all, arg, k) => callLibrary(part(cx, k), name, [all, arg]),
      args.length ? given : callLibrary(cx, 'from', [given]),
    );
  if (name === 'map' && mapsEach(cx, given)) return mapEach(cx, itemsOf(cx, given), args[0], given);
  if (name === 'reduce' && args.length === 2 && isPublished(cx.node) && isListOfNames(given))
    return given.items.reduce(
      (total, item, k) => callValue(part(cx, k), args[0], [snapshot(cx, total), item, constant(k), given]),
      args[1],
    );
  if (name === 'flatMap') return flattened(cx, callArrayMethod(new Call(cx, 'map', args, call.node), given));
  if (name === 'flat' && args.length > 0)
    fail(cx, PROBLEMS.arrayMethod, 'In a kernel, flat takes no depth.', { fix: 'Call it once for each level.' });
  if (name === 'flat') return flattened(cx, given);
  const kind = kindOf(call, given);
  if ((name === 'sort' || name === 'toSorted') && args.length === 0 && !kind) {
    fail(cx, PROBLEMS.arrayMethod, `Without a function, ${name} orders numbers as text: 10 comes before 9.`, {
      fix: `Write ${name}((a, b) => a - b).`,
    });
  }
  if (name === 'fill' && args[0] && !isImmutable(requireShape(cx, args[0]).type)) {
    fail(call.at(0), PROBLEMS.arrayMethod, 'In JavaScript, fill makes every element this one object.', {
      fix: 'Give each its own: Array.from({ length: n }, () => ({ … })).',
    });
  }
  if (name === 'set' && [given, args[0]].every((each) => each?.kind === 'reference') && sharesMemory(given, args[0]))
    fail(cx, PROBLEMS.arrayMethod, 'set cannot copy within one array.', { fix: 'Loop over the indices.' });
  const self = kind && given.kind === 'list' && COPYING.includes(name) ? typedArrayOf(cx, kind, given) : given;
  const { length } = stackOf(opened(cx, self)) ?? {};
  const start = cx.attempt.statements.length;
  const result = callLibrary(cx, name, [self, ...args]);
  const isResize = (each: Statement): boolean =>
    each.kind === 'store' && each.place.path.length === length?.path.length && mayOverlap(each.place, length);
  if (length && name !== 'forEach' && someStatement(cx.attempt.statements.slice(start), isResize))
    fail(cx, PROBLEMS.arrayMethod, `This changes an array's length while ${name} visits it.`, { fix: 'Use a loop.' });
  return kind && name === 'filter' ? typedArrayOf(part(cx, 0), kind, result) : result;
}

/** A package goes over the names of fields that way, and each may lead to a value of another kind. */
const isListOfNames = (value: Value): value is ListValue =>
  value.kind === 'list' && value.items.every((item) => item.kind === 'constant' && typeof item.value === 'string');

function add(call: Call, self: Value): Value {
  const { cx, name } = call;
  requireStack(cx, self);
  const added = call.args.length > 1 ? call.args.map((arg) => snapshot(cx, arg)) : call.args;
  for (const [index, item] of (name === 'push' ? added : added.toReversed()).entries())
    callLibrary(part(cx, index), name, [self, item]);
  return propertyOf(cx, self, 'length');
}

/** Fixed lengths give a fixed length. */
function flattened(cx: Context, array: Value): Value {
  const items = hasRunTimeLength(array) || hasHoles(cx, array) ? undefined : itemsOf(cx, array);
  if (!items || items.some(hasRunTimeLength)) return callLibrary(cx, 'flat', [array]);
  return listOf(items.flatMap((item) => (isArray(item) ? itemsOf(cx, item) : [item])));
}

const sharesMemory = (a: Value, b: Value): boolean =>
  a.kind === 'reference' && b.kind === 'reference' && a.place.root === b.place.root;

export const isArrayName = (name: string): boolean => name === 'Array' || TYPED_ARRAYS.has(name);

/** `new Array(…)`, `new Float32Array(…)` and their like. */
export function newArray(call: Call): Value {
  if (call.name !== 'Array') return newTypedArray(call);
  return call.args.length === 1 && isNumeric(call.args[0])
    ? newSized(call.cx, call.args[0], { unwritten: 'holes' })
    : listOf([...call.args]);
}

/** `Array.from`, `Array.of`, and those of typed arrays. */
export function callArrayFunction(call: Call): Value {
  const { cx, args } = call;
  const [owner, name] = call.name.split('.');
  const made = name === 'of' ? listOf([...args]) : arrayFrom(call);
  return owner === 'Array' ? made : typedArrayOf(cx, owner, made);
}

function arrayFrom(call: Call): Value {
  const { cx } = call;
  const [source, make] = call.expect(1, 2);
  if (isUnrolled(cx)) {
    const length = source.kind === 'record' && propertyOf(cx, source, 'length');
    if (length && !isNumberConstant(length))
      fail(cx, PROBLEMS.notStorable, 'Memory cannot hold these elements, so the build must know how many there are.', {
        fix: 'For rows whose length is a Const, index one array(rows * n). Otherwise give a length that is a literal.',
      });
    const items = length && isNumberConstant(length) ? Array(length.value).fill(UNDEFINED) : itemsOf(cx, source);
    return make ? mapEach(cx, items, make) : listOf([...items]);
  }
  if (typeOf(source)?.kind === 'vector' || iterated(cx, source) !== source)
    return callLibrary(cx, 'from', call.args.with(0, listOf(itemsOf(cx, source))));
  if (source.kind !== 'record') return callLibrary(cx, 'from', call.args);
  const length = propertyOf(call.at(0), source, 'length');
  return make ? callLibrary(cx, 'fromLength', [length, make]) : newSized(cx, length, { unwritten: 'undefined' });
}

/** Answers a question of the library about an array's elements. */
export function callHolds({ cx, name, args }: Call): Value {
  const items = opened(cx, args[0]);
  const { element } = (typeOf(items) ?? requireShape(cx, items).type) as Partial<ArrayType>;
  if (name === 'holdsUndefined') return constant(isUnion(element) && element.cases.includes(undefined));
  return constant(element?.kind === 'scalar' && isInteger(element.scalar));
}
