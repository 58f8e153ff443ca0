// `Math`, with JavaScript's meaning, and the library functions that have the same one.
import { BUILTINS } from '../../builtins/index.js';
import { builtin, convert, literal } from '../../ir/build.js';
import { F32, I32, U32, isFloat } from '../../ir/types.js';
import { Call } from '../calls/call.js';
import { fail, spanOf, type Context } from '../lowering/context.js';
import { arithmetic } from '../numbers/arithmetic.js';
import { bitwise } from '../numbers/bits.js';
import {
  bitsOf,
  isIntegral,
  numberShape,
  requireSign,
  scalarKind,
  storedAs,
  typedConstant,
  digitsOf,
} from '../numbers/conversions.js';
import { divideExactly, nearestQuotient } from '../numbers/division.js';
import { resultOf } from '../numbers/ranges.js';
import { extreme } from '../numbers/ordering.js';
import { PROBLEMS } from '../problems.js';
import { isWhole } from '../types/shapes.js';
import {
  constant,
  isNumeric,
  numberConstant,
  runtime,
  type NumberConstant,
  type Numeric,
  type RuntimeValue,
  type Value,
} from '../values/values.js';
import { callBuiltin } from './builtins.js';

const ROUNDINGS = ['floor', 'ceil', 'trunc', 'round'];
const isRounding = (name: string): boolean => ROUNDINGS.includes(name);

export function callMath(call: Call, name: string): Value {
  const { cx } = call;
  if (name === 'random') {
    fail(cx, PROBLEMS.unsupported, 'A kernel has no Math.random.', {
      fix: 'Use createRandom(seed, globalId.x) and randomFloat(random) from typekernel.',
    });
  }
  if (name === 'min' || name === 'max') {
    const numbers = call.numbers();
    return numbers.length === 0 ? constant(Math[name]()) : numbers.reduce((a, b) => extreme(cx, name, a, b));
  }
  const arity = ['pow', 'imul', 'atan2'].includes(name) ? 2 : 1;
  call.expect(arity, name === 'hypot' ? Infinity : arity);
  const numbers = call.numbers();
  const [x, y] = numbers;
  if (name === 'pow') return arithmetic(cx, '**', x, y);
  if (name === 'imul') return bitwise(cx, 'imul', x, y);
  if (name === 'fround') return roundedToF32(cx, x);
  if (numbers.every((number) => number.kind === 'constant')) return fold(name, numbers);
  if (name === 'clz32')
    return runtime(convert(builtin('countLeadingZeros', U32, convert(bitsOf(cx, x), 'u32')), 'i32'), 'natural');
  if (name === 'hypot' && numbers.length !== 2) {
    const [first, ...others] = numbers;
    return others.reduce(
      (sum: Value, next) => callMath(new Call(cx, call.name, [sum, next]), name),
      callMath(new Call(cx, call.name, [first]), 'abs'),
    );
  }
  const key = BUILTINS.has(`Math.${name}`) ? `Math.${name}` : name;
  if (!BUILTINS.has(key)) fail(cx, PROBLEMS.unsupported, `A kernel has no Math.${name}.`);
  if (name === 'round' && x.kind === 'runtime' && x.quotient) return nearestQuotient(cx, 'up', ...x.quotient);
  return onIntegers(call, name, x) ?? callBuiltin(call, key);
}

/** `Math.fround(x)` and `f32(x)`. It stays in the IR even if x is an f32, which the CPU may not have rounded yet. */
export function roundedToF32(cx: Context, x: Numeric): Numeric {
  const stored = storedAs(cx, x, 'f32');
  if (stored.kind === 'constant') return { ...stored, digits: undefined };
  if (stored.expr.kind === 'literal') return { ...stored, expr: literal('f32', stored.expr.value) };
  return { ...stored, expr: builtin('Math.fround', F32, stored.expr) };
}

function fold(name: string, numbers: readonly NumberConstant[]): NumberConstant {
  const apply = Math[name as keyof Math] as (...args: number[]) => number;
  const value = apply(...numbers.map((number) => number.value));
  const [{ scalar, float }] = numbers;
  if (isRounding(name) || name === 'clz32')
    return scalar === 'i32' || scalar === 'u32' ? typedConstant(scalar, value) : numberConstant(value);
  if (scalar === 'f32') return { ...typedConstant(scalar, value), digits: apply(...numbers.map(digitsOf)) };
  if (scalar && (name === 'abs' || isFloat(scalar))) return typedConstant(scalar, value);
  return { kind: 'constant', value, float };
}

/** The functions that stay exact on integers, and on their quotients. */
function onIntegers({ cx }: Call, name: string, x: Numeric): Value | undefined {
  if (x.kind === 'constant') return undefined;
  if (x.quotient && (name === 'floor' || name === 'ceil' || name === 'trunc'))
    return divideExactly(cx, name, ...x.quotient);
  if (x.quotient && name === 'round') return nearestQuotient(cx, 'even', ...x.quotient);
  if (isRounding(name)) return isWhole(x.shape) || x.exact ? x : undefined;
  if (!isIntegral(x) || (name !== 'abs' && name !== 'sign')) return undefined;
  const value = requireSign(cx, x) as RuntimeValue;
  if (scalarKind(x) === 'u32')
    return name === 'abs'
      ? value
      : runtime(convert(builtin('min', U32, value.expr, literal('u32', 1)), 'i32'), 'natural');
  const expr = builtin(name, I32, value.expr);
  if (name === 'sign') return resultOf(runtime(expr, numberShape(x).trait), name, [x]);
  return resultOf(runtime({ ...expr, overflow: { widens: false, span: spanOf(cx) } }, 'natural'), name, [x]);
}

/** The library's functions on plain numbers, where the general rules for builtins would lose a value or its exactness. */
export function callLibraryMath(call: Call): Value | undefined {
  const { cx, name, args } = call;
  if (args.length === 0 || !args.every(isNumeric)) return undefined;
  if (name === 'min' || name === 'max') return callMath(call, name);
  if (
    name === 'clamp' &&
    args.length === 3 &&
    (args[0].kind === 'constant' || isIntegral(args[0]) || args.some((arg) => scalarKind(arg) === 'f64'))
  ) {
    return extreme(cx, 'min', extreme(cx, 'max', args[0], args[1]), args[2]);
  }
  const meansTheSame = ['floor', 'ceil', 'trunc', 'abs', 'sign', 'sqrt'].includes(name);
  if (args.length !== 1) return undefined;
  return meansTheSame && args[0].kind === 'constant' ? fold(name, [args[0]]) : onIntegers(call, name, args[0]);
}
