import { Resource, type Allocation } from '../core/allocation.js';
import { wholeNumber } from '../core/buffer.js';
import { fail } from '../core/errors.js';
import type { AnyImageFormat, Triple } from '../core/format.js';
import { original, unwrapCalls } from '../core/handle.js';
import type { CheckingRecorder } from '../core/recorder.js';
import { wrongArgument } from '../core/scalars.js';
import type { Box, Images, ImageShape, Level } from './backend.js';
import { assertWritable, packTexels, unpackTexels } from './channels.js';
import { writePicture } from './upload.js';
import { texelCount } from './shape.js';

/** More than any level has. */
const TEXELS_A_LEVEL = 2 ** 40;

function tripleOf(what: string, value: unknown, third: number): Triple {
  if (!Array.isArray(value) || value.length < 2 || value.length > 3) wrongArgument(what, 'two or three numbers', value);
  return [wholeNumber(what, value[0]), wholeNumber(what, value[1]), wholeNumber(what, value[2] ?? third)];
}

/** The public `ImageRegion`. Its allocation's memory is a `Level`. */
export class Region extends Resource {
  readonly format: AnyImageFormat;
  readonly width: number;
  readonly height: number;
  readonly depth: number;

  constructor(
    allocation: Allocation,
    readonly origin: Triple,
    readonly size: Triple,
    owner = false,
  ) {
    super(allocation, owner);
    this.format = this.shape.format;
    [this.width, this.height, this.depth] = size;
  }

  /** Of its level. */
  get shape(): ImageShape {
    return (this.allocation.memory as Level).shape;
  }

  /** Its first texel and the one after its last, counted through all levels. */
  get span(): [start: number, end: number] {
    const { index, shape } = this.allocation.memory as Level;
    const number = ([x, y, z]: readonly number[]): number =>
      index * TEXELS_A_LEVEL + (z * shape.size[1] + y) * shape.size[0] + x;
    return [number(this.origin), number(this.origin.map((start, axis) => start + this.size[axis] - 1)) + 1];
  }

  get images(): Images {
    return this.allocation.heap.backend.images();
  }

  boxFor(what: string, on?: CheckingRecorder): Box {
    const level = this.memoryFor(what, on?.heap, on?.builder) as Level;
    const { origin, size } = this;
    return { level, origin, size, isWhole: texelCount(size) === texelCount(level.shape.size) };
  }

  region(origin: unknown, size: unknown): Region {
    this.assertLive();
    const [from, sides] = [tripleOf('origin', origin, 0), tripleOf('size', size, 1)];
    if (from.some((start, axis) => start + sides[axis] > this.size[axis]))
      fail('argument', `A region of [${sides}] at [${from}] does not fit in [${this.size}]`);
    const [x, y, z] = from.map((start, axis) => start + this.origin[axis]);
    return new Region(this.allocation, [x, y, z], sides);
  }

  write(source: ArrayLike<number> | TexImageSource): void {
    const box = this.boxFor('The image');
    assertWritable('The image', this.format);
    if (!('length' in Object(source))) return writePicture(this.images, box, source as TexImageSource);
    const bytes = packTexels(this, source as ArrayLike<number>);
    if (bytes.length) this.images.write(box, bytes);
  }

  async read(): Promise<ArrayLike<number>> {
    const box = this.boxFor('The image');
    return unpackTexels(this.format, texelCount(box.size) ? await this.images.read(box) : new ArrayBuffer(0));
  }

  /** The same texels of the image that a graph's transient stands for. */
  within(image: DeviceImage): Region {
    return image.level((this.allocation.memory as Level).index).region(this.origin, this.size);
  }

  protected assertLive(): void {
    this.memoryFor('The image', this.allocation.heap, this.allocation.graph);
  }
}
unwrapCalls(Region.prototype);

/** The public `Image`. */
export class DeviceImage extends Region {
  constructor(
    allocation: Allocation,
    readonly levels: number,
    owner = false,
  ) {
    super(allocation, [0, 0, 0], (allocation.memory as Level).shape.size, owner);
  }

  override get span(): [start: number, end: number] {
    const [start, end] = super.span;
    return [start, end + (this.levels - 1) * TEXELS_A_LEVEL];
  }

  get raw(): unknown {
    const image = original(this);
    return image.images.expose(image.memoryFor('The image') as Level);
  }

  level(index: number): DeviceImage {
    this.assertLive();
    const { allocation } = this;
    const first = allocation.memory as Level;
    const memory = first.levels[first.index + wholeNumber('level', index, this.levels - 1)];
    // Levels do not alias, but are freed as one.
    const root = allocation.root ?? allocation;
    return new DeviceImage(Object.assign(Object.create(root), { memory, root }), 1);
  }

  override within(image: DeviceImage): DeviceImage {
    return this.levels === image.levels ? image : image.level((this.allocation.memory as Level).index);
  }
}
unwrapCalls(DeviceImage.prototype);
