// Scripts that a backend runs on the host to steer a kernel's phases elsewhere. They read only the uniform block.
import type { KernelInterface } from '../../../runtime/core/format.js';
import { read } from '../../ir/build.js';
import type { Block, Expr, Kernel } from '../../ir/nodes.js';
import { expandBuiltins } from '../../passes/lower/expand-builtins.js';
import type { Cut } from '../../passes/lower/cut/index.js';
import { Code } from './code.js';
import { evaluate } from './expressions.js';
import { indexedVariables } from './places.js';
import { rounded } from './rounding.js';
import { printBlock } from './statements.js';
import { Unit } from './unit.js';

function printScript(
  head: string,
  kernel: Kernel,
  described: KernelInterface,
  source: Block,
  print: (unit: Unit, body: Block) => void,
): string {
  const { body } = expandBuiltins('js')({ ...kernel, body: source });
  const unit = new Unit(kernel, kernel, described, indexedVariables([body]), true);
  print(unit, body);
  const out = new Code(kernel.span);
  out.block(`${head} (uniforms)`, () => {
    unit.printOuter(out);
    out.append(unit.setup);
    out.append(unit.code);
  });
  return out.toScript().code;
}

/**
 * A generator that yields `[phase, ...scalars]` for each phase to run: its position in `cut.phases`, then its common
 * variables. Before each turn of a polled loop it yields `[-1, turn, hasOwnExit]`, and leaves the loop if given true.
 */
export function scheduleScript(kernel: Kernel, described: KernelInterface, cut: Cut): string {
  const numbers = new Map([...cut.phases.keys()].map((label, index) => [label, index]));
  return printScript('function*', kernel, described, cut.schedule, (unit, body) => {
    printBlock(unit, body, () => unit.code.line('return;'), {
      statement(statement) {
        if (statement.kind !== 'block' || !numbers.has(statement.label)) return statement.kind === 'barrier';
        const scalars = cut.phases.get(statement.label)!.common.flatMap((variable) => evaluate(unit, read(variable)));
        unit.code.line(
          `yield [${[numbers.get(statement.label), ...scalars.map(({ code }) => `+${code}`)].join(', ')}];`,
        );
        return true;
      },
      loop({ label, condition, breakIf }) {
        const turns = cut.polled.has(label) && unit.declare('let', 'turns', '0');
        return (leave) =>
          turns && unit.code.line(`if (yield [-1, ++${turns}, ${condition || breakIf ? 1 : 0}]) ${leave()}`);
      },
    });
  });
}

/** A function that gives one scalar. */
export function hostScript(kernel: Kernel, described: KernelInterface, value: Expr): string {
  return printScript('function', kernel, described, [{ kind: 'return', value, span: kernel.span }], (unit, body) => {
    printBlock(unit, body, (result) => unit.code.line(`return ${rounded(evaluate(unit, result!)[0]).code};`));
  });
}
