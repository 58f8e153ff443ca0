// Gives the kernel the arguments that only this backend passes, and turns its images into buffers of their texels.
import { carrierOf } from '../../../runtime/core/texels.js';
import { SAMPLED_FORMATS, wordsInTexel } from '../../../runtime/webgl2/program.js';
import { int, plus, times } from '../../ir/arithmetic.js';
import {
  binary,
  builtin,
  construct,
  extend,
  isBelow,
  load,
  placeOf,
  read,
  select,
  splitLevel,
  swizzle,
  zero,
} from '../../ir/build.js';
import { upTo } from '../../ir/collections.js';
import type { Expr, ExprOf, Kernel, Place, Space, Statement, Variable } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import { assign, safeIndex, when } from '../../ir/statements.js';
import { arrayType, BOOL, I32, VEC3I, type ImageFormat, type ImageType, type Type } from '../../ir/types.js';
import { Emitter, lowerExpressions } from '../../ir/emitter.js';
import { logStatements } from '../../analysis/interface.js';
import { scalarCount } from '../../ir/scalars-of.js';
import { declaredIn } from '../../ir/walk.js';
import { rowType } from '../../memory/words.js';
import { packTexel, texelNumber, unpackTexel } from '../../memory/texels.js';

/** In the order in which `Webgl2Program.imageWords` has them. */
export interface ImageArguments {
  readonly size: Variable;
  readonly format: Variable;
  readonly texels: Variable;
}

export interface Extended {
  /** The source's parameters keep their positions. Of its images, only the samplers are still used. */
  readonly kernel: Kernel;
  readonly firstThread: Variable;
  readonly rowShift: Variable;
  /** For saved-arrays.ts and logs.ts: the part that this draw captures, and the threads of the batch. */
  readonly parts?: { readonly current: Variable; readonly threads: Variable };
  readonly images: ReadonlyMap<Variable, ImageArguments>;
}

export function extendArguments(kernel: Kernel): Extended {
  const added: Variable[] = [];
  const add = (name: string, type: Type, space: Space = 'uniform', span: Span = kernel.span): Variable => {
    const isTaken = [...kernel.parameters, ...added].some((other) => other.space === 'uniform' && other.name === name);
    if (isTaken) return add(`${name}2`, type, space, span);
    added.push({ name, type, space, span });
    return added[added.length - 1];
  };
  const [firstThread, rowShift] = [add('firstThread', I32), add('rowShift', I32)];
  const parts =
    kernel.sizeLimits?.length || mayNeedParts(kernel)
      ? { current: add('part', I32), threads: add('batchThreads', I32) }
      : undefined;
  const images = new Map<Variable, ImageArguments>();
  for (const image of kernel.parameters) {
    const { name, type, span } = image;
    if (type.kind !== 'image' || image.sampler) continue;
    const [size, format] = [add(`${name}_size`, VEC3I), add(`${name}_format`, I32)];
    images.set(image, {
      size,
      format,
      texels: add(
        name,
        arrayType(rowType(type.format === 'sampled' ? 1 : wordsInTexel(carrierOf(type.format)))),
        'buffer',
        span,
      ),
    });
  }

  const body = lowerExpressions(
    kernel.body,
    (expr, out) => {
      if (expr.kind === 'imageSize') return sizeOf(expr.image, images.get(expr.image)!);
      return expr.kind === 'imageLoad' && !expr.sampling ? loadTexel(expr, images.get(expr.image)!, out) : expr;
    },
    (statement, out): Statement => {
      if (statement.kind !== 'imageStore') return statement;
      const { image, span } = statement;
      const { format } = image.type as ImageType;
      const { inside, index } = locate(image, images.get(image)!, out.temporary('at', statement.at));
      const value = packTexel(carrierOf(format as ImageFormat), out.temporary('texel', statement.texel));
      return when(inside, [{ kind: 'store', place: element(images.get(image)!, index, span), value, span }], span);
    },
  );
  return {
    kernel: { ...kernel, parameters: [...kernel.parameters, ...added], body },
    firstThread,
    rowShift,
    parts,
    images,
  };
}

/** The most words that a phase restores from whole elements. Each 56 of them may take one of 16 samplers. */
export const MAX_RESTORED_WORDS = 560;

function mayNeedParts(kernel: Kernel): boolean {
  const declared = [...declaredIn(kernel.body)].reduce((sum, { type }) => sum + scalarCount(type), 0);
  // The passes that follow add a few variables.
  return 2 * declared > MAX_RESTORED_WORDS || logStatements(kernel).length > 0;
}

const sizeOf = (image: Variable, { size }: ImageArguments): Expr =>
  swizzle(read(size), upTo((image.type as ImageType).dimensions));

const element = ({ texels }: ImageArguments, index: Expr, span: Span): Place =>
  extend(placeOf(texels, span), safeIndex(index));

function locate(image: Variable, parts: ImageArguments, at: Expr): { inside: Expr; index: Expr } {
  const size = sizeOf(image, parts);
  return { inside: builtin('all', BOOL, isBelow(splitLevel(image, at)[0], size)), index: texelNumber(image, at, size) };
}

/** Outside the image the words are somebody else's, which is harmless since they go unused. */
function loadTexel({ image, at, type, span }: ExprOf<'imageLoad'>, parts: ImageArguments, out: Emitter): Expr {
  const { inside, index } = locate(image, parts, out.temporary('at', at));
  const { format } = image.type as ImageType;
  if (format !== 'sampled') {
    return select(
      inside,
      unpackTexel(carrierOf(format), out.temporary('words', load(element(parts, index, span)))),
      zero(type),
    );
  }
  const texel = out.local('texel', zero(type));
  const held = out.temporary('index', index);
  const cases = SAMPLED_FORMATS.map((candidate, number) => {
    const count = wordsInTexel(candidate);
    const inner = new Emitter(span);
    const each = upTo(count).map((k) => load(element(parts, plus(times(held, count), k), span)));
    const words = inner.temporary('words', count === 1 ? each[0] : construct(rowType(count), each));
    inner.emit(assign(texel, unpackTexel(candidate, words), span));
    return when(binary('==', read(parts.format), int(number)), inner.statements, span);
  });
  out.emit(when(inside, cases, span));
  return read(texel);
}
