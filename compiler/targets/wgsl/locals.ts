// WGSL promises each function only so much room for its variables. Dawn and wgpu allow more, and WebKit does not.
import { GUARANTEED_LOCAL_BYTES } from '../../../runtime/constants/format.js';
import { bytesOf, variablesIn } from '../../analysis/locals.js';
import { diagnostic, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Kernel, Variable } from '../../ir/nodes.js';
import { allBodies } from '../../ir/walk.js';
import type { TargetOutput } from '../target.js';
import { PROBLEMS } from './problems.js';

/** The size of one whose length is a `Const` is not known yet. A checked device counts those. */
function sizeOf(variable: Variable): number {
  const bytes = bytesOf(variable);
  return typeof bytes === 'number' ? bytes : 0;
}

export const localBytesOf = (kernel: Kernel): number =>
  Math.max(...allBodies(kernel).map((body) => variablesIn(body).reduce((sum, each) => sum + sizeOf(each), 0)));

/** At the kernel's largest variable. */
export function largeLocals(kernel: Kernel, output?: TargetOutput): Diagnostic[] {
  const bytes = output?.localBytes ?? 0;
  if (bytes <= GUARANTEED_LOCAL_BYTES) return [];
  const [largest] = allBodies(kernel)
    .flatMap(variablesIn)
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const message = `Kernel \`${kernel.name}\` has ${bytes} bytes of variables in one function. WGSL guarantees ${GUARANTEED_LOCAL_BYTES}, and Safari rejects more`;
  return [diagnostic(PROBLEMS.largeLocals, largest?.span ?? kernel.span, message)];
}
