// An f16 is a way to store a number. Code computes with it as an f32, as JavaScript computes with a double, and rounds
// only where the source converts or stores. So no product overflows on its way to an f32, and all targets agree.
import { f16 } from '../../../runtime/lang/scalars.js';
import { builtin, convert, follow, literal, load, movedTo, placeOf } from '../../ir/build.js';
import { cached } from '../../ir/collections.js';
import { lowerExpressions, type Emitter } from '../../ir/emitter.js';
import type { Block, Expr, Func, Kernel, Place, Statement, Variable } from '../../ir/nodes.js';
import { rewriteExpr, rewriteKernelExpressions } from '../../ir/rewrite.js';
import { isFloat, scalarOf, type Type } from '../../ir/types.js';
import { featuresOf } from '../../analysis/features.js';
import { isExtractedHalf } from '../../memory/bit-fields.js';
import { holdsHalves, isPackedSpace, widenedType } from '../../memory/narrow.js';
import { assemble } from './retype.js';

/** Afterwards an f16 is only what is loaded or stored, or what a number is rounded through. */
export const widenHalves = (kernel: Kernel): Kernel => widen(kernel, false);

/** Leaves no f16 at all. Buffers and uniforms must have none. */
export const emulateHalves = (kernel: Kernel): Kernel => widen(kernel, true);

/** A driver may take a conversion to f16 and back for none at all. */
export const keepRoundings = (kernel: Kernel): Kernel =>
  rewriteKernelExpressions(kernel, (expr) =>
    expr.kind === 'convert' && expr.operand.kind === 'convert' && expr.operand.rounds
      ? convert(quantized(expr.operand.operand), scalarOf(expr.type))
      : expr,
  );

const quantized = (float: Expr): Expr => builtin('quantizeToF16', float.type, float);

function widen(kernel: Kernel, isEmulated: boolean): Kernel {
  if (!featuresOf(kernel).has('f16')) return kernel;
  const [variables, functions] = [new Map<Variable, Variable>(), new Map<Func, Func>()];
  const keepsType = (variable: Variable): boolean =>
    !holdsHalves(variable.type) || (!isEmulated && isPackedSpace(variable));
  const variableOf = (variable: Variable): Variable =>
    keepsType(variable)
      ? variable
      : cached(variables, variable, () => ({ ...variable, type: widenedType(variable.type) }));
  const moved = (place: Place): Place => (keepsType(place.root) ? place : movedTo(place, variableOf(place.root)));

  const functionOf = (func: Func): Func =>
    cached(functions, func, () => ({
      ...func,
      parameters: func.parameters.map(variableOf),
      returns: widenedType(func.returns),
      body: lower(func.body),
    }));

  function widenExpr(expr: Expr): Expr {
    if (expr.kind === 'call') return { ...expr, type: widenedType(expr.type), callee: functionOf(expr.callee) };
    if (expr.kind === 'load') return { ...expr, type: widenedType(expr.type), place: moved(expr.place) };
    if (expr.kind === 'convert' && scalarOf(expr.type) === 'f16') {
      if (!isEmulated && expr.rounds) return convert(expr, 'f32');
      if (!isEmulated)
        return isFloat(scalarOf(expr.operand.type)) ? expr.operand : { ...expr, type: widenedType(expr.type) };
      const float = convert(expr.operand, 'f32');
      return isExtractedHalf(float) || expr.rounds === false ? float : quantized(float);
    }
    if (expr.kind === 'convert' && scalarOf(expr.type) === scalarOf(expr.operand.type)) return expr.operand;
    if (!holdsHalves(expr.type)) return expr;
    // The source's literal is an operand, and keeps its digits. One that is left after that is stored.
    if (expr.kind === 'literal' && isEmulated) return literal('f32', f16(Number(expr.value)));
    return { ...expr, type: widenedType(expr.type) };
  }

  function lowerExpr(original: Expr, out: Emitter): Expr {
    const expr = widenExpr(original);
    return expr.kind === 'load' && holdsHalves(expr.place.type)
      ? converted(out.temporaryIndices(expr.place), expr.type, out)
      : expr;
  }

  function lowerStatement(original: Statement, out: Emitter): Statement | Block {
    const statement = 'place' in original ? { ...original, place: moved(original.place) } : original;
    if ('variable' in statement) return { ...statement, variable: variableOf(statement.variable) };
    if (statement.kind === 'store' && holdsHalves(statement.place.type)) {
      const { place, value } = statement;
      const isLeaf = value.type.kind === 'scalar' || value.type.kind === 'vector';
      return {
        ...statement,
        value: isLeaf ? toHalves(value) : converted(placeOf(out.bind('value', value)), place.type, out),
      };
    }
    if (!('result' in statement) || !statement.result) return statement;
    const result = variableOf(statement.result);
    if (statement.kind !== 'uniformLoad' || !holdsHalves(statement.place.type)) return { ...statement, result };
    out.emit(statement);
    return {
      kind: 'let',
      variable: result,
      value: converted(placeOf(statement.result), result.type, out),
      span: out.span,
    };
  }

  const lower = (body: Block): Block => lowerExpressions(body, lowerExpr, lowerStatement);
  return {
    ...kernel,
    shared: kernel.shared.map(variableOf),
    constants: kernel.constants.map(({ variable, value }) => ({
      variable: variableOf(variable),
      value: rewriteExpr(value, widenExpr),
    })),
    body: lower(kernel.body),
  };
}

/** What was rounded just to be stored needs rounding only once. */
const toHalves = (value: Expr): Expr =>
  value.kind === 'convert' && scalarOf(value.operand.type) === 'f16' ? value.operand : convert(value, 'f16');

/** The contents of the place, as a value of a type with the same shape. */
const converted = (place: Place, type: Type, out: Emitter): Expr =>
  assemble(type, out, (path, leaf) => convert(load(follow(place, path)), scalarOf(leaf)));
