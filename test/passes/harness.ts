// Shows what a pass does to a small kernel. After a deliberate change, `npx vitest run test/passes -u` rewrites the dumps.
import * as api from 'typekernel';
import { dump } from '../../compiler/ir/dump.js';
import type { Kernel } from '../../compiler/ir/nodes.js';
import { runPasses, type Pass } from '../../compiler/passes/run.js';
import { lowerKernels } from '../support/compile.js';

const TYPES = ['Atomic', 'Columns', 'Const', 'FixedArray', 'Image2D', 'Texture2D', 'Texture3D'];

/** The front end's IR for the arguments of `kernel(…)`. What they name of the package is imported. */
export async function irOf(source: string, declarations = ''): Promise<Kernel> {
  const words = new Set(`kernel ${declarations} ${source}`.match(/\w+/g));
  const names = [...Object.keys(api), ...TYPES].filter((name) => words.has(name));
  const text = `import { ${names.join(', ')} } from 'typekernel'; ${declarations}; export const k = kernel(${source});`;
  return (await lowerKernels(text)).k;
}

export interface Setting {
  /** Source that stands before the kernel. */
  readonly declarations?: string;
  /** The passes that must run first. */
  readonly after?: readonly Pass[];
}

/** The dumps before and after the pass, for an inline snapshot. Both are validated, and they must differ. */
export async function beforeAndAfter(pass: Pass, source: string, { declarations, after = [] }: Setting = {}) {
  const input = runPasses(await irOf(source, declarations), after);
  const [before, result] = [dump(input), dump(runPasses(input, [pass]))];
  if (result === before) throw new Error(`The pass leaves this kernel as it is:\n${before}`);
  return `\n${before}\n⇩\n${result}\n`;
}
