// In GLSL ES, arithmetic on a value of medium precision and a literal may have only 16 bits. A function's parameter has
// full precision.
import { SCALARS } from '../../../runtime/core/scalar-table.js';
import { binary, builtin, filled } from '../../ir/build.js';
import { functionCaller } from '../../ir/functions.js';
import type { Kernel } from '../../ir/nodes.js';
import { rewriteKernelExpressions } from '../../ir/rewrite.js';
import type { ImageType } from '../../ir/types.js';
import { narrowKindOf } from '../../memory/texels.js';

/** WebGPU's compatibility mode runs on GLSL ES, where `unpack2x16float` has medium precision. */
export function widenUnpackedHalves(kernel: Kernel): Kernel {
  const call = functionCaller(kernel.span);
  return rewriteKernelExpressions(kernel, (expr) =>
    expr.kind === 'builtin' && expr.name === 'loadHalves' ? call('widen', [expr], ([halves]) => halves) : expr,
  );
}

/** Mesa takes a load's precision from the image's format. It also rounds a fraction to a half, which still tells its step. */
export function widenNarrowTexels(kernel: Kernel): Kernel {
  const call = functionCaller(kernel.span);
  return rewriteKernelExpressions(kernel, (expr) => {
    if (expr.kind !== 'imageLoad') return expr;
    const { format } = expr.image.type as ImageType;
    if (format === 'sampled' || format.includes('32')) return expr;
    if (!format.endsWith('norm')) return call('widen', [expr], ([texel]) => texel);
    const steps = filled(expr.type, SCALARS[narrowKindOf(format)!].range![1]);
    return call(`widen ${format}`, [expr], ([texel]) =>
      binary('/', builtin('round', texel.type, binary('*', texel, steps)), steps),
    );
  });
}
