import type { ComputeDialect } from '../../builtins/index.js';
import type { KernelInterface } from '../../../runtime/core/format.js';
import { defaultWorkgroupSizes } from '../../analysis/workgroup.js';
import { booleansAsWords } from '../../passes/lower/booleans.js';
import { guardBounds } from '../../passes/lower/bounds.js';
import { dropLogs } from '../../passes/lower/drop-logs.js';
import { addBufferStarts } from '../../passes/lower/buffer-starts.js';
import { floatAtomicsAsLoops } from '../../passes/lower/float-atomics.js';
import { loadThroughAliases } from '../../passes/lower/image-aliases.js';
import { addLaunchPrologue } from '../../passes/lower/launch.js';
import { packMemoryInGroups } from '../../passes/lower/packed/index.js';
import { COMPARISON_WORKAROUNDS } from '../../passes/workarounds/comparisons.js';
import { OPTIMISE } from '../../passes/optimise/index.js';
import { runPasses, type Pass } from '../../passes/run.js';
import { useUniformBlock } from '../../passes/lower/uniform-block.js';
import { zeroSharedMemory } from '../../passes/lower/zeros.js';
import type { Target, TargetName, TargetOptions } from '../target.js';
import { printCompute } from './compute.js';
import { builtinPasses, lastPasses } from './passes.js';
import { forHosts, reflect } from './reflection.js';
import { assertExpressible } from './refusals.js';
import { cachedIn } from '../../ir/collections.js';
import type { Kernel } from '../../ir/nodes.js';
import { storedSides } from '../../ir/formulas.js';

const sharedPasses = (described: KernelInterface, { optimize }: TargetOptions): Pass[] => [
  dropLogs,
  ...(optimize ? OPTIMISE : []),
  packMemoryInGroups,
  guardBounds({ lazySelect: true }),
  ...COMPARISON_WORKAROUNDS,
  booleansAsWords,
  floatAtomicsAsLoops,
  // After the guards, which read the buffers' lengths and must see indices without their starts.
  useUniformBlock(described),
  addBufferStarts(described),
];

/** Kernels after those passes, for the second dialect. Each build has an interface of its own. */
const sharedLowerings = new WeakMap<KernelInterface, Map<Kernel, Kernel>>();

const ownPasses = (dialect: ComputeDialect): Pass[] => [
  ...builtinPasses(dialect),
  addLaunchPrologue,
  zeroSharedMemory,
  ...lastPasses(dialect),
  ...(dialect === '310es' ? [loadThroughAliases] : []),
];

function computeTarget(name: TargetName, dialect: ComputeDialect): Target {
  return {
    name,
    cites: 'nothing',
    emit(kernel, described, options) {
      assertExpressible(kernel, dialect);
      // The last default is within the 128 invocations that every device has.
      const workgroupSize = kernel.workgroupSize ?? defaultWorkgroupSizes(kernel).at(-1)!;
      const shared = cachedIn(sharedLowerings, described, kernel, () =>
        runPasses({ ...kernel, workgroupSize }, sharedPasses(described, options)),
      );
      const lowered = runPasses(shared, ownPasses(dialect));
      const reflection = reflect(lowered, storedSides(workgroupSize));
      const text = printCompute(lowered, dialect, reflection);
      return { files: [{ suffix: `.${dialect}.comp`, text }], reflection: forHosts(lowered, reflection) };
    },
  };
}

export const glsl430 = computeTarget('glsl430', '430');
export const glsl310es = computeTarget('glsl310es', '310es');
