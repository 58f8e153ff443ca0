// The functions and values that the compiler implements itself, and not from their source.
import { hasHoles, revealsHoles } from '../arrays/holes.js';
import { callLibrary } from '../arrays/library.js';
import { BUILTINS } from '../../builtins/index.js';
import type { InputName } from '../../ir/nodes.js';
import { I32, VEC3I } from '../../ir/types.js';
import { callUnfilled } from '../arrays/inferred.js';
import { callArrayFunction, callHolds, newArray } from '../arrays/methods.js';
import { callOptionalAt } from '../arrays/found.js';
import { callRow } from '../arrays/rows.js';
import { callSlice } from '../arrays/slices.js';
import { isArray } from '../arrays/stored-stacks.js';
import { callCapacityOf, callReserve, callSetLength } from '../arrays/stacks.js';
import { Call } from '../calls/call.js';
import { fail, requireKernel, type Context } from '../lowering/context.js';
import { makeStruct } from '../kernels/kernel.js';
import { truthOf } from '../numbers/conversions.js';
import { PROBLEMS } from '../problems.js';
import { numberOf } from '../syntax/operators.js';
import { constant, runtime, type Value } from '../values/values.js';
import { callBuiltin } from './builtins.js';
import { CLASSES, classify } from './classes.js';
import { callConstructor, callIdentity, constructedType } from './constructors.js';
import { callLibraryMath, callMath } from './math.js';
import { callArray, callBarrier, callCopy, callShared, callUniformLoad } from './memory.js';
import { callSelect } from './methods.js';
import { isOneOf } from '../unions/tests.js';
import { negated } from '../syntax/conditions.js';
import { definite, isUnionValue, payloadOf, without } from '../unions/values.js';
import { sidesVector } from '../../ir/formulas.js';
import { callBigint } from './bigints.js';
import { arrayBehind, typedArrayName } from '../packages/borrowed.js';
import { OBJECT_FUNCTIONS, callObjectFunction } from './objects.js';

const VECTOR_INPUTS = ['globalId', 'localId', 'workgroupId', 'workgroupSize', 'numWorkgroups', 'threadCount'];
const SCALAR_INPUTS = ['localIndex', 'subgroupSize', 'subgroupInvocationId'];

// Arrow functions, since these modules import one another.
const HANDLERS: Readonly<Record<string, (call: Call) => Value>> = {
  kernel: ({ cx }) =>
    fail(cx, PROBLEMS.badKernel, 'A kernel cannot make or start another.', {
      fix: 'Call a helper, or run the other kernel from the host.',
    }),
  shaderFunction: (call) => call.expect(1)[0],
  struct: (call) => makeStruct(call),
  shared: (call) => callShared(call),
  array: (call) => callArray(call),
  copy: (call) => callCopy(call),
  select: (call) => callSelect(call),
  workgroupBarrier: (call) => callBarrier(call, 'shared'),
  storageBarrier: (call) => callBarrier(call, 'buffer'),
  textureBarrier: (call) => callBarrier(call, 'image'),
  workgroupUniformLoad: (call) => callUniformLoad(call),
  Number: (call) => numberOf(call.at(0), call.expect(1)[0]),
  'ArrayBuffer.isView': (call) => constant(typedArrayName(call.expect(1)[0]) !== undefined),
  Boolean: (call) => truthOf(call.at(0), call.expect(1)[0]),
  unfilled: (call) => callUnfilled(call),
  rowOf: (call) => callRow(call),
  sliceOf: (call) => callSlice(call),
  reserve: (call) => callReserve(call),
  holdsIntegers: (call) => callHolds(call),
  holdsUndefined: (call) => callHolds(call),
  holdsHoles: ({ cx, args: [items] }) => constant(revealsHoles(cx, items)),
  isHole: ({ cx, args }) => (revealsHoles(cx, args[0]) ? callLibrary(cx, 'isUndefinedAt', args) : constant(false)),
  held: ({ cx, args: [items, item] }) => (hasHoles(cx, items) ? without(cx, item, (each) => each === undefined) : item),
  optionalAt: (call) => callOptionalAt(call),
  capacityOf: (call) => callCapacityOf(call),
  setLength: (call) => callSetLength(call),
  Array: (call) => newArray(call),
  'Array.isArray': (call) => isArrayTest(call),
  'Object.freeze': (call) => call.expect(1)[0],
};

/** What a name declared in runtime/lang stands for, unless it is to be compiled from its source. */
export function languageValue(cx: Context, name: string): Value | undefined {
  const type = VECTOR_INPUTS.includes(name) ? VEC3I : SCALAR_INPUTS.includes(name) ? I32 : undefined;
  if (type) {
    requireKernel(cx);
    // As a constant it can be the length of an array.
    const sides = name === 'workgroupSize' ? cx.attempt.workgroupSize : undefined;
    if (sides) return runtime(sidesVector(sides), 'natural');
    return runtime({ kind: 'input', type, name: name as InputName }, 'natural');
  }
  return Object.hasOwn(HANDLERS, name) || BUILTINS.has(name) || constructedType(name)
    ? { kind: 'intrinsic', name }
    : undefined;
}

export function callIntrinsic(given: Call): Value {
  const { cx, name, args, node } = given;
  if (Object.hasOwn(HANDLERS, name)) return HANDLERS[name](given);
  const call = new Call(
    cx,
    name,
    args.map((arg) => definite(cx, arg)),
    node,
  );
  const test = CLASSES.find((each) => name === each || name === `Number.${each}`);
  if (test) return classify(call, test);
  if (/Array\.(from|of)$/.test(name)) return callArrayFunction(call);
  if (/^BigInt\b/.test(name)) return callBigint(call);
  if (OBJECT_FUNCTIONS.includes(name)) return callObjectFunction(call);
  if (name.startsWith('Math.')) return callMath(call, name.slice('Math.'.length));
  if (name.endsWith('.identity')) return callIdentity(call);
  const type = constructedType(name);
  if (type) return callConstructor(call, type);
  if (!BUILTINS.has(name)) fail(call.cx, PROBLEMS.badCall, `${name} cannot be called in a kernel.`);
  return callLibraryMath(call) ?? callBuiltin(call, name);
}

function isArrayTest(call: Call): Value {
  const [given] = call.expect(1);
  if (!isUnionValue(given)) return constant(isArray(arrayBehind(call.cx, given)));
  const payload = payloadOf(call.cx, given);
  return payload && isArray(payload) ? negated(isOneOf(call.cx, given, () => true)) : constant(false);
}
