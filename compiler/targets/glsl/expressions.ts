import { spellBuiltin } from '../../builtins/index.js';
import { isComparison } from '../../ir/build.js';
import { upTo } from '../../ir/collections.js';
import type { Comparison, Expr, ExprOf } from '../../ir/nodes.js';
import { memberCount, memberType, scalarOf, withScalar, type Type } from '../../ir/types.js';
import { literalText } from './literals.js';
import type { GlslPrinter } from './printer.js';
import { call, swizzleText } from '../text.js';

const VECTOR_COMPARISONS: Record<Comparison, string> = {
  '==': 'equal',
  '!=': 'notEqual',
  '<': 'lessThan',
  '<=': 'lessThanEqual',
  '>': 'greaterThan',
  '>=': 'greaterThanEqual',
};
const BOOLEAN_OPERATORS: Readonly<Record<string, string>> = { '&': '&&', '|': '||', '^': '^^' };

export interface Printed {
  readonly text: string;
  /** It needs parentheses to be an operand. */
  readonly loose?: boolean;
}

export function printExpr(printer: GlslPrinter, expr: Expr): Printed {
  const all = (exprs: readonly Expr[]): string[] => exprs.map((each) => printer.expr(each));
  switch (expr.kind) {
    case 'literal': {
      const text = literalText(scalarOf(expr.type), expr.value as number | boolean, printer.inConstant);
      return { text, loose: text.startsWith('-') };
    }
    case 'zero':
      return { text: zeroText(printer, expr.type) };
    case 'load':
      return { text: printer.place(expr.place) };
    case 'construct':
      return { text: printer.construct(expr.type, all(expr.parts)) };
    case 'member':
      return { text: printer.member(expr.of.type, printer.operand(expr.of), expr.index) };
    case 'swizzle':
      return { text: printer.operand(expr.of) + swizzleText(expr.components) };
    case 'unary':
      if (expr.operator === '!' && expr.type.kind === 'vector') return { text: call('not', all([expr.operand])) };
      return { text: `${expr.operator}${printer.operand(expr.operand)}`, loose: true };
    case 'binary':
      return printBinary(printer, expr);
    case 'select':
      return printSelect(printer, expr);
    case 'convert':
      return { text: call(printer.type(expr.type), all([expr.operand])) };
    case 'builtin':
      return { text: spellBuiltin(printer.dialect, expr, all(expr.args), printer.helper) };
    case 'call':
      return { text: call(printer.functionName(expr.callee), all(expr.args)) };
    default:
      throw new Error(`A ${expr.kind} expression reached the GLSL printer`);
  }
}

function zeroText(printer: GlslPrinter, type: Type): string {
  if (!('scalar' in type))
    return printer.construct(
      type,
      upTo(memberCount(type)!).map((index) => zeroText(printer, memberType(type, index))),
    );
  const zero = literalText(type.scalar, type.scalar === 'bool' ? false : 0, true);
  return type.kind === 'scalar' ? zero : call(printer.type(type), [zero]);
}

function printBinary(printer: GlslPrinter, { type, operator, left, right }: ExprOf<'binary'>): Printed {
  const applied = (name: string): Printed => ({ text: call(name, [printer.expr(left), printer.expr(right)]) });
  const scalar = scalarOf(type);
  if (type.kind === 'vector' && isComparison(operator)) return applied(VECTOR_COMPARISONS[operator]);
  if (type.kind === 'vector' && scalar === 'bool') {
    const [a, b] = [left, right].map((side) => call(printer.type(withScalar(type, 'u32')), [printer.expr(side)]));
    return { text: call(printer.type(type), [`${a} ${operator} ${b}`]) };
  }
  // GLSL defines an integer product that overflows only in ES and in later desktop versions. It is left plain in 4.30
  // too: drivers share one compiler between versions, and the defined `imulExtended` can crash Mesa's llvmpipe.
  const spelled = (scalar === 'bool' && BOOLEAN_OPERATORS[operator]) || operator;
  const first = printer.operand(left);
  return { text: `${first} ${spelled} ${printer.operand(right)}`, loose: true };
}

function printSelect(printer: GlslPrinter, { condition, ifTrue, ifFalse }: ExprOf<'select'>): Printed {
  if (condition.type.kind === 'scalar') {
    const [test, yes, no] = [condition, ifTrue, ifFalse].map((operand) => printer.operand(operand));
    return { text: `${test} ? ${yes} : ${no}`, loose: true };
  }
  return { text: call('mix', [printer.expr(ifFalse), printer.expr(ifTrue), printer.expr(condition)]) };
}
