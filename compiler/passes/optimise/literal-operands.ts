// Shorter polyfills for a remainder, a quotient or a power with a literal operand, as in `x % 1` and `10 ** x`. With a
// `Const` in its place the shader has both forms, behind a test that the driver settles.
import { literalOf } from '../../builtins/forms.js';
import { allOf, binary, bitcast, builtin, literal } from '../../ir/build.js';
import { isConst, isKnownToDriver } from '../../ir/formulas.js';
import { functionCaller } from '../../ir/functions.js';
import type { Expr, ExprOf, Kernel } from '../../ir/nodes.js';
import { rewriteKernelExpressions } from '../../ir/rewrite.js';
import { when } from '../../ir/statements.js';
import { F32, sameType } from '../../ir/types.js';
import { someExpr } from '../../ir/walk.js';

/** Far from where a float's reciprocal would be too small for a GPU. */
const LARGEST = 2 ** 60;

const isCall = (expr: Expr, name: string): expr is ExprOf<'builtin'> =>
  expr.kind === 'builtin' && expr.name === name && sameType(expr.type, F32);

export function isRemainderByPowerOfTwo(expr: Expr): boolean {
  const divisor = isCall(expr, 'floatRemainder') ? (literalOf(expr.args[1]) ?? 0) : 0;
  return divisor >= 1 && divisor <= LARGEST && 2 ** Math.round(Math.log2(divisor)) === divisor;
}

function hasPositiveBase(expr: Expr): boolean {
  const base = isCall(expr, 'Math.pow') ? (literalOf(expr.args[0]) ?? 0) : 0;
  return base >= 1 / LARGEST && base <= LARGEST;
}

const isFrom = (least: number, value: Expr): Expr =>
  allOf([binary('>=', value, literal('f32', least)), binary('<=', value, literal('f32', LARGEST))]);

const isPowerOfTwo = (value: Expr): Expr =>
  allOf([
    isFrom(1, value),
    binary('==', binary('&', bitcast(value, 'u32'), literal('u32', 0x7fffff)), literal('u32', 0)),
  ]);

/** As lower/quotients.ts has it for a literal. */
const needsNoCorrection = (divisor: Expr): Expr =>
  binary('||', isPowerOfTwo(divisor), binary('!=', builtin('trunc', F32, divisor), divisor));

interface Shortcut {
  readonly operand: number;
  readonly suits: (operand: Expr) => Expr;
  readonly form: (a: Expr, b: Expr) => Expr;
}

const quotient: Shortcut = { operand: 1, suits: needsNoCorrection, form: (a, b) => binary('/', a, b) };
const flooredQuotient: Shortcut = { ...quotient, form: (a, b) => builtin('floor', F32, binary('/', a, b)) };
const remainder: Shortcut = {
  operand: 1,
  suits: isPowerOfTwo,
  form: (a, b) => builtin('remainderByPowerOfTwo', F32, a, b),
};

const FOR_CONSTS: Partial<Record<string, Shortcut>> = {
  floatRemainder: remainder,
  remainderOfSmall: remainder,
  'Math.pow': {
    operand: 0,
    suits: (base) => isFrom(1 / LARGEST, base),
    form: (a, b) => builtin('powerOfPositive', F32, a, b),
  },
  quotientToFloor: quotient,
  quotientToRound: quotient,
  quotientOfSmall: quotient,
  floorOfQuotient: flooredQuotient,
  floorOfSmallQuotient: flooredQuotient,
};

/** Runs after the analyses, which know only the plain forms. */
export function useLiteralOperands(kernel: Kernel): Kernel {
  const { span } = kernel;
  const call = functionCaller(span);
  return rewriteKernelExpressions(kernel, (expr) => {
    if (expr.kind !== 'builtin') return expr;
    if (isRemainderByPowerOfTwo(expr)) return builtin('remainderByPowerOfTwo', F32, ...expr.args);
    if (hasPositiveBase(expr)) return builtin('powerOfPositive', F32, ...expr.args);
    const shortcut = FOR_CONSTS[expr.name];
    if (!shortcut || !expr.args.every(({ type }) => sameType(type, F32))) return expr;
    const { operand, suits, form } = shortcut;
    if (!isKnownToDriver(expr.args[operand]) || !someExpr(expr.args[operand], isConst)) return expr;
    return call(`${expr.name}ByConst`, expr.args, (args, out) => {
      out.emit(when(suits(args[operand]), [{ kind: 'return', value: form(args[0], args[1]), span }], span));
      return { ...expr, args };
    });
  });
}
