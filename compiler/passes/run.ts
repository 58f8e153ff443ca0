import { dump } from '../ir/dump.js';
import type { Kernel } from '../ir/nodes.js';
import { validate } from '../ir/validate.js';

export type Pass = (kernel: Kernel) => Kernel;

/** Runs the passes in order. With TYPEKERNEL_VALIDATE=1 in the environment, it validates the result of each. */
export function runPasses(kernel: Kernel, passes: readonly Pass[]): Kernel {
  const validating = globalThis.process?.env.TYPEKERNEL_VALIDATE === '1';
  return passes.reduce((input, pass, position) => {
    const output = pass(input);
    if (validating) validateOutput(output, pass.name || `number ${position + 1}`);
    return output;
  }, kernel);
}

function validateOutput(kernel: Kernel, passName: string): void {
  try {
    validate(kernel);
  } catch (cause) {
    throw new Error(`After pass ${passName}: ${(cause as Error).message}\n${dump(kernel)}`, { cause });
  }
}
