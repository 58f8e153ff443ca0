import type { KernelInterface, Refusal } from '../../runtime/core/format.js';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { locate } from '../ir/span.js';
import type { EmittedKernel } from '../pipeline.js';
import type { TargetName } from '../targets/target.js';

/** Raised when the reflection JSON changes in a way that an older reader would misread. */
const REFLECTION_VERSION = 1;

/** What a host needs to know to run a kernel's shader files. */
export interface Reflection extends KernelInterface {
  readonly version: number;
  /** For each target that took the kernel: its own description, and the names of its files, which lie beside this one. */
  readonly targets: {
    readonly [Name in TargetName]?: { readonly files: readonly string[]; readonly [key: string]: unknown };
  };
  /** For each target that refused the kernel: where and why. */
  readonly refusals: { readonly [Name in TargetName]?: Refusal & { readonly code: string; readonly fix: string } };
}

export const refusalOf = ({ span, message }: Diagnostic): Refusal => ({ ...locate(span), reason: message });

export function reflectionOf({ described, outputs, refusals }: EmittedKernel): Reflection {
  return {
    version: REFLECTION_VERSION,
    ...described,
    targets: Object.fromEntries(
      [...outputs].map(([name, { files, reflection }]) => [
        name,
        { files: files.map(({ suffix }) => described.name + suffix), ...reflection },
      ]),
    ),
    refusals: Object.fromEntries(
      [...refusals].map(([name, refusal]) => [name, { ...refusalOf(refusal), code: refusal.code, fix: refusal.fix }]),
    ),
  };
}
