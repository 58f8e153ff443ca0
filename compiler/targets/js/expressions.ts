// An i32 is a signed number and a u32 an unsigned one; a boolean is a boolean.
import { LAUNCH_OFFSETS } from '../../../runtime/core/format.js';
import { fromHalfBits, toHalfBits } from '../../../runtime/lang/half.js';
import { spellBuiltin } from '../../builtins/index.js';
import { isComparison } from '../../ir/build.js';
import type { Expr, ExprOf } from '../../ir/nodes.js';
import { isFloat, scalarOf, type ScalarKind } from '../../ir/types.js';
import { decode, elementText } from './arrays.js';
import type { JsPrinter } from './printer.js';

/** With `isOperand`, it needs no parentheses around it. */
export function text(printer: JsPrinter, expr: Expr, isOperand = false): string {
  const operand = (inner: Expr): string => text(printer, inner, true);
  const grouped = (code: string): string => (isOperand ? `(${code})` : code);
  const scalar = scalarOf(expr.type);
  switch (expr.kind) {
    case 'literal': {
      const value = scalar === 'f16' ? fromHalfBits(toHalfBits(Number(expr.value))) : expr.value;
      return Number(value) < 0 || Object.is(value, -0) ? grouped(`-${-value}`) : String(value);
    }
    case 'load': {
      const { place } = expr;
      return place.path.length === 0
        ? printer.nameOf(place.root)
        : decode(printer, place.root, elementText(printer, place));
    }
    case 'length': {
      const parameter = printer.described.parameters[printer.kernel.parameters.indexOf(expr.buffer)];
      if (parameter.kind === 'image')
        return printer.perRun(`${parameter.name}_levels`, `uniforms[${parameter.levelsOffset! / 4}]`);
      if (parameter.kind !== 'buffer') throw new Error(`${parameter.name} has no length`);
      return printer.perRun(`${parameter.name}_length`, `uniforms[${parameter.lengthOffset / 4}]`);
    }
    case 'input':
      return printer.perRun(expr.name, `run.${expr.name} | 0`);
    case 'swizzle':
      return componentText(printer, expr.of, expr.components[0]);
    case 'unary': {
      const code = expr.operator + operand(expr.operand);
      return grouped(scalar === 'u32' || (scalar === 'i32' && expr.operator === '-') ? wrapped(scalar, code) : code);
    }
    case 'binary':
      return grouped(binaryText(printer, expr));
    case 'select':
      return grouped(`${operand(expr.condition)} ? ${operand(expr.ifTrue)} : ${operand(expr.ifFalse)}`);
    case 'convert':
      if (scalarOf(expr.operand.type) === 'bool') return grouped(`${operand(expr.operand)} ? 1 : 0`);
      return isFloat(scalar) ? text(printer, expr.operand, isOperand) : grouped(wrapped(scalar, operand(expr.operand)));
    case 'builtin': {
      const args = expr.args.map((arg) => text(printer, arg, arg.kind === 'literal'));
      return spellBuiltin('js', expr, args, (name, source) => printer.once(name, source));
    }
    case 'call':
      return `${printer.nameOf(expr.callee)}()`;
    default:
      throw new Error(`A ${expr.kind} expression should not have reached the JavaScript printer`);
  }
}

const wrapped = (scalar: ScalarKind, operand: string): string => `${operand} ${scalar === 'u32' ? '>>>' : '|'} 0`;

function binaryText(printer: JsPrinter, { operator, left, right }: ExprOf<'binary'>): string {
  const scalar = scalarOf(left.type);
  const infix = (spelled: string): string => `${text(printer, left, true)} ${spelled} ${text(printer, right, true)}`;
  if (isComparison(operator)) return infix(operator === '==' || operator === '!=' ? `${operator}=` : operator);
  if (scalar === 'bool') return infix(operator[0].repeat(2));
  if (isFloat(scalar)) return infix(operator);
  if (operator === '>>') return infix(scalar === 'u32' ? '>>>' : '>>');
  if (operator === '*') {
    const product = `Math.imul(${text(printer, left)}, ${text(printer, right)})`;
    return scalar === 'u32' ? wrapped(scalar, product) : product;
  }
  // JavaScript's bitwise operators give an i32.
  const isSmallMask = operator === '&' && right.kind === 'literal' && Number(right.value) < 2 ** 31;
  const isWrapped = isSmallMask || (scalar === 'i32' && ['&', '|', '^', '<<'].includes(operator));
  return isWrapped ? infix(operator) : wrapped(scalar, `(${infix(operator)})`);
}

function componentText(printer: JsPrinter, vector: Expr, k: number): string {
  if (vector.kind === 'imageSize')
    return printer.perRun(
      `${vector.image.name}_${['width', 'height', 'depth'][k]}`,
      `${printer.resource(vector.image)}.size[${k}] | 0`,
    );
  const { name } = vector as ExprOf<'input'>;
  const offset = name === 'threadCount' ? LAUNCH_OFFSETS.threads : LAUNCH_OFFSETS.workgroups;
  return printer.perRun(`${name}_${'xyz'[k]}`, `uniforms[${offset / 4 + k}]`);
}
