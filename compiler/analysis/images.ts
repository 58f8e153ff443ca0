import { carrierOf } from '../../runtime/core/texels.js';
import type { Kernel, Variable } from '../ir/nodes.js';
import type { ImageType } from '../ir/types.js';
import { walkExpressions } from '../ir/walk.js';
import { accessesOf } from './access.js';

/** The images that are both loaded and stored, in a format that WebGPU and OpenGL ES bind for only one of the two. */
export function imagesUpdatedInPlace({ body }: Kernel): Variable[] {
  const isWide = ({ format }: ImageType): boolean => format !== 'sampled' && !carrierOf(format).startsWith('r32');
  return [...accessesOf(body)].flatMap(([image, access]) =>
    image.type.kind === 'image' && access === 'read-write' && isWide(image.type) ? [image] : [],
  );
}

/** Settles what the uniform block holds of each image, so that it stays the same whatever later passes remove. */
export function withImageUniforms(kernel: Kernel): Kernel {
  if (!kernel.parameters.some(({ space }) => space === 'image')) return kernel;
  const levels = new Set<Variable>();
  walkExpressions(kernel.body, (expr) => {
    if (expr.kind === 'length' && expr.buffer.space === 'image') levels.add(expr.buffer);
  });
  return { ...kernel, imageUniforms: { levels, sizes: new Set(imagesUpdatedInPlace(kernel)) } };
}
