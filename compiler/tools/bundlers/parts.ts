// The parts of the runtime that a bundle may do without. Methods of a device reach them, so no bundler can shake them out.
import type { KernelInterface, Parameter } from '../../../runtime/core/format.js';
import { diagnostic, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { PROBLEMS } from '../../diagnostics/problems.js';
import type { EmittedKernel } from '../../pipeline.js';
import { SCALARS } from '../../../runtime/core/scalar-table.js';
import { layoutIn, scalarsIn } from '../../output/layout-text.js';

export interface PartRecord {
  /** Within runtime/, without the extension. All that they export is functions and classes. */
  readonly modules: readonly string[];
  /** Some text of each program that uses it has this: its own code, or the description of a kernel or struct. */
  readonly mention: RegExp;
  /** The same for a primitive's code. Otherwise it needs the part only for data that the program mentions. */
  readonly inPrimitive?: RegExp;
  readonly isNeededBy?: (kernel: KernelInterface) => boolean;
}

export type Part = 'graphs' | 'tuning' | 'images' | 'indirect' | 'interop' | 'logs' | 'f16' | 'composites' | 'arenas';

const isComposite = (parameter: Parameter): boolean =>
  parameter.kind !== 'image' && (parameter.kind === 'buffer' ? parameter.element : parameter.layout).kind !== 'scalar';

const splitsWords = (parameter: Parameter): boolean =>
  scalarsIn(layoutIn(parameter)).some((scalar) => SCALARS[scalar].size < 4);

export const NARROW = /\b(f16|[iu](8|16)|(vec|mat[234]x)[234]h)\b/;
export const WIDE = /\b[iuf]64\b/;
const method = (names: string): string => `(\\.\\s*|['"\`])(${names})\\b`;
/** A use of `createDevice` other than its import, and a call whose options can all be seen. */
const HIDDEN_OPTIONS = /\bcreateDevice\b(?!\s*(\(\s*(\)|\{(?![^;]*(\.\.\.|\]\s*:)))|[,}]))/.source;

export const PARTS: Record<Part, PartRecord> = {
  graphs: { modules: ['graph/load'], mention: new RegExp(method('graph')) },
  tuning: { modules: ['webgpu/load-tuning'], mention: new RegExp(`${method('tune')}|\\bprofile\\b|${HIDDEN_OPTIONS}`) },
  images: {
    modules: ['images/load'],
    mention: new RegExp(`${method('image|wrapImage')}|\\b(Image|Texture)([23]D|Cube)`),
    isNeededBy: ({ parameters }) => parameters.some(({ kind }) => kind === 'image'),
  },
  // The count is in a buffer of u32.
  indirect: { modules: ['core/indirect', 'webgpu/indirect'], mention: /\b(u32|indirect)\b/, inPrimitive: /indirect/ },
  interop: {
    modules: ['core/interop', 'webgpu/interop', 'webgpu/ledger'],
    mention: new RegExp(method('wrap|wrapImage|record')),
  },
  arenas: {
    modules: ['core/arena'],
    mention: new RegExp(`${method('subarray|wrap|graph')}|\\bcolumns\\b`),
    inPrimitive: /\.subarray\(/,
  },
  logs: {
    modules: ['webgpu/logs', 'core/log'],
    mention: /\blogSites['"]?\s*:(?!\s*\[\s*\])/,
    isNeededBy: ({ logSites }) => logSites.length > 0,
  },
  f16: {
    modules: ['core/halves', 'webgpu/unaligned'],
    mention: NARROW,
    isNeededBy: ({ parameters }) => parameters.some(splitsWords),
  },
  // Which primitives need them depends on the GPU and the length, so all refuse alike.
  composites: {
    modules: ['core/composites', 'core/unpack-composites', 'primitives/index'],
    mention: /\b(vec|mat[234]x)[234][a-z]\b|\bkind['"]?\s*:\s*['"`](vector|matrix|array|struct)\b/,
    inPrimitive: /./,
    isNeededBy: ({ parameters, columns }) => parameters.some(isComposite) || columns !== undefined,
  },
};

/** What every other part may call, and the primitives too. No option names it: it goes only from a program that has no use for any of those. */
export const BASICS: PartRecord = {
  modules: [
    'core/copies',
    'core/prepare',
    'core/sharing',
    'webgpu/far-start',
    'webgpu/overwrite',
    'webgpu/compile-ahead',
  ],
  mention: new RegExp(`${method('copy|clear|prepare|tune')}|${WIDE.source}|\\bthrows['"]?\\s*:`),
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
