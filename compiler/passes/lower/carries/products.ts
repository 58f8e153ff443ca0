// A comparison or a quotient that a product of data reaches goes by its whole result. It is written in floats, which get
// that result from the carries.
import { findWraps } from '../../../analysis/wraps/index.js';
import { ORDERINGS, usesOfLargeProducts, valueReading } from '../../../analysis/wraps/large-products.js';
import {
  allOf,
  binary,
  builtin,
  convert,
  isComparison,
  literal,
  read,
  select,
  unary,
  zero,
} from '../../../ir/build.js';
import { lowerExpressions, type Emitter } from '../../../ir/emitter.js';
import { bitsBehind, integerKindOf, isReinterpretation, withReading, type Reading } from '../../../ir/marks.js';
import type { Comparison, Expr, ExprOf, Kernel } from '../../../ir/nodes.js';
import { rewriteBodies } from '../../../ir/rewrite.js';
import { assign, when } from '../../../ir/statements.js';
import { F32, I32, isSingleType } from '../../../ir/types.js';
import { operandsOf } from '../../../ir/walk.js';
import { hasRoomInShader } from '../twins.js';
import { DIVISIONS, LARGEST_DIVIDEND, NEAR } from '../whole-division.js';
import { boundedSteps } from './bounded-steps.js';
import { sinkBehind } from './index.js';
import { trackCarries } from './track.js';

const OF_FLOATS = new Map(Object.entries(DIVISIONS).map(([float, integer]) => [integer, float]));

/** The operand as it was before its use read it. */
function unread(operand: Expr): Expr {
  if (!valueReading(operand)) return operand;
  return isReinterpretation(operand) && !operand.overflow
    ? { ...operand, operand: unread(operand.operand) }
    : { ...operand, readings: undefined };
}

class Rewriter {
  /** Those that make floats of whole results. */
  readonly readings = new Set<Reading>();

  lower(use: Expr, out: Emitter): Expr {
    const operands = operandsOf(use).map((operand) =>
      operand.kind === 'literal' ? operand : read(out.bind('operand', unread(operand))),
    );
    const [a, b = zero(a.type)] = operands;
    if (use.kind === 'binary' && isComparison(use.operator)) return this.compared(use.operator, a, b, out);
    const call = use as ExprOf<'builtin'>;
    if (!ORDERINGS.includes(call.name)) return this.divided(call, a, b, out);
    const other = call.name === 'abs' ? { ...unary('-', a), overflow: { widens: true, span: out.span } } : b;
    const isFirst = this.compared(call.name === 'min' ? '<' : '>', a, b, out);
    return { ...select(isFirst, a, other), readings: use.readings };
  }

  private whole(integer: Expr, { span }: Emitter): Expr {
    const marked = withReading(integer, { kind: 'float', span });
    const reading = bitsBehind(marked).readings?.at(-1);
    if (reading) this.readings.add(reading);
    return convert(marked, 'f32');
  }

  /** A float keeps the sign of the difference, however large. */
  private compared(operator: Comparison, a: Expr, b: Expr, out: Emitter): Expr {
    const isZero = b.kind === 'literal' && b.value === 0;
    const difference = isZero ? a : { ...binary('-', a, b), overflow: { widens: true, span: out.span } };
    return binary(operator, this.whole(difference, out), zero(F32));
  }

  /** What has not wrapped is divided as before. So is what is too large to get right, which the checked CPU reports. */
  private divided(call: ExprOf<'builtin'>, a: Expr, b: Expr, out: Emitter): Expr {
    const { span } = out;
    const floats = [a, b].map((integer) => out.temporary('whole', this.whole(integer, out)));
    const sizeOf = (float: Expr): Expr => builtin('abs', F32, float);
    const [lostA, lostB] = [a, b].map((integer, k) =>
      binary('>', sizeOf(binary('-', floats[k], convert(integer, 'f32'))), literal('f32', NEAR)),
    );
    const test = allOf([
      b.kind === 'literal' ? lostA : binary('||', lostA, lostB),
      ...floats.map((float) => binary('<', sizeOf(float), literal('f32', LARGEST_DIVIDEND))),
      binary('>', sizeOf(floats[1]), zero(F32)),
    ]);

    const quotient = { ...binary('/', floats[0], floats[1]), ofWholes: true, ofLarge: true };
    const float = builtin(OF_FLOATS.get(call.name)!, F32, quotient);
    const exact: Expr = { ...builtin('wrapToI32', I32, float), ofWholes: true, overflow: { widens: true, span } };
    const args = [a, b].map((integer) => withReading(integer, { kind: 'divided', span }));
    const result = out.local('divided', zero(call.type));
    const usual = [assign(result, { ...call, args, readings: undefined }, span)];
    out.emit(when(test, [assign(result, convert(exact, integerKindOf(call)!), span)], span, usual));
    return { ...read(result), readings: call.readings };
  }
}

/** Runs before `unwrapFloats`. */
export function unwrapProducts(source: Kernel): Kernel {
  const uses = usesOfLargeProducts(source);
  if (uses.size === 0) return source;
  const rewriter = new Rewriter();
  const kernel = rewriteBodies(source, (body) =>
    lowerExpressions(body, (expr, out, original) => (uses.has(original) ? rewriter.lower(expr, out) : expr)),
  );
  const [steps, { overflows }] = [boundedSteps(kernel), findWraps(kernel)];
  return trackCarries(kernel, {
    follows: () => true,
    mayOverflow: (mark) => !steps.has(mark) && overflows.has(mark),
    keepsCarry: (mark) => steps.has(mark),
    changesWithType: () => true,
    ordersWhole: true,
    hasRoom: hasRoomInShader,
    sinkAt: (expr) =>
      expr.kind === 'convert' && isSingleType(expr.type)
        ? sinkBehind(
            expr.operand,
            (reading) => rewriter.readings.has(reading),
            (value, carry) => builtin('unwrap', F32, withReading(value), carry),
          )
        : undefined,
  });
}
