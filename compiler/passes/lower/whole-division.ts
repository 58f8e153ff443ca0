// Exact remainders and rounded quotients of whole numbers that are held as a float and the low 32 bits.
import { apply, Term } from '../../builtins/term.js';
import { allOf, binary, builtin, convert, literal, read, select, zero } from '../../ir/build.js';
import { int } from '../../ir/arithmetic.js';
import { Emitter } from '../../ir/emitter.js';
import type { Block, Expr, ExprOf } from '../../ir/nodes.js';
import { assign, when } from '../../ir/statements.js';
import { F32, I32, isSingleType } from '../../ir/types.js';
import { operandsOf, operationOf } from '../../ir/walk.js';
import { EXACT_IN_F32, integerBehind } from '../../analysis/large-integers.js';
import type { Pair } from './twins.js';

export const PAST_I32 = 2 ** 31;
/** Two floats so near each other differ by what their twins differ by, whatever rounding they have had. */
export const NEAR = 2 ** 30;
/** Up to here, a GPU's quotient times the divisor is `NEAR` the dividend. */
export const LARGEST_DIVIDEND = 2 ** 50;

/** What each is for integers. */
export const DIVISIONS: Partial<Record<string, string>> = {
  floor: 'floorDivide',
  ceil: 'ceilDivide',
  trunc: 'intDivide',
  floatRemainder: 'intRemainder',
};

/** The operation that has the dividend and the divisor, if this is a remainder or a rounded quotient of floats. */
export function divisionIn(expr: Expr): Expr | undefined {
  if (expr.kind !== 'builtin' || !(DIVISIONS[expr.name] ?? expr.name === 'Math.round')) return undefined;
  if (!isSingleType(expr.type)) return undefined;
  return expr.name === 'floatRemainder' ? expr : operationOf(expr.args[0]) === '/' ? expr.args[0] : undefined;
}

export const ifSmall = (float: Expr, limit: number, small: Expr, other: Expr): Expr =>
  builtin('ifSmall', small.type, float, literal('f32', limit), small, other);

export const wrapped = (float: Expr, shownBelow = PAST_I32): Expr =>
  float.kind === 'literal'
    ? int(Number(float.digits ?? float.value) | 0)
    : { ...builtin('wrapToI32', I32, float), shownBelow };

const isBelow = (float: Expr, limit: number): Expr =>
  ifSmall(float, limit, literal('bool', true), literal('bool', false));

type Terms = readonly [float: Term, bits: Term];

/** The nearest float, where a difference of large ones may have left it far off. */
function restored([float, bits]: Terms): Term {
  const carry = float.sub(bits.to('f32')).mul(2 ** -32);
  return apply('unwrap', F32, bits, carry.call('round'));
}

