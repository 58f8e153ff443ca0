import type { DeviceBuffer } from './buffer.js';
import type { Pack, Unpack } from './codec.js';
import type { Layout } from './format.js';
import type { Sharing } from './sharing.js';

/** A `DataType`, as the core sees it. A struct's brings its own code, so a program without structs carries none. */
export interface ElementType extends Sharing {
  readonly layout: Layout;
  readonly stride: number;
  readonly align: number;
  readonly pack?: Pack;
  readonly unpack?: Unpack;
  /** Only what `columns` gives has this, so that only a program that calls it carries the code. */
  createBuffer?(
    on: { buffer(field: ElementType, length: number): DeviceBuffer },
    contents: number | ArrayLike<unknown>,
  ): DeviceBuffer;
}
