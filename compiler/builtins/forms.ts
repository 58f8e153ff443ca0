// What many records have in common.
import type { Expr } from '../ir/nodes.js';
import { isFloat, withScalar, type ScalarKind } from '../ir/types.js';
import type { Expansion, Spelling } from './builtin.js';
import type { Signature } from './signature.js';
import { apply, gather, type Term } from './term.js';

export const FLOATS = ['f32', 'f16'] as const;
export const INTEGERS = ['i32', 'u32'] as const;
export const NUMBERS = [...FLOATS, ...INTEGERS] as const;
export const ONE_F32 = { scalar: 'f32', size: 1 } as const;
export const ONE_U32 = { scalar: 'u32', size: 1 } as const;

/** That many arguments and a result, all of one scalar or vector type. */
export function uniform(arity: number, scalars: readonly ScalarKind[], more: Partial<Signature> = {}): Signature {
  return { parameters: new Array<'T'>(arity).fill('T'), result: 'T', scalars, ...more };
}

/** The value of a literal, or of a vector filled with one. */
export function literalOf(expr: Expr): number | undefined {
  if (expr.kind === 'construct' && expr.parts.length === 1) return literalOf(expr.parts[0]);
  return expr.kind === 'literal' ? Number(expr.value) : undefined;
}

/** JavaScript whose integer result may have left its type's range. Floats are left alone. */
export function wrapped(code: (args: readonly string[]) => string): Spelling {
  return (args, { scalar }) => {
    if (isFloat(scalar)) return `(${code(args)})`;
    return scalar === 'u32' ? `((${code(args)}) >>> 0)` : `((${code(args)}) | 0)`;
  };
}

/** Lets an expansion for f32 serve f16 too. */
export function inF32(name: string, expand: Expansion, result?: ScalarKind): Expansion {
  return (args, body) => {
    if (args[0].scalar !== 'f16') return expand(args, body);
    const widened = args.map((arg) => (arg.scalar === 'f16' ? arg.to('f32') : arg));
    return apply(name, withScalar(args[0].type, result ?? 'f32'), ...widened).to(result ?? 'f16');
  };
}

/** Lets an expansion for scalars serve vectors of the same type too. */
export function byComponent(name: string, expand: Expansion): Expansion {
  return (args, body) => {
    if (args[0].type.kind === 'scalar') return expand(args, body);
    return gather(args[0].parts.map((part, index) => part.call(name, ...args.slice(1).map((arg) => arg.parts[index]))));
  };
}

/** 2 to the power of an i32 from −126 to 127. */
export const powerOfTwo = (exponent: Term): Term => exponent.add(127).shl(23).asFloat();

/** Added to a whole f32 of up to 2²², this leaves that number in the low bits, which is quicker than a conversion. */
export const UNITS_LAST = 1.5 * 2 ** 23;

/** The i32 nearest to an f32 of up to 2²². A driver might regroup a sum with this one, so the f32 must be none. */
export const nearestByAddition = (x: Term): Term => x.add(UNITS_LAST).bits().to('i32').sub(0x4b400000);

/** The bits of an f32 without its sign. They order as the magnitudes do. */
export const magnitudeBits = (x: Term): Term => x.bits().and(0x7fffffff);

/** Tested on the bits, since shader compilers may assume that no float is NaN. */
export const isNaNTerm = (x: Term): Term => magnitudeBits(x).gt(0x7f800000);

export const isFiniteTerm = (x: Term): Term => magnitudeBits(x).lt(0x7f800000);

/** A magnitude with the sign of another f32, even of a zero. */
export const withSignOf = (magnitude: Term, x: Term): Term => magnitude.bits().or(x.bits().and(0x80000000)).asFloat();
