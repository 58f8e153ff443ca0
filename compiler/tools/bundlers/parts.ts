// The parts of the runtime that a bundle may do without. Methods of a device reach them, so no bundler can shake them out.
import type { KernelInterface, Parameter } from '../../../runtime/core/format.js';
import { diagnostic, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { PROBLEMS } from '../../diagnostics/problems.js';
import type { EmittedKernel } from '../../pipeline.js';
import { SCALARS } from '../../../runtime/core/scalar-table.js';
import { layoutIn, scalarsIn } from '../../output/layout-text.js';

interface PartRecord {
  /** Within runtime/, without the extension. All that they export is functions and classes. */
  readonly modules: readonly string[];
  readonly isNeededBy?: (kernel: KernelInterface) => boolean;
}

export type Part = 'graphs' | 'tuning' | 'images' | 'indirect' | 'interop' | 'logs' | 'f16' | 'composites' | 'arenas';

const isComposite = (parameter: Parameter): boolean =>
  parameter.kind !== 'image' && (parameter.kind === 'buffer' ? parameter.element : parameter.layout).kind !== 'scalar';

const splitsWords = (parameter: Parameter): boolean =>
  scalarsIn(layoutIn(parameter)).some((scalar) => SCALARS[scalar].size < 4);

export const PARTS: Record<Part, PartRecord> = {
  graphs: { modules: ['graph/load'] },
  tuning: { modules: ['webgpu/load-tuning'] },
  images: {
    modules: ['images/load'],
    isNeededBy: ({ parameters }) => parameters.some(({ kind }) => kind === 'image'),
  },
  indirect: { modules: ['core/indirect', 'webgpu/indirect'] },
  interop: { modules: ['core/interop', 'webgpu/interop', 'webgpu/ledger'] },
  arenas: { modules: ['core/arena'] },
  logs: { modules: ['webgpu/logs', 'core/log'], isNeededBy: ({ logSites }) => logSites.length > 0 },
  f16: { modules: ['core/halves', 'webgpu/unaligned'], isNeededBy: ({ parameters }) => parameters.some(splitsWords) },
  // Which primitives need them depends on the GPU and the length, so all refuse alike.
  composites: {
    modules: ['core/composites', 'core/unpack-composites', 'primitives/index'],
    isNeededBy: ({ parameters, columns }) => parameters.some(isComposite) || columns !== undefined,
  },
};

export function partNames(names: readonly string[]): Part[] {
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown === undefined) return names as Part[];
  throw new RangeError(
    `There is no part ${JSON.stringify(unknown)} to omit. The parts are ${Object.keys(PARTS).join(', ')}.`,
  );
}

/** An error for each omitted part that the kernel cannot run without. */
export function omittedNeeds({ kernel, described }: EmittedKernel, omit: readonly Part[]): Diagnostic[] {
  return omit
    .filter((part) => PARTS[part].isNeededBy?.(described))
    .map((part) =>
      diagnostic(PROBLEMS.omitted, kernel.span, `Kernel \`${kernel.name}\` needs '${part}', which the bundle omits.`),
    );
}
