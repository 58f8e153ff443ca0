// Types a call of a builtin by its signature.
import { BUILTINS } from '../../builtins/index.js';
import { followsSize, typeFor, type Binding, type Signature, type Slot } from '../../builtins/signature.js';
import { builtin, convert, read, splat } from '../../ir/build.js';
import type { Expr } from '../../ir/nodes.js';
import { U32, isFloat, isInteger, scalarOf, scalarType, typeName, isBigintType, type Type } from '../../ir/types.js';
import type { Call } from '../calls/call.js';
import { requireShape } from '../types/coerce.js';
import { fail, requireKernel } from '../lowering/context.js';
import { emit, nameFor, newVariable } from '../lowering/emit.js';
import { bitsOf, requireSign } from '../numbers/conversions.js';
import { resultOf } from '../numbers/ranges.js';
import { PROBLEMS } from '../problems.js';
import { joinNumbers, type Shape } from '../types/shapes.js';
import { describe, isNumeric, runtime, typeOf, type Value } from '../values/values.js';
import { onDoubles } from '../../builtins/wide.js';

export function callBuiltin(call: Call, key: string): Value {
  const { cx } = call;
  const signature = BUILTINS.get(key)?.signature as Signature;
  call.expect(signature.parameters.length);
  const shapes = call.args.map((arg, index): Shape => {
    const shape = requireShape(call.at(index), arg);
    // The functions of bits take what is made from unsigned numbers as they take those.
    return shape.trait === 'fromUnsigned' && signature.scalars.every(isInteger) ? { type: U32 } : shape;
  });
  const binding = bind(call, key, shapes);
  const args = signature.parameters.map((slot, index) => argumentFor(call, signature, index, typeFor(slot, binding)));
  const type = typeFor(signature.result, binding);
  if (signature.effect) {
    requireKernel(cx);
    const result = newVariable(cx, nameFor(cx, 'combined'), type, 'value');
    emit(cx, { kind: 'subgroup', name: key, args, result });
    return resultOf(runtime(read(result)), key, call.args);
  }
  const argumentsAreWhole = shapes.every((shape) => shape.trait === 'whole' || isInteger(scalarOf(shape.type)));
  const isWhole =
    isFloat(scalarOf(type)) &&
    (signature.whole === 'always' || (signature.whole === 'ifArgumentsAre' && argumentsAreWhole));
  return resultOf(runtime(builtin(key, type, ...args), isWhole ? 'whole' : undefined), key, call.args);
}

function bind(call: Call, key: string, shapes: readonly Shape[]): Binding {
  const { signature } = BUILTINS.get(key)!;
  const { parameters, scalars, sizes = [1, 2, 3, 4] } = signature;
  const refuse = (): never =>
    fail(call.cx, PROBLEMS.badCall, `${call.name} cannot take (${call.args.map(describe).join(', ')}).`);
  const isMatrixSlot = (slot: Slot): boolean => slot === 'matrix' || slot === 'square';
  shapes.forEach(({ type }, index) => {
    const fits = isMatrixSlot(parameters[index])
      ? type.kind === 'matrix' && (parameters[index] === 'matrix' || type.rows === type.columns)
      : type.kind === 'scalar' || type.kind === 'vector';
    if (!fits || isBigintType(type)) refuse();
  });
  const size =
    shapes
      .map(({ type }, index) => (type.kind === 'vector' && followsSize(parameters[index]) ? type.size : 1))
      .find((found) => found > 1) ?? 1;
  if (parameters.some(followsSize) && !sizes.includes(size)) refuse();

  const generic = shapes.filter((_, index) => typeof parameters[index] === 'string');
  const matrix = generic.map(({ type }) => type).find((type) => type.kind === 'matrix');
  if (generic.length === 0) return { scalar: scalars[0], size };
  // Vectors decide among themselves, and scalars follow.
  const wide = generic.filter(({ type }) => type.kind !== 'scalar');
  const deciding = (wide.length > 0 ? wide : generic).map((shape): Shape => ({
    ...shape,
    type: scalarType(scalarOf(shape.type)),
  }));
  const booleans = deciding.filter(({ type }) => scalarOf(type) === 'bool').length;
  if (booleans > 0)
    return booleans === deciding.length && scalars.includes('bool') ? { scalar: 'bool', size } : refuse();
  const joined = deciding.reduce(joinNumbers);
  const found = scalarOf(joined.type);
  const isMixed =
    wide.length > 0
      ? new Set(deciding.map(({ type }) => scalarOf(type))).size > 1 && isInteger(found)
      : joined.trait === 'mixed';
  if (isMixed && !signature.bits && scalars.some(isInteger)) {
    fail(call.cx, PROBLEMS.unknownSign, `${call.name} would mix i32 with u32, and its result depends on the sign.`, {
      fix: 'Convert one argument to the type of the other.',
    });
  }
  if (found === 'f64' && onDoubles(key)) return { scalar: found, size };
  if (found === 'f64' && scalars.some(isFloat)) {
    fail(call.cx, PROBLEMS.badCall, `${call.name} has no form for an f64.`, {
      fix: 'Write it out with operators and Math, or round its arguments with f32(x).',
    });
  }
  if (scalars.includes(found)) return { scalar: found, size, matrix };
  const fallback = isInteger(found)
    ? (scalars.find(isInteger) ?? scalars.find(isFloat))
    : (scalars.find(isFloat) ?? scalars.find(isInteger));
  return fallback ? { scalar: fallback, size, matrix } : refuse();
}

function argumentFor(call: Call, signature: Signature, index: number, type: Type): Expr {
  const value = call.args[index];
  const cx = call.at(index);
  if (signature.constantArguments?.includes(index)) call.constantNumber(index, `This argument of ${call.name}`);
  if (type.kind === 'matrix' || typeOf(value)?.kind === 'vector') {
    if (type.kind === 'scalar')
      fail(cx, PROBLEMS.typeMismatch, `${typeName(type)} is needed here, but this is ${describe(value)}.`);
    return call.as(index, type);
  }
  const scalar = scalarOf(type);
  if (type.kind === 'vector' && !followsSize(signature.parameters[index])) return call.as(index, type);
  if (!isNumeric(value) || !isInteger(scalar)) return splat(call.as(index, scalarType(scalar)), type);
  if (signature.bits) return splat(convert(bitsOf(cx, value), scalar), type);
  if (typeof signature.parameters[index] === 'string') requireSign(cx, value);
  return splat(call.as(index, scalarType(scalar)), type);
}
