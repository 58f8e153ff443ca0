// What a recorder does with images.
import { isBuffer } from '../core/buffer.js';
import type { ByteRange } from '../core/backend.js';
import { fail } from '../core/errors.js';
import { roundUp, slotsOf } from '../core/layout.js';
import type { CheckingRecorder } from '../core/recorder.js';
import { SCALARS } from '../core/scalar-table.js';
import { wrongArgument } from '../core/scalars.js';
import { texelFormat } from '../core/texels.js';
import { typeName } from '../core/type-name.js';
import type { Box } from './backend.js';
import { assertWritable, holdsHalves, holdsIntegers } from './channels.js';
import { DeviceImage, Region } from './image.js';
import { byteSize, texelCount, wholeOf } from './shape.js';

function perform({ commands }: CheckingRecorder, work: () => void): void {
  if (commands.perform) commands.perform(work);
  else work();
}

/** A region's box, or one for each level of an image. */
function boxesOf(what: string, region: Region, on: CheckingRecorder): Box[] {
  const box = region.boxFor(what, on);
  if (!texelCount(box.size)) return [];
  return region instanceof DeviceImage && region.levels > 1 ? box.level.levels.map(wholeOf) : [box];
}

const describe = ({ size, format }: Region): string => `${size.slice(0, size[2] > 1 ? 3 : 2).join(' × ')} ${format}`;

/** The buffer's bytes, if they are those of the region's texels. Floats meet only floats of their own size. */
function texelsIn(what: string, buffer: unknown, region: Region, on: CheckingRecorder): ByteRange<unknown> {
  if (!isBuffer(buffer) || buffer.columns) wrongArgument(what, 'an image or a plain buffer', buffer);
  const range = buffer.rangeFor(what, on.heap, on.builder);
  const { format } = region;
  const { layout, stride } = buffer.type;
  const scalars = slotsOf(layout).map(([, scalar]) => scalar);
  const isFloat = texelFormat(format).Channels === Float32Array;
  const fits = (scalar: string): boolean =>
    isFloat ? scalar === 'f32' : /^[iu]/.test(scalar) || (scalar === 'f16' && holdsHalves(format));
  if (!scalars.every(fits) || scalars.reduce((sum, scalar) => sum + SCALARS[scalar].size, 0) !== stride) {
    const wanted = isFloat ? 'f32' : holdsHalves(format) ? 'f16 or integers' : 'integers';
    const name = typeName(layout);
    fail('argument', `${what} must hold ${wanted} with no padding, not ${name}: a copy of ${format} converts nothing`);
  }
  const size = byteSize(region);
  if (range.size < size || range.size > roundUp(size, 4))
    fail('argument', `${what} must hold ${size} bytes, as ${describe(region)} does, not ${range.size}`);
  return { ...range, size };
}

/** At least one side is an image or a region. */
export function copyImage(on: CheckingRecorder, from: unknown, to: unknown): void {
  const { images } = (from instanceof Region ? from : to) as Region;
  if (to instanceof Region) assertWritable('copy: to', to.format);
  const sidesOf = (what: string, side: unknown, other: unknown): (Box | ByteRange<unknown>)[] =>
    side instanceof Region ? boxesOf(what, side, on) : [texelsIn(what, side, other as Region, on)];
  const [sources, targets] = [sidesOf('copy: from', from, to), sidesOf('copy: to', to, from)];
  if (from instanceof Region && to instanceof Region) {
    if (describe(from) !== describe(to)) fail('argument', `copy: to must be ${describe(from)}, not ${describe(to)}`);
    if (from.allocation.memory === to.allocation.memory) fail('aliased', 'copy: from and to share memory');
    // Slices are halved from level to level, and layers are not.
    if (!from.shape.layers !== !to.shape.layers) sources.splice(1);
  }
  perform(on, () => sources.forEach((source, k) => targets[k] && images.copy(source, targets[k])));
}

export function clearImage(on: CheckingRecorder, region: Region): void {
  const boxes = boxesOf('clear: image', region, on);
  assertWritable('clear: image', region.format);
  perform(on, () => boxes.forEach((box) => region.images.clear(box)));
}

export function generateMipmaps(on: CheckingRecorder, image: unknown): void {
  const what = 'generateMipmaps: image';
  if (!(image instanceof DeviceImage)) wrongArgument(what, 'an image', image);
  const levels = boxesOf(what, image, on).map(({ level }) => level);
  const { format, images } = image;
  assertWritable(what, format);
  if (holdsIntegers(format) || format === 'rgba8snorm')
    fail('unsupported', `${what} is ${format}, which a GPU cannot average: fill each image.level(n) with a kernel`);
  if (levels.length === 1 && texelCount(image.size) > (image.shape.layers ? image.depth : 1))
    fail('argument', `${what} has one level: create it with { levels: 'all' }`);
  perform(on, () => levels.slice(1).forEach((level, k) => images.shrink(levels[k], level)));
}
