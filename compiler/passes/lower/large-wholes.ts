// In `seconds % period` or `(id * 747796405 + seed) >>> 0`, an integer with more digits than an f32 meets a float, which is
// often a `number` that happens to be whole. This marks such places for `keepLowBits`.
import { flowsOf, mayComeFrom, sourceOf } from '../../analysis/flows.js';
import { integerBehind, largeIntegersIn } from '../../analysis/large-integers.js';
import { readsPlainNumber } from '../../analysis/rounded-parameters.js';
import { allOf, binary, builtin, read, zero } from '../../ir/build.js';
import { lowerExpressions } from '../../ir/emitter.js';
import { sameExpr } from '../../ir/equal.js';
import type { Block, Expr, ExprOf, Func, Kernel, Variable } from '../../ir/nodes.js';
import { mapOperands } from '../../ir/rewrite.js';
import { assign, when } from '../../ir/statements.js';
import { BOOL, containsType, F32, isSingleType } from '../../ir/types.js';
import { calledFunctions, findInKernel, operandsOf, operationOf, walkExpressions } from '../../ir/walk.js';
import { divisionIn } from './whole-division.js';

const TRUNCATIONS = ['wrapToI32', 'saturateToI32', 'saturateToU32'];
const ROUNDINGS = ['floor', 'ceil', 'trunc', 'Math.round'];
const KEEPING_WHOLE = ['+', '-', '*', 'floatRemainder', 'min', 'max', 'abs', 'select', 'construct', 'member', 'call'];

const holdsFloats = ({ type }: Expr): boolean => containsType(type, isSingleType);

/** Whether it is whole if all that it is made of is. */
const keepsWhole = (expr: Expr): boolean =>
  holdsFloats(expr) &&
  (expr.kind === 'load'
    ? ['local', 'value'].includes(expr.place.root.space)
    : KEEPING_WHOLE.includes(operationOf(expr)));

const isArgument = (expr: Expr): boolean =>
  expr.kind === 'load' &&
  expr.place.root.space === 'uniform' &&
  isSingleType(expr.type) &&
  expr.place.path.every(({ kind }) => kind === 'field') &&
  readsPlainNumber(expr, expr.place.root);

const hasFraction = (expr: Expr): boolean => expr.kind === 'literal' && !Number.isInteger(expr.digits ?? expr.value);

const startsFraction = (expr: Expr): boolean =>
  expr.kind === 'literal'
    ? isSingleType(expr.type) && hasFraction(expr)
    : holdsFloats(expr) &&
      !(keepsWhole(expr) || isArgument(expr) || integerBehind(expr) || expr.kind === 'zero') &&
      !ROUNDINGS.includes(operationOf(expr));

const isTruncation = (expr: Expr): expr is ExprOf<'builtin'> =>
  expr.kind === 'builtin' && TRUNCATIONS.includes(expr.name) && isSingleType(expr.args[0].type);

const isRounding = (expr: Expr): boolean => isSingleType(expr.type) && ROUNDINGS.includes(operationOf(expr));

/** `(a / b) | 0` is a rounded quotient too. */
const withRounding = (expr: Expr): Expr =>
  isTruncation(expr) && operationOf(expr.args[0]) === '/'
    ? { ...expr, args: [builtin('trunc', F32, expr.args[0])], ofWholes: true }
    : expr;

/** The float whose digits this shows. */
function shownBy(given: Expr): Expr | undefined {
  const expr = withRounding(given);
  const division = divisionIn(expr === given ? expr : operandsOf(expr)[0]);
  if (!division) return isRounding(expr) || (isTruncation(expr) && !expr.ofWholes) ? operandsOf(expr)[0] : undefined;
  const [dividend, divisor] = operandsOf(division);
  return hasFraction(divisor) ? undefined : dividend;
}

