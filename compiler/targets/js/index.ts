// The `cpu` target: JavaScript over typed arrays. A kernel has two programs, fast and checked. Each has a function that
// loads it and gives the function that runs it.
import type { KernelInterface } from '../../../runtime/core/format.js';
import type { Kernel } from '../../ir/nodes.js';
import { layoutOf } from '../../memory/layout.js';
import { toScalarCode } from '../../passes/lower/cpu/index.js';
import { loopAsChecked, loopOverLaunch } from '../../passes/lower/cpu/launch-loops.js';
import { logsAsHostCalls } from '../../passes/lower/cpu/host.js';
import { atomicsAsStores } from '../../passes/lower/cpu/plain-atomics.js';
import { CheckSites, probeAccesses, probeLoops } from '../../passes/lower/cpu/probe-accesses.js';
import { probeArithmetic } from '../../passes/lower/cpu/probe-arithmetic.js';
import { probeFloats } from '../../passes/lower/cpu/probe-floats.js';
import { probeWraps } from '../../passes/lower/cpu/probe-wraps.js';
import { unrollShortLoops } from '../../passes/lower/cpu/short-loops.js';
import { expandUniformLoads } from '../../passes/lower/cut/index.js';
import { expandBuiltins } from '../../passes/lower/expand-builtins.js';
import { DROP_CHECKS, SIMPLIFY } from '../../passes/optimise/index.js';
import { runPasses, type Pass } from '../../passes/run.js';
import type { Target } from '../target.js';
import { Code } from './code.js';
import { JsPrinter } from './printer.js';
import { lowerBigints } from '../../passes/lower/wide/bigints.js';
import { probeBigints } from '../../passes/lower/cpu/probe-bigints.js';

const fastPasses = (source: Kernel, described: KernelInterface, optimize: boolean): Pass[] => [
  lowerBigints,
  ...(optimize ? [...SIMPLIFY, unrollShortLoops, ...DROP_CHECKS] : []),
  expandBuiltins('js'),
  logsAsHostCalls(source),
  atomicsAsStores,
  loopOverLaunch(described, { optimize }),
  ...toScalarCode(described, { everyStep: !optimize }),
];

/** Nothing here optimises: each access and each operation must happen where the source has it. */
const checkedPasses = (source: Kernel, described: KernelInterface, sites: CheckSites): Pass[] => [
  // First, since a probe in a loop's condition moves that into the body, and the test that ends a loop is no step.
  probeLoops,
  probeWraps,
  probeFloats,
  probeBigints,
  // These two go before any pass adds accesses of its own, or takes the source's apart.
  expandUniformLoads,
  probeAccesses(described, sites),
  // After the probes, which the library's functions do without.
  lowerBigints,
  logsAsHostCalls(source),
  atomicsAsStores,
  loopAsChecked,
  // After the passes that write out the sums of atomics and subgroups.
  probeArithmetic,
  expandBuiltins('js'),
  ...toScalarCode(described, { everyStep: true }),
];

export const cpu: Target = {
  name: 'cpu',
  cites: 'spans',
  emit(source, described, { optimize, checkable }) {
    const out = new Code(source.span);
    const printLoader = (head: string, passes: readonly Pass[], sites?: CheckSites): void => {
      const printer = new JsPrinter(runPasses(source, passes), described, sites);
      const printRun = (): void => {
        out.line('const { uniforms } = run;');
        printer.appendRun(out);
      };
      const printLoad = (): void => {
        printer.appendLoad(out);
        out.block(`return function ${printer.names.fresh(source.name)}(run)`, printRun, '};');
      };
      out.block(head, printLoad, '},');
    };
    const printChecked = (): void => {
      const sites = new CheckSites();
      printLoader(
        described.constants ? 'load(checker, evaluate$)' : 'load(checker)',
        checkedPasses(source, described, sites),
        sites,
      );
      out.line(`sites: ${dataLiteral(sites.list)},`);
      out.line(`shared: ${dataLiteral(source.shared.map(({ name, type }) => ({ name, layout: layoutOf(type) })))},`);
    };
    out.block('', () => {
      printLoader(described.constants ? 'load(evaluate$)' : 'load()', fastPasses(source, described, optimize));
      if (checkable) out.block('checked:', printChecked, '},');
    });
    const program = out.toScript();
    return { files: [{ suffix: '.cpu.js', text: `export default ${program.code};\n` }], reflection: {}, program };
  },
};

/** JSON that is also safe inside an HTML script element. */
const dataLiteral = (data: unknown): string => JSON.stringify(data).replaceAll('<', '\\u003c');
