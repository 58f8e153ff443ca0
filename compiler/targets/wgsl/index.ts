import type { KernelInterface, WgslProgram } from '../../../runtime/core/format.js';
import { booleansAsWords } from '../../passes/lower/booleans.js';
import { guardBounds } from '../../passes/lower/bounds.js';
import { addBufferStarts } from '../../passes/lower/buffer-starts.js';
import { removeDeadCode } from '../../passes/optimise/dead-code.js';
import { expandBuiltins } from '../../passes/lower/expand-builtins.js';
import { floatAtomicsAsLoops } from '../../passes/lower/float-atomics.js';
import { fuseSquares } from '../../passes/optimise/fuse-squares.js';
import { flattenJumps } from '../../passes/lower/jumps.js';
import { addLaunchPrologue } from '../../passes/lower/launch.js';
import { mergeNestedBranches } from '../../passes/optimise/merge-branches.js';
import { separateComparisons } from '../../passes/workarounds/mixed-comparisons.js';
import { protectNegatedExtremes } from '../../passes/workarounds/negated-extremes.js';
import { DROP_CHECKS, SIMPLIFY } from '../../passes/optimise/index.js';
import { moveOwnElementsAsRows } from '../../passes/optimise/own-elements.js';
import { runPasses, type Pass } from '../../passes/run.js';
import { useUniformBlock } from '../../passes/lower/uniform-block.js';
import type { Target } from '../target.js';
import { bindingsOf } from './bindings.js';
import { avoidConstantErrors } from './constant-errors.js';
import { awaitZeroedMemory } from '../../passes/workarounds/first-barrier.js';
import { logsAsRecords } from './logs.js';
import { printWgsl } from './printer.js';
import { assertBindable, assertLoopsCanEnd, assertShallow } from './refusals.js';
import { splitDeepExpressions } from './shallow-expressions.js';
import { retryWeakExchanges } from './strong-exchange.js';
import { variantsOf } from './variants.js';

/** What each variant goes through. */
const lowering = (described: KernelInterface, optimize: boolean): Pass[] => [
  ...(optimize ? DROP_CHECKS : []),
  guardBounds({ lazySelect: false }),
  separateComparisons,
  booleansAsWords,
  floatAtomicsAsLoops,
  // After the float atomics, which make exchanges.
  retryWeakExchanges,
  // After the guards, which read the buffers' lengths and must see indices without their starts.
  useUniformBlock(described),
  addBufferStarts(described),
  awaitZeroedMemory,
  expandBuiltins('wgsl'),
  protectNegatedExtremes,
  addLaunchPrologue,
  flattenJumps,
  removeDeadCode,
  ...(optimize ? [mergeNestedBranches] : []),
  // Last, since any other pass might undo them.
  splitDeepExpressions,
  avoidConstantErrors,
];

export const wgsl: Target = {
  name: 'wgsl',
  cites: 'nothing',
  emit(source, described, { optimize }) {
    assertBindable(source);
    const prepared = runPasses(source, [
      logsAsRecords,
      ...(optimize ? [...SIMPLIFY, fuseSquares, moveOwnElementsAsRows, removeDeadCode] : []),
    ]);
    const shaders = variantsOf(prepared, optimize).map(({ kernel, suffix, ...shape }) => {
      const lowered = runPasses(kernel, lowering(described, optimize));
      assertShallow(lowered);
      assertLoopsCanEnd(lowered);
      return { lowered, suffix, shape, code: printWgsl(lowered, described) };
    });
    const program: WgslProgram = { variants: shaders.map(({ code, shape }) => ({ code, ...shape })) };
    const bindings = bindingsOf(shaders[0].lowered, described).map(({ binding, variable, access }) => ({
      binding,
      name: variable.name,
      kind: variable.space,
      access,
    }));
    return {
      files: shaders.map(({ suffix, code }) => ({ suffix, text: code })),
      reflection: {
        entryPoint: 'main',
        group: 0,
        bindings,
        variants: shaders.map(({ suffix, shape }) => ({ file: described.name + suffix, ...shape })),
      },
      program: { code: JSON.stringify(program), mappings: [] },
    };
  },
};
