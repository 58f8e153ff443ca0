// Array methods are library source (runtime/lang/arrays.ts). This finds the function, and refuses what it cannot match.
import { ts } from 'ts-morph';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import type { ArrayType } from '../../ir/types.js';
import { convert } from '../../ir/build.js';
import type { Statement } from '../../ir/nodes.js';
import { someStatement } from '../../ir/walk.js';
import { Call } from '../calls/call.js';
import { callValue } from '../calls/index.js';
import { fail, spanOf, type Context } from '../lowering/context.js';
import { snapshot } from '../lowering/emit.js';
import { store } from '../names/locals.js';
import { indexOf } from '../numbers/conversions.js';
import type { Target } from '../syntax/assignments.js';
import { namespaceMember } from '../names/look-up.js';
import { bare } from '../names/mutations.js';
import { PROBLEMS } from '../problems.js';
import { requireShape } from '../types/coerce.js';
import { elementOf, propertyOf } from '../values/members.js';
import { isImmutable, listOf, runtime, settle, typeOf, type ReferenceValue, type Value } from '../values/values.js';
import { callUnfilled } from './inferred.js';
import { requireStack, stackOf } from './stacks.js';
import { newTypedArray, TYPED_ARRAYS, typedArrayOf } from './typed.js';

const LIBRARY = 'arrays.ts';
const NOT_METHODS = ['from', 'fromLength', 'mapGrown', 'reach', 'truncate'];
const RESIZING = ['push', 'pop', 'unshift', 'shift'];
/** These give an array of their own array's kind. */
const COPYING = ['map', 'slice', 'toReversed', 'toSorted'];
/** As callbacks these would take the index and the array for further operands. */
const MANY_OPERANDS = /^(Math\.)?(min|max|hypot|pow|atan2|imul)$|^(vec|mat)\d/;

/** Calls one of the library's functions. Its errors are about the call, since the user never sees its source. */
function callLibrary(cx: Context, name: string, args: readonly Value[]): Value {
  const library = cx.session.languageModule(LIBRARY);
  const { diagnostics } = cx.attempt;
  const before = diagnostics.length;
  const path = library.valueDeclaration?.getSourceFile().fileName;
  const isInside = ({ span }: Pick<Diagnostic, 'span'>): boolean => span.source.path === path;
  const callbacks = args.map((arg) =>
    arg.kind === 'intrinsic' && !MANY_OPERANDS.test(arg.name) ? { ...arg, takesOne: true } : arg,
  );
  try {
    return callValue(cx, namespaceMember(cx, library, name), callbacks);
  } finally {
    for (const found of diagnostics.splice(before)) {
      const notes = found.notes.filter((note) => !isInside(note));
      diagnostics.push(isInside(found) ? { ...found, span: spanOf(cx), notes: notes.slice(1) } : { ...found, notes });
    }
  }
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
  const exists = cx.session.checker.tryGetMemberInModuleExports(name, cx.session.languageModule(LIBRARY));
  if (!exists || NOT_METHODS.includes(name))
    fail(cx, PROBLEMS.arrayMethod, `In a kernel, arrays have no method ${name}.`);
  if (RESIZING.includes(name)) return resize(call, given);
  const kind = kindOf(call, given);
  if (kind && name === 'filter')
    fail(cx, PROBLEMS.arrayMethod, `In a kernel, a ${kind} has no filter.`, { fix: 'Filter Array.from(it).' });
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
  const stack = stackOf(self);
  const start = cx.attempt.statements.length;
  const result = callLibrary(cx, stack && name === 'map' ? 'mapGrown' : name, [self, ...args]);
  const isResize = (each: Statement): boolean => each.kind === 'store' && each.place.root === stack?.length;
  if (stack && someStatement(cx.attempt.statements.slice(start), isResize))
    fail(cx, PROBLEMS.arrayMethod, `This changes an array's length while ${name} visits it.`, { fix: 'Use a loop.' });
  return result;
}

function resize(call: Call, self: Value): Value {
  const { cx, name } = call;
  requireStack(cx, self);
  if (name === 'pop' || name === 'shift') return callLibrary(cx, name, [self]);
  const added = call.args.length > 1 ? call.args.map((arg) => snapshot(cx, arg)) : call.args;
  // Each element is a call of its own, with types of its own.
  for (const [index, item] of (name === 'push' ? added : added.toReversed()).entries())
    callLibrary({ ...cx, inference: cx.inference.child(cx.node, -1 - index) }, name, [self, item]);
  return propertyOf(cx, self, 'length');
}

/** `items[key]` or `items.length` as the left side of an assignment, where that may change the length. */
export function resizingTarget(cx: Context, items: Value, given: Value): Target | undefined {
  const isLength = given.kind === 'constant' && given.value === 'length';
  const isArray = items.kind === 'list' || typeOf(items)?.kind === 'array';
  const isEmpty = items.kind === 'list' && items.grow && items.items.length === 0;
  if (!isArray || !(isLength || isEmpty || stackOf(items))) return undefined;
  if (cx.node.getSourceFile() === cx.session.languageModule(LIBRARY).valueDeclaration) return undefined;
  requireStack(cx, items);
  const key = snapshot(cx, given, 'index');
  return {
    read: () => settle(elementOf(cx, items, key)),
    write(given) {
      const value = snapshot(cx, given);
      callLibrary(cx, isLength ? 'truncate' : 'reach', [
        items,
        isLength ? value : runtime(convert(indexOf(cx, key), 'i32')),
      ]);
      if (!isLength) store(cx, elementOf(cx, items, key) as ReferenceValue, value);
    },
    pin() {},
  };
}

const sharesMemory = (a: Value, b: Value): boolean =>
  a.kind === 'reference' && b.kind === 'reference' && a.place.root === b.place.root;

export const isArrayName = (name: string): boolean => name === 'Array' || TYPED_ARRAYS.has(name);

/** `new Array(…)`, `new Float32Array(…)` and their like. */
export function newArray(call: Call): Value {
  if (call.name !== 'Array') return newTypedArray(call);
  return call.args.length === 1 ? callUnfilled(call) : listOf([...call.args]);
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
  if (source.kind !== 'record') return callLibrary(cx, 'from', call.args);
  const length = propertyOf(call.at(0), source, 'length');
  return make ? callLibrary(cx, 'fromLength', [length, make]) : callUnfilled(new Call(cx, call.name, [length]));
}
