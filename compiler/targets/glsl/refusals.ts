import type { ComputeDialect } from '../../builtins/index.js';
import { featuresOf } from '../../analysis/features.js';
import { diagnostic, DiagnosticError } from '../../diagnostics/diagnostic.js';
import type { Kernel } from '../../ir/nodes.js';
import type { ImageFormat, ImageType } from '../../ir/types.js';
import { walkStatements } from '../../ir/walk.js';
import { PROBLEMS } from './problems.js';
import { IMAGE_FORMATS } from './reflection.js';

const TITLES: Record<ComputeDialect, string> = { '430': 'GLSL 4.30', '310es': 'GLSL ES 3.10' };

const DESKTOP_ONLY = /^(rg|r8|r16)(?!ba)/;

/** Throws the located refusal if the kernel needs something that this version of GLSL lacks. */
export function assertExpressible(kernel: Kernel, dialect: ComputeDialect): void {
  const subgroups = featuresOf(kernel).get('subgroups');
  if (subgroups)
    throw new DiagnosticError(diagnostic(PROBLEMS.subgroups, subgroups, `${TITLES[dialect]} has no subgroups.`));
  walkStatements(kernel.body, (statement) => {
    if (statement.kind !== 'imageStore') return;
    const { name, type } = statement.image;
    const format = (type as ImageType).format as ImageFormat;
    if (format in IMAGE_FORMATS && (dialect === '430' || !DESKTOP_ONLY.test(format))) return;
    const message = `${TITLES[dialect]} cannot store to '${name}', an image of the format '${format}'.`;
    throw new DiagnosticError(diagnostic(PROBLEMS.storedFormat, statement.span, message));
  });
}
