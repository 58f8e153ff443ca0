import { SAMPLED_FORMATS } from '../../../runtime/webgl2/program.js';
import type { ExprOf, StatementOf } from '../../ir/nodes.js';
import type { HostCall } from '../../passes/lower/cpu/host.js';
import { arrayText } from './arrays.js';
import { text } from './expressions.js';
import type { JsPrinter } from './printer.js';

const list = (codes: readonly string[]): string => codes.join(', ');
const asNumbers = (codes: readonly string[]): string => list(codes.map((code) => `+${code}`));

export function hostCallText(printer: JsPrinter, call: StatementOf<'host'>): string {
  const name = call.name as HostCall;
  const args = call.args.map((arg) => text(printer, arg, true));
  const [first, ...rest] = args;
  const array = call.array && arrayText(printer, call.array);
  // prettier-ignore
  switch (name) {
    case 'log': return `run.log(${first}, [${list(rest.slice(0, 3))}], [${asNumbers(rest.slice(3))}])`;
    case 'clear': return `${array}.fill(0)`;
    case 'firstZero': return `${array}.indexOf(0)`;
    case 'sampledFormat': {
      const image = printer.kernel.parameters[Number((call.args[0] as ExprOf<'literal'>).value)];
      return printer.perRun(`${image.name}_format`, `${JSON.stringify(SAMPLED_FORMATS)}.indexOf(${printer.resource(image)}.format)`);
    }
    case 'nextWorkgroup': return 'checker.nextWorkgroup()';
    case 'workgroupId': return `checker.workgroup[${first}]`;
    case 'orderThreads': return 'var threadOrder = checker.order()';
    case 'threadAt': return `threadOrder[${first}]`;
    case 'enterThread': return `checker.thread = ${first}`;
    case 'touch': return `checker.touch(${list(args)})`;
    case 'outOfRange': return `checker.outOfRange(${first}, [${list(rest.slice(0, rest.length / 2))}], [${list(rest.slice(rest.length / 2))}])`;
    case 'sharedBarrier': case 'bufferBarrier': case 'imageBarrier':
      return `checker.barrier(${printer.checkSite()}, '${name.replace('Barrier', '')}'${array ? `, ${array}` : ''})`;
    case 'notFinite': return `if (${first} * 0 !== 0) checker.notFinite(${printer.checkSite()}, ${list(args)})`;
    case 'zeroDivisor': return `if (${first} === 0) checker.zeroDivisor(${printer.checkSite()})`;
    case 'wrapped': return `if (${rest[1]} !== 0) checker.wrapped(${printer.checkSite()}, ${list(args)})`;
    case 'digitsUsed': return `if (Math.abs(${first}) >= 2 ** 24 && Math.abs(${first}) < ${rest[0]}) checker.lostDigits(${printer.checkSite()}, ${first})`;
    case 'ordered': return `if (${first} !== ${first}) checker.orderedNaN(${printer.checkSite()})`;
    case 'hugeBigint': return `if (Math.abs(${first}) > ${rest[0]}) checker.hugeBigint(${printer.checkSite()}, ${first})`;
    case 'step': return `checker.step(${printer.checkSite()})`;
    case 'runPhase': return `yield [${asNumbers(args)}]`;
    case 'poll': return `yield [-1, ${list(args)}]`;
    case 'answer': return `return ${first}`;
  }
}
