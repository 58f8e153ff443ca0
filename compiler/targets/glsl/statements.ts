import type { Statement, StatementOf } from '../../ir/nodes.js';
import type { GlslPrinter } from './printer.js';
import { braced, ifLines } from '../text.js';

export function statementLines(printer: GlslPrinter, statement: Statement): string[] {
  switch (statement.kind) {
    // GLSL's `const` would ask for a constant expression.
    case 'let':
    case 'var': {
      const declaration = printer.declare(statement.variable.type, printer.name(statement.variable));
      return ['isUnset' in statement ? `${declaration};` : `${declaration} = ${printer.expr(statement.value)};`];
    }
    case 'store':
      return [`${printer.place(statement.place)} = ${printer.expr(statement.value)};`];
    case 'if': {
      const { condition, then, otherwise } = statement;
      const chains = otherwise.length === 1 && otherwise[0].kind === 'if';
      return ifLines(printer.expr(condition), printer.block(then), printer.block(otherwise), chains);
    }
    case 'loop':
      return loopLines(printer, statement);
    case 'break':
    case 'continue':
      return [`${statement.kind};`];
    case 'return':
      return [statement.value ? `return ${printer.expr(statement.value)};` : 'return;'];
    default:
      throw new Error(`A ${statement.kind} statement reached the GLSL printer`);
  }
}

function loopLines(printer: GlslPrinter, { condition, body, continuing }: StatementOf<'loop'>): string[] {
  const test = condition ? printer.expr(condition) : 'true';
  const [lines, [step]] = [printer.block(body), printer.block(continuing)];
  return braced(step ? `for (; ${test}; ${step.replace(/;$/, '')})` : `while (${test})`, lines);
}
