import { isCount, wholeNumber } from '../core/buffer.js';
import { assertWithin, fail } from '../core/errors.js';
import type { Backend } from '../core/backend.js';
import type { AnyImageFormat, Triple } from '../core/format.js';
import { wrongArgument } from '../core/scalars.js';
import { texelFormat } from '../core/texels.js';
import type { ImageOptions } from './api.js';
import type { Box, ImageShape, Level } from './backend.js';

export const OPTIONS = ['levels', 'layers', 'cube'];

export const texelCount = ([width, height, depth]: Triple): number => width * height * depth;

export const byteSize = ({ format, size }: Pick<ImageShape, 'format' | 'size'>): number =>
  texelCount(size) * texelFormat(format).size;

/** Each level halves every side, but keeps the layers. */
export function levelShape(shape: ImageShape, index: number): ImageShape {
  const [width, height, depth] = shape.size.map((side) => Math.max(side >> index, 1));
  return { ...shape, size: [width, height, shape.layers ? shape.size[2] : depth] };
}

/** An image's levels, each of which knows them all. Gives the first. */
export function linkLevels<L extends Level>(
  shape: ImageShape,
  make: (level: Omit<Level, 'memory'>) => Pick<Level, 'memory'>,
): L {
  const levels: Level[] = [];
  for (let index = 0; index < shape.levels; index++) {
    const common = { shape: levelShape(shape, index), index, levels };
    levels.push(Object.assign(common, make(common)));
  }
  return levels[0] as L;
}

export const wholeOf = <L extends Level>(level: L): Box<L> => ({
  level,
  origin: [0, 0, 0],
  size: level.shape.size,
  isWhole: true,
});

export const isBox = <L extends Level>(side: Box<L> | object): side is Box<L> => 'level' in side;

export const describeShape = ({ format, dimensions, size, layers, levels }: ImageShape): string =>
  `${size.slice(0, dimensions).join(' × ')} ${format}${layers ? ` ${layers}` : ''}${levels > 1 ? ` of ${levels} levels` : ''}`;

/** Throws unless the device can hold such an image. */
export function checkShape(
  backend: Backend,
  format: AnyImageFormat,
  sides: readonly number[],
  { levels = 1, layers, cube }: ImageOptions,
): ImageShape {
  const { limits } = backend;
  const dimensions = sides.length;
  if ((dimensions !== 2 && dimensions !== 3) || sides.includes(0)) {
    fail('argument', `An image's size must be two or three numbers above 0, not [${sides}]`);
  }
  const limit = `maxImageSize${dimensions}D` as const;
  for (const side of sides) assertWithin("The image's side", wholeNumber('size', side), limit, limits[limit]);
  const [width, height, depth = cube ? 6 : (layers ?? 1)] = sides;

  if (cube !== undefined && typeof cube !== 'boolean') wrongArgument('cube', 'a boolean', cube);
  if (layers !== undefined && !(isCount(layers) && layers)) wrongArgument('layers', 'a whole number above 0', layers);
  const kind = cube ? 'cube' : layers ? 'array' : undefined;
  if (kind && dimensions === 3) fail('argument', 'An array or a cube takes the size of one layer: [width, height]');
  if (cube && (width !== height || (layers ?? 6) !== 6))
    fail('argument', `A cube has 6 square layers, not ${layers ?? 6} of ${width} × ${height}`);
  if (kind) assertWithin('The number of layers', depth, 'of this device', backend.images().maxLayers);

  const most = 32 - Math.clz32(Math.max(...sides));
  if (levels !== 'all' && !(isCount(levels) && levels && levels <= most))
    wrongArgument('levels', `'all' or a whole number from 1 to ${most}`, levels);
  const shape: ImageShape = {
    format,
    dimensions: kind ? 3 : dimensions,
    layers: kind,
    size: [width, height, depth],
    levels: levels === 'all' ? most : levels,
  };
  assertWithin("The image's size in bytes", byteSize(shape), 'maxBufferSize', limits.maxBufferSize);
  return shape;
}
