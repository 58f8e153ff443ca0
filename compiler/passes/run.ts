import { checkBuiltinCall } from '../builtins/validate.js';
import { dump } from '../ir/dump.js';
import type { Kernel } from '../ir/nodes.js';
import { validate } from '../ir/validate.js';

export type Pass = (kernel: Kernel) => Kernel;

const isValidating = (): boolean => globalThis.process?.env.TYPEKERNEL_VALIDATE === '1';

/** Runs the passes in order, and validates the result of each. */
export function runPasses(kernel: Kernel, passes: readonly Pass[]): Kernel {
  return passes.reduce((input, pass, position) => {
    const output = pass(input);
    return isUnchanged(input, output) ? output : validated(output, `pass ${pass.name || `number ${position + 1}`}`);
  }, kernel);
}

const isUnchanged = (before: Kernel, after: Kernel): boolean =>
  (Object.keys(after) as (keyof Kernel)[]).every((key) => after[key] === before[key]);

/** Gives the kernel back. With TYPEKERNEL_VALIDATE=1 in the environment, it throws if the IR breaks a rule. */
export function validated(kernel: Kernel, madeBy: string): Kernel {
  try {
    if (isValidating()) validate(kernel, checkBuiltinCall);
    return kernel;
  } catch (cause) {
    throw new Error(`After ${madeBy}: ${(cause as Error).message}\n${dump(kernel)}`, { cause });
  }
}
