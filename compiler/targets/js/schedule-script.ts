// Scripts that a backend runs on the host to steer a kernel's phases elsewhere. They read only the uniform block.
import type { KernelInterface } from '../../../runtime/core/format.js';
import { int, plus } from '../../ir/arithmetic.js';
import { read } from '../../ir/build.js';
import { Emitter, lowerStatements } from '../../ir/emitter.js';
import type { Block, Expr, Kernel } from '../../ir/nodes.js';
import { assign, when } from '../../ir/statements.js';
import { BOOL } from '../../ir/types.js';
import { askHost, callHost } from '../../passes/lower/cpu/host.js';
import { toScalarCode } from '../../passes/lower/cpu/index.js';
import type { Cut } from '../../passes/lower/cut/index.js';
import { expandBuiltins } from '../../passes/lower/expand-builtins.js';
import { runPasses } from '../../passes/run.js';
import { Code } from './code.js';
import { JsPrinter } from './printer.js';

function printScript(head: string, kernel: Kernel, described: KernelInterface, body: Block): string {
  const passes = [expandBuiltins('js'), ...toScalarCode(described, { everyStep: true })];
  const printer = new JsPrinter(runPasses({ ...kernel, body }, passes), described);
  const out = new Code(kernel.span);
  out.block(`${head} (uniforms)`, () => {
    printer.appendLoad(out);
    printer.appendRun(out);
  });
  return out.text;
}

/**
 * A generator that yields `[phase, ...scalars]` for each phase to run: its position in `cut.phases`, then its common
 * variables. Before each iteration of a polled loop it yields `[-1, iteration, hasOwnExit]`, and leaves the loop if
 * given true.
 */
export function scheduleScript(kernel: Kernel, described: KernelInterface, cut: Cut): string {
  const phases = [...cut.phases];
  const body = lowerStatements(cut.schedule, (statement, out) => {
    const { span } = statement;
    if (statement.kind === 'barrier') return [];
    const number = statement.kind === 'block' ? phases.findIndex(([label]) => label === statement.label) : -1;
    if (number >= 0) return callHost('runPhase', [number, ...phases[number][1].common.map(read)], span);
    if (statement.kind !== 'loop' || !cut.polled.has(statement.label)) return statement;
    const { label, condition, breakIf } = statement;
    const iterations = out.local('iterations', int(0));
    const poll = new Emitter(span, [assign(iterations, plus(read(iterations), 1), span)]);
    const allLeft = askHost(
      poll,
      'allLeft',
      callHost('poll', [read(iterations), condition || breakIf ? 1 : 0], span),
      BOOL,
    );
    return {
      ...statement,
      body: [...poll.statements, when(allLeft, [{ kind: 'break', label, span }], span), ...statement.body],
    };
  });
  return printScript('function*', kernel, described, body);
}

/** A function that gives one scalar. */
export const hostScript = (kernel: Kernel, described: KernelInterface, value: Expr): string =>
  printScript('function', kernel, described, [callHost('answer', [value], kernel.span)]);
