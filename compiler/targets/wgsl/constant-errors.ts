// WGSL evaluates constant expressions when it compiles, and rejects the shader if one overflows, divides by zero or
// indexes out of range, even in code that never runs. What is read from a `let` is not constant.
import { builtin, convert, literal, read } from '../../ir/build.js';
import { cached } from '../../ir/collections.js';
import type { Block, Expr, Kernel, Place, Statement, Variable } from '../../ir/nodes.js';
import { mapIndices, mapOperands, mapPlaces, rewriteBodies } from '../../ir/rewrite.js';
import { F32, isFloat, isInteger, scalarOf } from '../../ir/types.js';
import { operandsOf, someExpr, walkStatements } from '../../ir/walk.js';
import { lowerExpressions, type Emitter } from '../../ir/emitter.js';
import { functionCaller } from '../../ir/functions.js';
import { roundedTo } from './literals.js';
import { isConst } from '../../ir/formulas.js';

const RUNTIME_KINDS: readonly Expr['kind'][] = ['length', 'input', 'call', 'imageLoad', 'imageSize'];
const LANES = 128;

const isConstant = (expr: Expr): boolean =>
  !RUNTIME_KINDS.includes(expr.kind) &&
  (expr.kind !== 'load' || expr.place.root.space === 'constant' || isConst(expr)) &&
  operandsOf(expr).every(isConstant);

const isNotFinite = (expr: Expr): boolean =>
  expr.kind === 'literal' &&
  isFloat(scalarOf(expr.type)) &&
  !Number.isFinite(roundedTo(scalarOf(expr.type), Number(expr.value)));

/** Whether the expression is not constant, or is plainly made of numbers that pass the test. */
function isHarmless(expr: Expr, test: (value: number) => boolean): boolean {
  if (expr.kind === 'literal') return test(Number(expr.value));
  return !isConstant(expr) || (expr.kind === 'construct' && expr.parts.every((part) => isHarmless(part, test)));
}

export function avoidConstantErrors(kernel: Kernel): Kernel {
  const call = functionCaller(kernel.span);
  const tables = kernel.constants.filter(({ value }) => someExpr(value, isNotFinite));

  const lowerExpr = (expr: Expr, out: Emitter): Expr => {
    if (expr.kind === 'literal' && isNotFinite(expr)) {
      const bits = Number.isNaN(expr.value) ? 0x7fc00000 : Number(expr.value) > 0 ? 0x7f800000 : 0xff800000;
      const float = call('floatFromBits', [literal('u32', bits)], ([word]) => builtin('bitcastToF32', F32, word));
      return convert(float, scalarOf(expr.type));
    }
    return deferred(expr, out);
  };
  const lowered = rewriteBodies(kernel, (body) => {
    // A table that holds an infinity cannot be a `const`, so each function that reads it gets its own.
    const copies = new Map<Variable, Variable>();
    const moved = mapPlaces(body, (place): Place => {
      const { root } = place;
      if (!tables.some(({ variable }) => variable === root)) return place;
      return { ...place, root: cached(copies, root, () => ({ ...root, space: 'value' })) };
    });
    const declarations = tables.flatMap(({ variable, value }): Block => {
      const copy = copies.get(variable);
      return copy ? [{ kind: 'let', variable: copy, value, span: variable.span }] : [];
    });
    return deferConstantIndices(lowerExpressions([...declarations, ...moved], lowerExpr, deferredArguments));
  });
  return { ...lowered, constants: kernel.constants.filter((constant) => !tables.includes(constant)) };
}

const defer = (expr: Expr, out: Emitter): Expr => read(out.bind('constant', expr));

/** The bounds guards have dealt with literal indices. For an index, naga looks through a `let`. */
function deferConstantIndices(body: Block): Block {
  const lets = new Set<Variable>();
  const isKnown = (expr: Expr): boolean =>
    !RUNTIME_KINDS.includes(expr.kind) &&
    (expr.kind !== 'load' || lets.has(expr.place.root) || expr.place.root.space === 'constant' || isConst(expr)) &&
    operandsOf(expr).every(isKnown);
  walkStatements(body, (each) => each.kind === 'let' && isKnown(each.value) && lets.add(each.variable));
  const deferred = (place: Place, out: Emitter): Place =>
    mapIndices(place, (index) =>
      index.kind === 'literal' || !isKnown(index) ? index : read(out.local('index', index)),
    );
  return lowerExpressions(
    body,
    (expr, out) => (expr.kind === 'load' ? { ...expr, place: deferred(expr.place, out) } : expr),
    (statement, out) => ('place' in statement ? { ...statement, place: deferred(statement.place, out) } : statement),
  );
}

/** Integers that have a type wrap. Left as constants, they let WebGPU see how long a loop is. */
const isSafeForAnyConst = (expr: Expr): boolean =>
  (expr.kind === 'convert' || (expr.kind === 'binary' && expr.operator !== '<<')) &&
  [expr, ...operandsOf(expr)].every(({ type }) => type.kind === 'scalar' && !isFloat(type.scalar)) &&
  someExpr(expr, isConst);

function deferred(expr: Expr, out: Emitter): Expr {
  if (expr.kind === 'binary' && isInteger(scalarOf(expr.type))) {
    const { operator, right } = expr;
    const mayDivideByZero = (operator === '/' || operator === '%') && !isHarmless(right, (value) => value !== 0);
    const mayShiftTooFar = (operator === '<<' || operator === '>>') && !isHarmless(right, (value) => value < 32);
    if (mayDivideByZero || mayShiftTooFar) return { ...expr, right: defer(right, out) };
  }
  // A builtin may refuse some constants, such as a range of bits that is too long.
  if (expr.kind === 'builtin' && expr.args.some((arg) => isConstant(arg) && someExpr(arg, isConst)))
    return mapOperands(expr, (arg) => (isConstant(arg) ? defer(arg, out) : arg));
  if (isSafeForAnyConst(expr)) return expr;
  if (!['unary', 'binary', 'convert', 'builtin'].includes(expr.kind) || !isConstant(expr)) return expr;
  let position = 0;
  return mapOperands(expr, (operand) => (position++ === 0 ? defer(operand, out) : operand));
}

function deferredArguments(statement: Statement, out: Emitter): Statement {
  if (statement.kind !== 'subgroup' || !statement.name.startsWith('subgroupShuffle')) return statement;
  const [value, lane] = statement.args;
  return isHarmless(lane, (at) => at >= 0 && at < LANES)
    ? statement
    : { ...statement, args: [value, defer(lane, out)] };
}
