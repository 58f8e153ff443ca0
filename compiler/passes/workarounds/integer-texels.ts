// An integer that is too large for its image's format should be clamped, but some drivers keep its low bits.
import type { Kernel } from '../../ir/nodes.js';
import { rewriteStatements } from '../../ir/rewrite.js';
import type { ImageFormat, ImageType } from '../../ir/types.js';
import { clampToFormat } from '../../memory/texels.js';

export function clampIntegerTexels(kernel: Kernel): Kernel {
  const body = rewriteStatements(kernel.body, (statement) => {
    if (statement.kind !== 'imageStore') return statement;
    const { format } = statement.image.type as ImageType;
    return { ...statement, texel: clampToFormat(format as ImageFormat, statement.texel) };
  });
  return { ...kernel, body };
}
