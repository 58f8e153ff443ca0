import type { Block, Statement, StatementOf } from '../../ir/nodes.js';
import { someStatement } from '../../ir/walk.js';
import type { GlslPrinter } from './printer.js';
import { braced, indent } from './text.js';
import { isLarge, zeroingLines } from './zeros.js';

export function statementLines(printer: GlslPrinter, statement: Statement): string[] {
  switch (statement.kind) {
    // GLSL's `const` would ask for a constant expression.
    case 'let':
    case 'var': {
      const { variable, value } = statement;
      const name = printer.name(variable);
      const declaration = printer.declare(variable.type, name);
      if (value.kind !== 'zero' || !isLarge(value.type)) return [`${declaration} = ${printer.expr(value)};`];
      return [`${declaration};`, ...zeroingLines(printer, value.type, name)];
    }
    case 'store':
      return [`${printer.place(statement.place)} = ${printer.expr(statement.value)};`];
    case 'if':
      return ifLines(printer, statement);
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

function ifLines(printer: GlslPrinter, { condition, then, otherwise }: StatementOf<'if'>): string[] {
  const head = [`if (${printer.expr(condition)}) {`, ...indent(printer.block(then))];
  const rest = printer.block(otherwise);
  if (rest.length === 0) return [...head, '}'];
  const chains = otherwise.length === 1 && otherwise[0].kind === 'if' && rest[0].startsWith('if (');
  return chains ? [...head, `} else ${rest[0]}`, ...rest.slice(1)] : [...head, ...braced('} else', rest)];
}

/** Only a lone step: of several, NVIDIA's compiler may take some on the iteration that breaks. */
const fitsForHeader = ([step, ...more]: Block): boolean =>
  more.length === 0 && step?.kind === 'store' && step.place.root.space === 'local' && 'scalar' in step.place.type;

function loopLines(printer: GlslPrinter, loop: StatementOf<'loop'>): string[] {
  const condition = loop.condition && printer.expr(loop.condition);
  // Where a loop's only exit is in its body, SwiftShader's WebGL2 goes on changing the values of threads that have left.
  const head = condition ?? (printer.dialect === '300es' ? 'gl_VertexID >= 0' : 'true');
  const body = printer.block(loop.body);
  const continuing = printer.block(loop.continuing);
  if (!loop.breakIf && fitsForHeader(loop.continuing) && continuing.length === 1) {
    return braced(`for (; ${head}; ${continuing[0].replace(/;$/, '')})`, body);
  }

  const ending = loop.breakIf ? [...continuing, `if (${printer.expr(loop.breakIf)}) break;`] : continuing;
  const continues = someStatement(loop.body, (s) => s.kind === 'continue' && s.label === loop.label);
  if (!continues || ending.length === 0) return braced(`while (${head})`, [...body, ...ending]);

  // `continue` must not skip the ending, so each iteration starts with that of the iteration before.
  const again = printer.fresh('again');
  return braced(`for (bool ${again} = false; ${condition ? 'true' : head}; ${again} = true)`, [
    ...braced(`if (${again})`, ending),
    ...(condition ? [`if (!(${condition})) break;`] : []),
    ...body,
  ]);
}
