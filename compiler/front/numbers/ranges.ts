// An unsigned number that fits an i32, such as a byte, is as free to go negative as it is in JavaScript.
import { resultInterval, type Interval } from '../../analysis/intervals.js';
import { convert } from '../../ir/build.js';
import { isInteger, scalarOf } from '../../ir/types.js';
import { constantShape, isFromUnsigned, rangeOf, type Shape } from '../types/shapes.js';
import { isNumeric, runtime, type Numeric, type RuntimeValue, type Value } from '../values/values.js';

const shapeOf = (value: Numeric): Shape => (value.kind === 'constant' ? constantShape(value) : value.shape);

export const rangeOfNumber = (value: Numeric): Interval => rangeOf(shapeOf(value));

export const withRange = (value: RuntimeValue, range: Interval | undefined): RuntimeValue => ({
  ...value,
  shape: { ...value.shape, range },
});

/** An i32 that may meet a u32, as the unsigned numbers that it is made of could. */
export const signedFromUnsigned = (value: RuntimeValue, range?: Interval): RuntimeValue =>
  withRange(runtime(convert(value.expr, 'i32'), 'fromUnsigned'), range);

/** Gives the integer result of an operation of `resultInterval` what its operands say about it. */
export function resultOf<V extends Value>(result: V, operation: string, operands: readonly Value[]): V | RuntimeValue {
  const shapes = operands.map((operand) =>
    isNumeric(operand) ? shapeOf(operand) : 'shape' in operand && operand.shape,
  );
  const isOfIntegers = (shape: Shape | false): shape is Shape => shape && isInteger(scalarOf(shape.type));
  if (result.kind !== 'runtime' || !isOfIntegers(result.shape) || !shapes.every(isOfIntegers)) return result;
  const found = resultInterval(operation, shapes.map(rangeOf));
  const range = found.every(Number.isFinite) ? found : undefined;
  const isSigned = scalarOf(result.expr.type) === 'i32' && result.shape.trait !== 'mixed';
  const staysFromUnsigned =
    isSigned && result.expr.type.kind === 'scalar' && shapes.some(({ trait }) => trait === 'fromUnsigned');
  return staysFromUnsigned ? signedFromUnsigned(result, range) : withRange(result, range);
}

export const hasUnsignedOrigin = (value: Numeric): boolean => isFromUnsigned(shapeOf(value));
