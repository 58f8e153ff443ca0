// An expression becomes the code of each of its scalars, after any lines that those need.
import { layoutOf } from '../../analysis/layout.js';
import type { Expr, ExprOf } from '../../ir/nodes.js';
import { memberCount, scalarOf } from '../../ir/types.js';
import { binaryScalar, builtinScalar, convertScalar, unaryScalar } from './arithmetic.js';
import { evaluateCall } from './calls.js';
import { bare } from './code.js';
import { imageSize, loadTexel } from './images.js';
import { lengthOf, readMemory } from './memory.js';
import { inMemory, loadPlace } from './places.js';
import { rounded } from './rounding.js';
import { constant, firstScalarOf, isLarge, named, scalarCount, slotsOf, type Scalar } from './scalars.js';
import type { Unit } from './unit.js';

/** Longer code gets a name, since engines parse and compile expressions by recursion. */
const LONGEST_EXPRESSION = 240;

/** Use each scalar once, or hold it first; and before any store that it might see. */
export function evaluate(unit: Unit, expr: Expr): readonly Scalar[] {
  return scalarsOf(unit, expr).map((scalar) => (scalar.code.length > LONGEST_EXPRESSION ? unit.hold(scalar) : scalar));
}

export function evaluateHeld(unit: Unit, expr: Expr): Scalar[] {
  return evaluate(unit, expr).map((scalar) => unit.hold(scalar));
}

function scalarsOf(unit: Unit, expr: Expr): readonly Scalar[] {
  switch (expr.kind) {
    case 'literal':
      return [constant(scalarOf(expr.type), expr.value)];
    case 'zero':
      return slotsOf(layoutOf(expr.type)).map(({ kind }) => constant(kind, 0));
    case 'load':
      return loadPlace(unit, expr.place);
    case 'length':
      return [named(lengthOf(unit, expr.buffer))];
    case 'input':
      return unit.input(expr.name);
    case 'construct': {
      const parts = expr.parts.flatMap((part) => evaluate(unit, part));
      const count = scalarCount(expr.type);
      return parts.length === count ? parts : new Array<Scalar>(count).fill(unit.hold(parts[0]));
    }
    case 'member': {
      if (isLarge(expr.of.type)) return readMemory(unit, inMemory(unit, expr), layoutOf(expr.type));
      const first = firstScalarOf(expr.of.type, expr.index);
      return evaluate(unit, expr.of).slice(first, first + scalarCount(expr.type));
    }
    case 'swizzle': {
      const repeats = new Set(expr.components).size < expr.components.length;
      const scalars = (repeats ? evaluateHeld : evaluate)(unit, expr.of);
      return expr.components.map((component) => scalars[component]);
    }
    case 'unary':
      return evaluate(unit, expr.operand).map((operand) => unaryScalar(scalarOf(expr.type), expr.operator, operand));
    case 'binary':
      return evaluateBinary(unit, expr);
    case 'select':
      return evaluateSelect(unit, expr);
    case 'convert': {
      const [from, to] = [scalarOf(expr.operand.type), scalarOf(expr.type)];
      return evaluate(unit, expr.operand).map((operand) => convertScalar(unit, from, to, operand));
    }
    case 'builtin': {
      const count = scalarCount(expr.type);
      const args = expr.args.map((arg) => (scalarCount(arg.type) < count ? evaluateHeld : evaluate)(unit, arg));
      const argumentsOf = (k: number): Scalar[] => args.map((arg) => arg[k % arg.length]);
      return Array.from({ length: count }, (_, k) => builtinScalar(unit, expr, argumentsOf(k)));
    }
    case 'call':
      return evaluateCall(unit, expr);
    case 'imageLoad':
      return loadTexel(unit, expr);
    case 'imageSize':
      return imageSize(unit, expr.image).map(named);
  }
}

function evaluateBinary(unit: Unit, expr: ExprOf<'binary'>): readonly Scalar[] {
  const { operator, left, right } = expr;
  if (operator === '&&' || operator === '||') return [evaluateLazily(unit, expr)];
  const kind = scalarOf(left.type);
  const isProduct = operator === '*' && (left.type.kind === 'matrix' || right.type.kind === 'matrix');
  const [a, b] = [left, right].map((operand) => (isProduct ? evaluateHeld : evaluate)(unit, operand));
  if (!isProduct || a.length === 1 || b.length === 1) {
    const length = Math.max(a.length, b.length);
    return Array.from({ length }, (_, k) => binaryScalar(unit, kind, operator, a[k % a.length], b[k % b.length]));
  }
  // A vector on the left is one row, and on the right one column.
  const inner = memberCount(left.type)!;
  const rows = a.length / inner;
  return Array.from({ length: scalarCount(expr.type) }, (_, k) => {
    const [column, row] = [Math.floor(k / rows), k % rows];
    const term = (j: number): Scalar => binaryScalar(unit, kind, '*', a[j * rows + row], b[column * inner + j]);
    return Array.from({ length: inner }, (_, j) => term(j)).reduce((sum, x) => binaryScalar(unit, kind, '+', sum, x));
  });
}

function evaluateLazily(unit: Unit, { operator, left, right }: ExprOf<'binary'>): Scalar {
  const [first] = evaluate(unit, left);
  const [lines, [second]] = unit.capture(() => evaluate(unit, right));
  if (lines.isEmpty) return { code: `(${first.code} ${operator} ${second.code})` };
  const result = unit.declare('let', 'holds', first.code);
  unit.code.block(`if (${operator === '||' ? '!' : ''}${result})`, () => {
    unit.code.append(lines);
    unit.code.line(`${result} = ${bare(second.code)};`);
  });
  return named(result);
}

/** Only the chosen side runs, so that the other's accesses are no faults. */
function evaluateSelect(unit: Unit, { condition, ifTrue, ifFalse }: ExprOf<'select'>): readonly Scalar[] {
  const tests = evaluate(unit, condition);
  const sides = [ifTrue, ifFalse].map((side) => unit.capture(() => evaluate(unit, side).map(rounded)));
  const [[linesIfTrue, a], [linesIfFalse, b]] = sides;
  if (tests.length > 1 || (a.length === 1 && linesIfTrue.isEmpty && linesIfFalse.isEmpty)) {
    for (const [lines] of sides) unit.code.append(lines);
    return tests.map((test, k) => ({ code: `(${test.code} ? ${a[k].code} : ${b[k].code})` }));
  }
  const results = a.map(() => unit.declare('let', 'chosen', constant(scalarOf(ifTrue.type), 0).code));
  sides.forEach(([lines, scalars], side) => {
    unit.code.block(side === 0 ? `if (${bare(tests[0].code)})` : 'else', () => {
      unit.code.append(lines);
      results.forEach((result, k) => unit.code.line(`${result} = ${bare(scalars[k].code)};`));
    });
  });
  return results.map(named);
}
