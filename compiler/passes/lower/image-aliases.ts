import { imagesUpdatedInPlace } from '../../analysis/images.js';
import type { Kernel, Variable } from '../../ir/nodes.js';
import { rewriteExpressions } from '../../ir/rewrite.js';

/**
 * OpenGL ES lets one binding both load and store only the r32 formats. Any other such image gets a second binding, for
 * its loads. Runs last, since to other passes the two would be different images.
 */
export function loadThroughAliases(kernel: Kernel): Kernel {
  const aliases = new Map(
    imagesUpdatedInPlace(kernel).map((image): [Variable, Variable] => [
      image,
      { ...image, name: `${image.name}_loads`, aliasOf: image },
    ]),
  );
  if (aliases.size === 0) return kernel;
  const body = rewriteExpressions(kernel.body, (expr) =>
    'image' in expr ? { ...expr, image: aliases.get(expr.image) ?? expr.image } : expr,
  );
  // The uniform block stays last.
  return { ...kernel, parameters: kernel.parameters.toSpliced(-1, 0, ...aliases.values()), body };
}
