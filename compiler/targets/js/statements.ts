import { logStatements } from '../../analysis/interface.js';
import type { Block, Expr, Statement, StatementOf } from '../../ir/nodes.js';
import { printAtomic } from './atomics.js';
import { bare } from './code.js';
import { evaluate } from './expressions.js';
import { storeTexel } from './images.js';
import { declareVariable, storePlace } from './places.js';
import { rounded } from './rounding.js';
import type { Unit } from './unit.js';

/** Prints a `return`. */
export type Return = (value?: Expr) => void;

/** What a schedule does differently from a thread. */
export interface ScheduleHooks {
  /** Prints the statement and gives true, or leaves it alone. */
  statement(statement: Statement): boolean;
  /** Before a loop; what it gives prints the start of each turn. `leave` spells the jump out of it. */
  loop(loop: StatementOf<'loop'>): (leave: () => string) => void;
}

export function printBlock(unit: Unit, block: Block, onReturn: Return, hooks?: ScheduleHooks): void {
  const nested = (inner: Block) => (): void => printBlock(unit, inner, onReturn, hooks);
  for (const statement of block) {
    unit.code.span = statement.span;
    if (hooks?.statement(statement)) continue;
    switch (statement.kind) {
      case 'let':
      case 'var':
        declareVariable(unit, statement.variable, statement.value);
        break;
      case 'store':
        storePlace(unit, statement.place, statement.value);
        break;
      case 'if':
        unit.code.block(`if (${condition(unit, statement.condition)})`, nested(statement.then));
        if (statement.otherwise.length > 0) unit.code.block('else', nested(statement.otherwise));
        break;
      case 'loop':
        printLoop(unit, statement, nested, hooks);
        break;
      case 'block':
        withLabel(unit, statement.label.name, (leave) => {
          unit.targets.set(statement.label, { break: leave });
          nested(statement.body)();
        });
        break;
      case 'break':
      case 'continue':
        unit.code.line(unit.targets.get(statement.label)![statement.kind]!());
        break;
      case 'return':
        onReturn(statement.value);
        break;
      case 'atomic':
        printAtomic(unit, statement);
        break;
      case 'imageStore':
        storeTexel(unit, statement);
        break;
      case 'log':
        printLog(unit, statement);
        break;
      default:
        throw new Error(`The cut left a ${statement.kind} in a thread's code`);
    }
  }
}

const condition = (unit: Unit, expr: Expr): string => bare(evaluate(unit, expr)[0].code);

/** Prints code, and puts it in a labelled block if it asks for the jump that leaves it. */
export function withLabel(unit: Unit, wanted: string, print: (leave: () => string) => void): void {
  let label: string | undefined;
  const [code] = unit.capture(() => print(() => `break ${(label ??= unit.names.fresh(wanted))};`));
  if (label) unit.code.block(`${label}:`, () => unit.code.append(code));
  else unit.code.append(code);
}

function printLoop(
  unit: Unit,
  loop: StatementOf<'loop'>,
  nested: (block: Block) => () => void,
  hooks?: ScheduleHooks,
): void {
  const { span, label } = loop;
  let name: string | undefined;
  const leave = (): string => `break ${(name ??= unit.names.fresh(label.name))};`;
  const startTurn = hooks?.loop(loop);
  const [testLines, test] = unit.capture(() => loop.condition && evaluate(unit, loop.condition)[0].code);
  const [turn] = unit.capture(() => {
    unit.code.append(testLines);
    if (!testLines.isEmpty) unit.code.line(`if (!${test}) break;`);
    if (startTurn) startTurn(leave);
    else unit.probes?.step();
    withLabel(unit, 'turn', (next) => {
      unit.targets.set(label, { break: leave, continue: next });
      nested(loop.body)();
    });
    nested(loop.continuing)();
    unit.code.span = span;
    if (loop.breakIf) unit.code.line(`if (${condition(unit, loop.breakIf)}) break;`);
  });
  const head = test && testLines.isEmpty ? `while (${bare(test)})` : 'for (;;)';
  unit.code.block(name ? `${name}: ${head}` : head, () => unit.code.append(turn));
}

function printLog(unit: Unit, { parts, span }: StatementOf<'log'>): void {
  const site = logStatements(unit.source).findIndex((statement) => statement.span === span);
  const scalars = parts.flatMap((part) => (typeof part === 'string' ? [] : evaluate(unit, part)));
  const thread = unit.input('globalId').map(({ code }) => bare(code));
  unit.code.line(
    `run.log(${site}, [${thread.join(', ')}], [${scalars.map((x) => `+${rounded(x).code}`).join(', ')}]);`,
  );
}
