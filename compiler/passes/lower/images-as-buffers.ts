// WebGPU lets a shader both load and store only the r32 formats. So it gets any other such image as a buffer of its
// texels, which the runtime copies from the texture before the run and back after it.
import type { KernelInterface } from '../../../runtime/core/format.js';
import { carrierOf } from '../../../runtime/core/texels.js';
import { wordsInTexel } from '../../../runtime/webgl2/program.js';
import { int, plus, times } from '../../ir/arithmetic.js';
import { binary, load, member, swizzle } from '../../ir/build.js';
import { upTo } from '../../ir/collections.js';
import { lowerExpressions } from '../../ir/emitter.js';
import type { Expr, Kernel, Place, Variable } from '../../ir/nodes.js';
import { elementAt, storeTo } from '../../ir/statements.js';
import { arrayType, type ImageType } from '../../ir/types.js';
import { someStatement } from '../../ir/walk.js';
import { packTexel, unpackTexel } from '../../memory/texels.js';
import { rowType } from '../../memory/words.js';
import type { Pass } from '../run.js';
import { blockField } from './uniform-block.js';

/** A copy wants each row to start at a multiple of 256 bytes. */
const ROW_ALIGNMENT_WORDS = 64;

/** Runs after `useUniformBlock`. */
export function imagesAsBuffers(described: KernelInterface): Pass {
  return function imagesAsBuffers(kernel: Kernel): Kernel {
    const entries = described.parameters.flatMap((parameter, k) => {
      if (parameter.kind !== 'image' || !parameter.sizeOffset || parameter.format === 'sampled') return [];
      const [image, format] = [kernel.parameters[k], carrierOf(parameter.format)];
      const buffer: Variable = { ...image, type: arrayType(rowType(wordsInTexel(format))), space: 'buffer' };
      return [[image, { buffer, format, size: blockField(kernel, parameter.sizeOffset) }] as const];
    });
    const isFenced = someStatement(kernel.body, (each) => each.kind === 'barrier' && each.memory === 'image');
    if (entries.length === 0 && !isFenced) return kernel;
    const held = new Map(entries);

    function placeOfTexel(image: Variable, at: Expr): Place {
      const { buffer, format, size } = held.get(image)!;
      const step = ROW_ALIGNMENT_WORDS / wordsInTexel(format);
      const pitch = binary('&', plus(member(size, 0), step - 1), int(-step));
      const isFlat = (image.type as ImageType).dimensions === 2;
      const row = isFlat ? member(at, 1) : plus(times(member(at, 2), member(size, 1)), member(at, 1));
      return elementAt(buffer, plus(times(row, pitch), member(at, 0)));
    }

    const storesTextures = described.parameters.some(
      (parameter) => parameter.kind === 'image' && parameter.access === 'read-write' && !parameter.sizeOffset,
    );
    const body = lowerExpressions(
      kernel.body,
      (expr, out) => {
        if (!('image' in expr) || !held.has(expr.image)) return expr;
        const { format, size } = held.get(expr.image)!;
        if (expr.kind === 'imageSize') return swizzle(size, upTo((expr.image.type as ImageType).dimensions));
        return unpackTexel(
          format,
          out.temporary('words', load(placeOfTexel(expr.image, out.temporary('at', expr.at)))),
        );
      },
      (statement, out) => {
        if (statement.kind === 'barrier' && statement.memory === 'image')
          // `textureBarrier` is a language extension, which only a texture that is loaded and stored needs.
          return [
            ...(storesTextures ? [statement] : []),
            ...(held.size > 0 || !storesTextures ? [{ ...statement, memory: 'buffer' } as const] : []),
          ];
        if (statement.kind !== 'imageStore' || !held.has(statement.image)) return statement;
        const { image, at, texel, span } = statement;
        const place = placeOfTexel(image, out.temporary('at', at));
        return storeTo(place, packTexel(held.get(image)!.format, out.temporary('texel', texel)), span);
      },
    );
    return { ...kernel, parameters: kernel.parameters.map((each) => held.get(each)?.buffer ?? each), body };
  };
}
