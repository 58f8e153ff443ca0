import { featuresOf } from '../../analysis/features.js';
import { diagnostic, DiagnosticError } from '../../diagnostics/diagnostic.js';
import type { Kernel } from '../../ir/nodes.js';
import { PROBLEMS } from './problems.js';

/** Throws the located refusal if the kernel needs something that WebGL2 lacks. */
export function assertRunnable(kernel: Kernel): void {
  const subgroups = featuresOf(kernel).get('subgroups');
  if (subgroups) throw new DiagnosticError(diagnostic(PROBLEMS.subgroups, subgroups, 'WebGL2 has no subgroups.'));
}
