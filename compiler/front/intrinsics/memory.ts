// Shared memory, local arrays, barriers, atomics and images.
import { ts } from 'ts-morph';
import { binary, extend, literal, placeOf, read, zero, limitOf } from '../../ir/build.js';
import { threadsIn } from '../../ir/formulas.js';
import type { AtomicOperation, Expr, Place, StatementOf } from '../../ir/nodes.js';
import { assign } from '../../ir/statements.js';
import { I32, scalarType, type AtomicType, type ArrayType } from '../../ir/types.js';
import type { Call } from '../calls/call.js';
import { materialise, requireShape } from '../types/coerce.js';
import { fail, requireKernel, spanOf, type Context } from '../lowering/context.js';
import { memoryType } from '../types/declared.js';
import { capture, emit, nameFor, newVariable } from '../lowering/emit.js';
import { LIMITS } from '../limits.js';
import { elementOf } from '../values/members.js';
import { requireSign } from '../numbers/conversions.js';
import { PROBLEMS } from '../problems.js';
import {
  UNDEFINED,
  describe,
  isCopyable,
  mapParts,
  runtime,
  type ReferenceValue,
  type Value,
} from '../values/values.js';
import { asNewObject } from '../components/homes.js';
import { arrayOfLength, lengthArgument, zeroedArray } from '../constants/sizes.js';

/** The type of `shared<T>(n)` or `array<T>(n)`. */
function requestedArray(call: Call, bytes: number): ArrayType {
  const { cx, node } = call;
  const { checker } = cx.session;
  call.expect(1);
  const written = node?.typeArguments?.[0];
  const element = written
    ? checker.getTypeFromTypeNode(written)
    : node && checker.getIndexTypeOfType(checker.getTypeAtLocation(node), ts.IndexKind.Number);
  if (!element || element.flags & ts.TypeFlags.Unknown) {
    fail(cx, PROBLEMS.unsupportedType, `${call.name} needs the type of its elements.`, {
      fix: `Write ${call.name}<f32>(n), or another type.`,
    });
  }
  const type = memoryType(cx, element);
  return arrayOfLength(cx, type, lengthArgument(call, 0, `The length of ${call.name}`), bytes, call.at(0));
}

export function callArray(call: Call): Value {
  const type = requestedArray(call, LIMITS.localBytes);
  if (!isCopyable(type.element))
    fail(call.cx, PROBLEMS.unsupportedType, "A thread's own memory cannot be atomic.", {
      fix: 'Use shared<T>(n), or a plain number.',
    });
  return zeroedArray(call.cx, type);
}

export function callShared(call: Call): Value {
  const { cx } = call;
  requireKernel(cx);
  const variable = newVariable(cx, nameFor(cx, 'memory'), requestedArray(call, LIMITS.typeBytes), 'shared');
  cx.attempt.shared.push(variable);
  const place = placeOf(variable);
  // Each call gives zeroed memory, so in a loop the workgroup must clear what the last iteration left.
  if (cx.attempt.loopDepth > 0) {
    emit(cx, { kind: 'barrier', memory: 'shared' });
    // Without a size the kernel is refused later.
    const threads = threadsIn(cx.attempt.workgroupSize ?? [1, 1, 1]);
    clearElements(cx, place, { kind: 'input', type: I32, name: 'localIndex' }, threads);
    emit(cx, { kind: 'barrier', memory: 'shared' });
  }
  return { kind: 'reference', place, shape: { type: variable.type } };
}

function clearElements(cx: Context, array: Place, first: Expr, stride: Expr): void {
  const counter = newVariable(cx, 'cleared', I32, 'local');
  emit(cx, { kind: 'var', variable: counter, value: first });
  const [body] = capture(cx, () => clear(cx, extend(array, { kind: 'index', index: read(counter), inRange: true })));
  const continuing = [assign(counter, binary('+', read(counter), stride), spanOf(cx))];
  const condition = binary('<', read(counter), limitOf(array.root, array.type));
  emit(cx, { kind: 'loop', label: { name: 'clear' }, condition, body, continuing });
}

function clear(cx: Context, place: Place): void {
  const { type } = place;
  if (isCopyable(type)) emit(cx, { kind: 'store', place, value: zero(type) });
  else if (type.kind === 'atomic')
    emit(cx, { kind: 'atomic', operation: 'store', place, args: [literal(type.scalar, 0)] });
  else if (type.kind === 'struct')
    type.fields.forEach((_, field) => clear(cx, extend(place, { kind: 'field', field })));
  else clearElements(cx, place, literal('i32', 0), literal('i32', 1));
}

export function callCopy(call: Call): Value {
  const { cx } = call;
  const duplicate = (value: Value): Value => {
    if (value.kind === 'list' || value.kind === 'record')
      return {
        ...mapParts(value, duplicate),
        isTable: undefined,
        moveToMemory: undefined,
      };
    return value.kind === 'reference' || value.kind === 'instance'
      ? { kind: 'runtime', expr: materialise(call.at(0), value), shape: requireShape(cx, value) }
      : asNewObject(value);
  };
  return duplicate(call.expect(1)[0]);
}

export function callBarrier(call: Call, memory: StatementOf<'barrier'>['memory']): Value {
  requireKernel(call.cx);
  call.expect(0);
  emit(call.cx, { kind: 'barrier', memory });
  return UNDEFINED;
}

export function callUniformLoad(call: Call): Value {
  const { cx } = call;
  requireKernel(cx);
  const [memory, index] = call.expect(2);
  const element = elementOf(cx, memory, index, call.at(1));
  if (element.kind !== 'reference' || element.place.root.space !== 'shared' || !isCopyable(element.place.type)) {
    fail(
      call.at(0),
      PROBLEMS.badCall,
      `workgroupUniformLoad reads shared memory that holds no atomics, but this is ${describe(memory)}.`,
      { fix: 'Pass an array made by shared<T>(n).' },
    );
  }
  const result = newVariable(cx, nameFor(cx, 'uniformValue'), element.place.type, 'value');
  emit(cx, { kind: 'uniformLoad', result, place: element.place });
  return runtime(read(result));
}

const FLOAT_ATOMICS: readonly string[] = ['load', 'store', 'exchange', 'add', 'sub', 'min', 'max'];
const INTEGER_ATOMICS: readonly string[] = [...FLOAT_ATOMICS, 'and', 'or', 'xor', 'compareExchange'];

export function callAtomicMethod(call: Call, self: ReferenceValue): Value {
  const { cx, name } = call;
  const { place } = self;
  const { scalar } = place.type as AtomicType;
  if (!(scalar === 'f32' ? FLOAT_ATOMICS : INTEGER_ATOMICS).includes(name))
    fail(cx, PROBLEMS.noSuchMember, `${describe(self)} has no method ${name}.`);
  const operation = name as AtomicOperation;
  if (self.readOnly && operation !== 'load')
    fail(cx, PROBLEMS.readOnly, `${place.root.name} is a readonly buffer.`, {
      fix: 'Take readonly off its parameter.',
    });
  const args = call
    .expect(operation === 'load' ? 0 : operation === 'compareExchange' ? 2 : 1)
    .map((_, index) => call.as(index, scalarType(scalar)));
  if (operation === 'min' || operation === 'max') requireSign(call.at(0), call.number(0));
  const result =
    operation === 'store' ? undefined : newVariable(cx, nameFor(cx, 'before'), scalarType(scalar), 'value');
  emit(cx, { kind: 'atomic', operation, place, args, result });
  return result ? runtime(read(result)) : UNDEFINED;
}
