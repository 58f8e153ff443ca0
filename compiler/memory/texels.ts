// Texels to and from the words of their format, as a GPU's image unit would convert them.
import type { ImageFormat, NarrowKind } from '../../runtime/core/format.js';
import { SCALARS } from '../../runtime/core/scalar-table.js';
import { texelFormat, type CarrierFormat } from '../../runtime/core/texels.js';
import { wordsInTexel } from '../../runtime/webgl2/program.js';
import { int, plus, times } from '../ir/arithmetic.js';
import {
  binary,
  bitcast,
  builtin,
  construct,
  convert,
  filled,
  literal,
  literals,
  member,
  splitLevel,
  swizzle,
} from '../ir/build.js';
import type { Expr, Variable } from '../ir/nodes.js';
import { scalarOf, texelType, U32, vectorType, type ImageType, type VectorType } from '../ir/types.js';
import { isNarrowKind } from './narrow.js';
import { rowType } from './words.js';

const PACKED: Partial<Record<CarrierFormat, readonly [pack: string, unpack: string]>> = {
  rgba8unorm: ['pack4x8unorm', 'unpack4x8unorm'],
  rgba8snorm: ['pack4x8snorm', 'unpack4x8snorm'],
  rgba8uint: ['pack4xU8Clamp', 'unpack4xU8'],
  rgba8sint: ['pack4xI8Clamp', 'unpack4xI8'],
};

const typeOf = (format: CarrierFormat): VectorType => texelType({ kind: 'image', dimensions: 2, format });
const sixteen = (like: Expr): Expr => filled(vectorType('u32', (like.type as VectorType).size), 16);

/** The integers that hold a channel of fewer than 32 bits. */
export function narrowKindOf(format: ImageFormat): NarrowKind | undefined {
  const { kind, size, channels } = texelFormat(format);
  const name = `${kind[0] === 's' ? 'i' : 'u'}${(8 * size) / channels}`;
  return kind !== 'float' && isNarrowKind(name) ? name : undefined;
}

/** Brings a texel or a channel of integers into the format's range. Floats come back as they are. */
export function clampToFormat(format: ImageFormat, value: Expr): Expr {
  const stored = scalarOf(value.type) !== 'f32' && narrowKindOf(format);
  if (!stored) return value;
  return builtin('clamp', value.type, value, ...SCALARS[stored].range!.map((end) => filled(value.type, end)));
}

/** `texel` is repeated, so it should be cheap. */
export function packTexel(format: CarrierFormat, texel: Expr): Expr {
  const packed = PACKED[format];
  if (packed) return builtin(packed[0], U32, texel);
  if (format.startsWith('r32')) return bitcast(member(texel, 0), 'u32');
  if (wordsInTexel(format) === 4) return bitcast(texel, 'u32');
  if (format === 'rgba16float') {
    const halves = [swizzle(texel, [0, 1]), swizzle(texel, [2, 3])];
    return construct(
      rowType(2),
      halves.map((pair) => builtin('pack2x16float', U32, pair)),
    );
  }
  const clamped = convert(clampToFormat(format, texel), 'u32');
  const [even, odd] = [swizzle(clamped, [0, 2]), swizzle(clamped, [1, 3])];
  return binary('|', binary('&', even, filled(even.type, 0xffff)), binary('<<', odd, sixteen(odd)));
}

/** `words` is repeated, so it should be cheap. */
export function unpackTexel(format: CarrierFormat, words: Expr): Expr {
  const type = typeOf(format);
  const packed = PACKED[format];
  if (packed) return builtin(packed[1], type, words);
  if (format.startsWith('r32')) {
    return construct(type, [bitcast(words, type.scalar), ...[0, 0, 1].map((value) => literal(type.scalar, value))]);
  }
  if (wordsInTexel(format) === 4) return bitcast(words, type.scalar);
  if (format === 'rgba16float') {
    return construct(
      type,
      [0, 1].map((k) => builtin('unpack2x16float', vectorType('f32', 2), member(words, k))),
    );
  }
  const doubled = convert(swizzle(words, [0, 0, 1, 1]), type.scalar);
  const toTop = literals(rowType(4), [16, 0, 16, 0]);
  return binary('>>', binary('<<', doubled, toTop), sixteen(doubled));
}

/**
 * A texel's number in an image of that size whose rows are packed. Level `k` starts at `2 * (n - (n >> k))` of the `n`
 * that the first has, which leaves room for each since it has at most half of the one before.
 */
export function texelNumber(image: Variable, at: Expr, size: Expr): Expr {
  const { dimensions, layers } = image.type as ImageType;
  const [position, level] = splitLevel(image, at);
  const sides = [0, 1, 2].slice(0, dimensions).map((axis) => member(size, axis));
  const halved = (side: Expr): Expr => binary('>>', side, convert(level!, 'u32'));
  const sideAt = (axis: number): Expr =>
    !level || (layers && axis === 2) ? sides[axis] : builtin('max', sides[axis].type, halved(sides[axis]), int(1));
  const number = sides.reduceRight(
    (outer, _, axis) => plus(times(outer, sideAt(axis)), member(position, axis)),
    int(0),
  );
  if (!level) return number;
  const count = sides.reduce((product, side) => times(product, side));
  return plus(times(binary('-', count, halved(count)), 2), number);
}
