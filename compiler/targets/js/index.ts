// The `cpu` target: JavaScript over typed arrays, with every vector, matrix and struct taken apart into scalars.
import { expandBuiltins } from '../../passes/lower/expand-builtins.js';
import { DROP_CHECKS, SIMPLIFY } from '../../passes/optimise/index.js';
import { runPasses, type Pass } from '../../passes/run.js';
import type { Target } from '../target.js';
import { isolatePolyfills } from './checked-builtins.js';
import { Code } from './code.js';
import { printChecked, printFast } from './program.js';
import { unrollShortLoops } from './short-loops.js';

const OPTIMISE_FOR_CPU: readonly Pass[] = [...SIMPLIFY, unrollShortLoops, ...DROP_CHECKS];

export const cpu: Target = {
  name: 'cpu',
  cites: 'spans',
  emit(kernel, described, { optimize, checkable }) {
    const out = new Code(kernel.span);
    out.block('', () => {
      const fast = runPasses(kernel, [...(optimize ? OPTIMISE_FOR_CPU : []), expandBuiltins('js')]);
      printFast(out, fast, kernel, described, optimize);
      if (!checkable) return;
      // Never optimised: each access and each operation must happen where the source has it.
      const checked = runPasses(kernel, [isolatePolyfills, expandBuiltins('js')]);
      out.block('checked:', () => printChecked(out, checked, kernel, described), '},');
    });
    const program = out.toScript();
    return { files: [{ suffix: '.cpu.js', text: `export default ${program.code};\n` }], reflection: {}, program };
  },
};