/** For one that `shownBy` accepts. */
function marked(expr: Expr): Expr {
  const rounded = withRounding(expr);
  if (rounded !== expr) return mapOperands(rounded, marked);
  if (isTruncation(expr)) return { ...expr, ofWholes: true };
  const division = divisionIn(expr);
  // To round a whole number changes nothing, but would lose its low bits.
  if (!division) return operandsOf(expr)[0];
  return division === expr ? { ...expr, ofLarge: true } : mapOperands(expr, () => ({ ...division, ofLarge: true }));
}

const areWhole = (floats: readonly Expr[]): Expr =>
  allOf(floats.map((float) => binary('==', float, builtin('floor', F32, float))));

/** The places, each with the kernel's arguments that must be whole for its float to be. */
function findUses(kernel: Kernel): Map<Expr, Expr[]> {
  const passesDigits = (expr: Expr): boolean =>
    keepsWhole(expr) || (isSingleType(expr.type) && !sourceOf(expr) && [...ROUNDINGS, '/'].includes(operationOf(expr)));
  const isLargeInteger = largeIntegersIn(kernel);
  const mayBeLarge = mayComeFrom(kernel, (expr) => isSingleType(expr.type) && isLargeInteger(expr), passesDigits);
  // Nothing flows into the result of an atomic, a uniform load or a subgroup operation.
  const assigned = new Set(flowsOf(kernel).map(({ into }) => into));
  const isUnknown = (expr: Expr): boolean => expr.kind === 'load' && keepsWhole(expr) && !assigned.has(expr.place.root);
  const mayHaveFraction = mayComeFrom(kernel, (expr) => startsFraction(expr) || isUnknown(expr), keepsWhole);
  const uses = findInKernel(kernel, (expr) => {
    const float = shownBy(expr);
    return float && mayBeLarge(float) && !mayHaveFraction(float) && { expr, float };
  });
  if (uses.length === 0) return new Map();
  const tests = findInKernel(kernel, (expr) => isArgument(expr) && expr)
    .filter((argument, k, all) => all.findIndex((other) => sameExpr(argument, other)) === k)
    .map((argument) => ({ argument, reaches: mayComeFrom(kernel, (expr) => sameExpr(expr, argument), keepsWhole) }));
  return new Map(
    uses.map(({ expr, float }) => [
      expr,
      tests.filter(({ reaches }) => reaches(float)).map(({ argument }) => argument),
    ]),
  );
}

/** Runs after `unwrapFloats`, and before `keepLowBits`. */
export function markLargeWholes(kernel: Kernel): Kernel {
  const uses = findUses(kernel);
  if (uses.size === 0) return kernel;

  // A function cannot read the kernel's arguments, so its caller tests them.
  const functions = new Map<Func, { callee: Func; tested: Expr[] }>();
  const testedIn = (body: Block): Expr[] => {
    const tested = new Set<Expr>();
    walkExpressions(body, (expr) => {
      for (const each of uses.get(expr) ?? (expr.kind === 'call' ? functions.get(expr.callee)!.tested : []))
        tested.add(each);
    });
    return [...tested];
  };
  const rewrite = (body: Block, test: (tested: readonly Expr[]) => Expr): Block =>
    lowerExpressions(body, (expr, out, original) => {
      if (expr.kind === 'call') {
        const { callee, tested } = functions.get(expr.callee)!;
        return { ...expr, callee, args: tested.length > 0 ? [...expr.args, test(tested)] : expr.args };
      }
      const tested = uses.get(original);
      if (!tested?.length) return tested ? marked(expr) : expr;
      const [result, { span }] = [out.local('whole', zero(expr.type)), out];
      out.emit(when(test(tested), [assign(result, marked(expr), span)], span, [assign(result, expr, span)]));
      return read(result);
    });

  for (const func of calledFunctions(kernel.body)) {
    const tested = testedIn(func.body);
    const flag: Variable = { name: 'areWhole', type: BOOL, space: 'value', span: func.span };
    const parameters = tested.length > 0 ? [...func.parameters, flag] : func.parameters;
    functions.set(func, { callee: { ...func, parameters, body: rewrite(func.body, () => read(flag)) }, tested });
  }
  return { ...kernel, body: rewrite(kernel.body, areWhole) };
}
