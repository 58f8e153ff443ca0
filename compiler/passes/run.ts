import { checkBuiltinCall } from '../builtins/validate.js';
import { dump } from '../ir/dump.js';
import type { Kernel } from '../ir/nodes.js';
import { validate } from '../ir/validate.js';

export type Pass = (kernel: Kernel) => Kernel;

/** `1` validates the IR after each pass, and `lists` after each list of passes, which is much quicker. */
const validation = (): string | undefined => globalThis.process?.env.TYPEKERNEL_VALIDATE;

/** Runs the passes in order. */
export function runPasses(kernel: Kernel, passes: readonly Pass[]): Kernel {
  const result = passes.reduce((input, pass, position) => {
    const output = pass(input);
    if (validation() !== '1' || isUnchanged(input, output)) return output;
    return validated(output, `pass ${pass.name || `number ${position + 1}`}`);
  }, kernel);
  if (validation() !== 'lists' || isUnchanged(kernel, result)) return result;
  return validated(result, 'one of several passes, which TYPEKERNEL_VALIDATE=1 will name');
}

const isUnchanged = (before: Kernel, after: Kernel): boolean =>
  (Object.keys(after) as (keyof Kernel)[]).every((key) => after[key] === before[key]);

/** Gives the kernel back. With TYPEKERNEL_VALIDATE in the environment, it throws if the IR breaks a rule. */
export function validated(kernel: Kernel, madeBy: string): Kernel {
  try {
    if (validation()) validate(kernel, checkBuiltinCall);
    return kernel;
  } catch (cause) {
    throw new Error(`After ${madeBy}: ${(cause as Error).message}\n${dump(kernel)}`, { cause });
  }
}
