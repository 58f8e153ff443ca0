import type { ComputeDialect } from '../../builtins/index.js';
import { accessesOf } from '../../analysis/access.js';
import { featuresOf } from '../../analysis/features.js';
import { diagnostic, DiagnosticError } from '../../diagnostics/diagnostic.js';
import type { Kernel } from '../../ir/nodes.js';
import { PROBLEMS } from './problems.js';

const TITLES: Record<ComputeDialect, string> = { '430': 'GLSL 4.30', '310es': 'GLSL ES 3.10' };

/** Throws the located refusal if the kernel needs something that this version of GLSL lacks. */
export function assertExpressible(kernel: Kernel, dialect: ComputeDialect): void {
  const subgroups = featuresOf(kernel).get('subgroups');
  if (subgroups)
    throw new DiagnosticError(diagnostic(PROBLEMS.subgroups, subgroups, `${TITLES[dialect]} has no subgroups.`));
  if (dialect !== '310es') return;
  for (const [{ name, type, span }, access] of accessesOf(kernel.body)) {
    if (type.kind !== 'image' || access !== 'read-write' || type.format.startsWith('r32')) continue;
    const message = `${TITLES[dialect]} cannot both load and store '${name}', an image of the format '${type.format}'.`;
    throw new DiagnosticError(diagnostic(PROBLEMS.readWriteImage, span, message));
  }
}