/** Divides the magnitudes as floats, and then what that leaves over as integers. */
function dividedLarge(name: string, dividend: Pair, divisor: Pair, out: Emitter): Pair {
  const hold = (label: string, term: Term): Term => new Term(out.temporary(label, term.expr));
  const negated = (terms: Terms, condition: Term): Terms => {
    const [float, bits] = terms.map((term) => hold('signed', term));
    return [float.unless(condition, float.neg()), bits.unless(condition, bits.neg())];
  };
  const [isNegative, isByNegative] = [dividend, divisor].map(({ value }) => hold('isNegative', new Term(value).lt(0)));
  const [[a, aBits], [b, bBits]] = [dividend, divisor].map(({ value, twin }, k) =>
    negated([new Term(value), new Term(twin)], k ? isByNegative : isNegative).map((term) => hold('size', term)),
  );
  const signOf = ([float, bits]: Terms, operator: '<' | '>'): Term =>
    new Term(ifSmall(float.expr, NEAR, bits.op(operator, 0).expr, float.op(operator, 0).expr));

  const guess = hold('guess', a.call('guessOfQuotient', b));
  const guessBits = hold('guessBits', new Term(wrapped(guess.expr, 0)));
  const left: Terms = [hold('left', a.sub(guess.mul(b))), hold('leftBits', aBits.sub(guessBits.mul(bBits)))];
  // By a large divisor the quotient is small, and the guess at most one too high.
  const step = hold('step', signOf(left, '<').to('i32').neg().unless(b.lt(NEAR), left[1].call('floorDivide', bBits)));
  const rest: Terms = [
    hold('rest', left[0].sub(step.to('f32').mul(b))),
    hold('restBits', left[1].sub(step.mul(bBits))),
  ];
  const pairOf = ([value, twin]: Terms): Pair => ({ value: value.expr, twin: twin.expr });
  if (name === 'floatRemainder') return pairOf(negated([restored(rest), rest[1]], isNegative));

  const isDown = hold('isDown', isNegative.ne(isByNegative));
  const pastHalf = (): Term => {
    const excess: Terms = [hold('excess', rest[0].mul(2).sub(b)), hold('excessBits', rest[1].mul(2).sub(bBits))];
    return signOf(excess, '<').not().unless(isDown, signOf(excess, '>'));
  };
  const awayFromZero = (): Term => signOf(rest, '>').and(name === 'floor' ? isDown : isDown.not());
  const more =
    name === 'trunc' ? step : hold('more', step.add((DIVISIONS[name] ? awayFromZero() : pastHalf()).to('i32')));
  return pairOf(negated([guess.add(more.to('f32')), guessBits.add(more)], isDown));
}

/** Where `divisionIn` finds `ofLarge` without `ofWholes`, only the run tells whether the divisor is whole. */
export function divided(call: ExprOf<'builtin'>, dividend: Pair, divisor: Pair, out: Emitter): Pair {
  const { span } = out;
  const { ofWholes, ofLarge } = divisionIn(call)!;
  const [a, b] = [dividend, divisor].map((pair, k): Pair => {
    const given = operandsOf(divisionIn(call)!)[k];
    if (!ofLarge || integerBehind(given) || given.kind === 'literal' || (k === 1 && !ofWholes)) return pair;
    const nearest = restored([new Term(pair.value), new Term(pair.twin)]).expr;
    return {
      ...pair,
      value: out.temporary('nearest', select(isBelow(pair.value, LARGEST_DIVIDEND), nearest, pair.value)),
    };
  });

  const [value, twin] = [out.local('divided', zero(F32)), out.local('dividedBits', int(0))];
  const ofFloats =
    call.name === 'floatRemainder'
      ? builtin(call.name, F32, a.value, b.value)
      : builtin(call.name, F32, binary('/', a.value, b.value));
  let ways: Block = [assign(value, ofFloats, span), assign(twin, wrapped(read(value), ofWholes ? PAST_I32 : 0), span)];
  const integerName = ofWholes && DIVISIONS[call.name];
  if (ofLarge) {
    const inner = new Emitter(span);
    const exact = dividedLarge(call.name, a, b, inner);
    const tests = [
      binary('>=', builtin('abs', F32, a.value), literal('f32', EXACT_IN_F32)),
      ...[a, b].map((each) => isBelow(each.value, LARGEST_DIVIDEND)),
      binary('>=', builtin('abs', F32, b.value), literal('f32', 1)),
      ...(ofWholes ? [] : [binary('==', b.value, builtin('floor', F32, b.value))]),
    ];
    const then = [...inner.statements, assign(value, exact.value, span), assign(twin, exact.twin, span)];
    ways = [when(allOf(tests), then, span, ways)];
  }
  if (integerName) {
    const fits = allOf([isBelow(a.value, PAST_I32), isBelow(b.value, PAST_I32), binary('!=', b.twin, int(0))]);
    const then = [
      assign(twin, builtin(integerName, I32, a.twin, b.twin), span),
      assign(value, convert(read(twin), 'f32'), span),
    ];
    ways = [when(fits, then, span, ways)];
  }
  out.emit(...ways);
  return { value: read(value), twin: read(twin) };
}
