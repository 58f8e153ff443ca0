import type { Block, Label, Statement, StatementOf } from '../../ir/nodes.js';
import { declaredBy, expressionsOf, operandsOf, walkStatements } from '../../ir/walk.js';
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
    block.forEach((statement, k) => {
      code.span = statement.span;
      const next = block[k + 1];
      if (statement.kind === 'loop')
        printLoop(statement, statement.isCounted ? countingHead(block[k - 1], statement) : undefined);
      else if (next?.kind !== 'loop' || !next.isCounted) printStatement(statement);
    });
  }

  /** Engines drop more bounds checks where a counter is not wrapped. */
  function countingHead(counter: Statement, { condition, continuing: [step] }: StatementOf<'loop'>): string {
    const [name, start] = [printer.nameOf(declaredBy(counter)!), text(printer, expressionsOf(counter)[0])];
    const by = text(printer, operandsOf(expressionsOf(step)[0])[1]);
    return `for (let ${name} = ${start}; ${text(printer, condition!)}; ${name}${by === '1' ? '++' : ` += ${by}`})`;
  }

  function printLoop(
    { label, condition, body: iteration, continuing, breakIf, span }: StatementOf<'loop'>,
    counting?: string,
  ): void {
    const head = counting ?? (condition ? `while (${text(printer, condition)})` : 'for (;;)');
    code.block(targets.break.has(label) ? `${targets.break.get(label)}: ${head}` : head, () => {
      printBlock(iteration, targets.continue.get(label));
      if (!counting) printBlock(continuing);
      code.span = span;
      if (breakIf) code.line(`if (${text(printer, breakIf)}) break;`);
    });
  }

  function printStatement(statement: Statement): void {
    switch (statement.kind) {
      case 'let':
      case 'var': {
        const value = text(printer, statement.value);
        return code.line(
          `${statement.kind === 'let' ? 'const' : 'let'} ${printer.nameOf(statement.variable)} = ${value};`,
        );
      }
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
      case 'host':
        return code.line(
          `${statement.result ? `const ${printer.nameOf(statement.result)} = ` : ''}${hostCallText(printer, statement)};`,
        );
      default:
        throw new Error(`A ${statement.kind} statement should not have reached the JavaScript printer`);
    }
  }

  printBlock(body);
}
