import type { Block, Label, Statement, StatementOf } from '../../ir/nodes.js';
import { walkStatements } from '../../ir/walk.js';
import { encode, elementText } from './arrays.js';
import { text } from './expressions.js';
import { hostCallText } from './host-calls.js';
import type { JsPrinter } from './printer.js';

export function printBody(printer: JsPrinter, body: Block): void {
  const { code, names } = printer;
  // A `continue` leaves a labelled block around the loop's body.
  const targets = { break: new Map<Label, string>(), continue: new Map<Label, string>() };
  walkStatements(body, (jump) => {
    if ((jump.kind === 'break' || jump.kind === 'continue') && !targets[jump.kind].has(jump.label))
      targets[jump.kind].set(jump.label, names.fresh(jump.kind === 'break' ? jump.label.name : 'iteration'));
  });

  function printBlock(block: Block, label?: string): void {
    if (label) return code.block(`${label}:`, () => printBlock(block));
    for (let k = 0; k < block.length; k++) {
      code.span = block[k].span;
      const head = countingHead(block[k], block[k + 1]);
      if (head) printLoop({ ...(block[++k] as StatementOf<'loop'>), continuing: [] }, head);
      else printStatement(block[k]);
    }
  }

  /** Engines drop more bounds checks where a counter is not wrapped. */
  function countingHead(start: Statement, loop?: Statement): string | undefined {
    if (start.kind !== 'var' || loop?.kind !== 'loop' || !loop.isCounted || !loop.condition) return undefined;
    const [step] = loop.continuing;
    if (step?.kind !== 'store' || step.place.root !== start.variable || step.value.kind !== 'binary') return undefined;
    const [name, by] = [printer.nameOf(start.variable), text(printer, step.value.right)];
    const next = by === '1' ? `${name}++` : `${name} += ${by}`;
    return `for (let ${name} = ${text(printer, start.value)}; ${text(printer, loop.condition)}; ${next})`;
  }

  function printLoop({ label, body: iteration, continuing, breakIf, span }: StatementOf<'loop'>, head: string): void {
    code.block(targets.break.has(label) ? `${targets.break.get(label)}: ${head}` : head, () => {
      printBlock(iteration, targets.continue.get(label));
      printBlock(continuing);
      code.span = span;
      if (breakIf) code.line(`if (${text(printer, breakIf)}) break;`);
    });
  }

  function printStatement(statement: Statement): void {
    switch (statement.kind) {
      case 'let':
      case 'var': {
        const [keyword, value] = [statement.kind === 'let' ? 'const' : 'let', text(printer, statement.value)];
        return code.line(`${keyword} ${printer.nameOf(statement.variable)} = ${value};`);
      }
      case 'loop':
        return printLoop(statement, statement.condition ? `while (${text(printer, statement.condition)})` : 'for (;;)');
      case 'store': {
        const { place, value } = statement;
        if (place.path.length === 0) return code.line(`${printer.nameOf(place.root)} = ${text(printer, value)};`);
        return code.line(`${elementText(printer, place)} = ${encode(printer, place.root, text(printer, value))};`);
      }
      case 'if':
        code.block(`if (${text(printer, statement.condition)})`, () => printBlock(statement.then));
        if (statement.otherwise.length > 0) code.block('else', () => printBlock(statement.otherwise));
        return;
      case 'block':
        return printBlock(statement.body, targets.break.get(statement.label));
      case 'break':
      case 'continue':
        return code.line(`break ${targets[statement.kind].get(statement.label)};`);
      case 'return':
        return code.line('return;');
      case 'host': {
        const call = hostCallText(printer, statement);
        return code.line(statement.result ? `const ${printer.nameOf(statement.result)} = ${call};` : `${call};`);
      }
      default:
        throw new Error(`A ${statement.kind} statement should not have reached the JavaScript printer`);
    }
  }

  printBlock(body);
}
