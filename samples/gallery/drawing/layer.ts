// What the three painters draw, straight from a device's buffers.
import type { AnyBuffer, Buffer, u32 } from 'typekernel';
import { focalLength, projection, type Camera } from './camera.js';

type Color = readonly [red: number, green: number, blue: number];

export const BACKGROUND: Color = [0.02, 0.027, 0.05];
/** A dot is a strip of two triangles. */
export const DOT_VERTICES = 4;

export interface Layer {
  /** Glowing single pixels, glowing discs, or the indices of solid triangles. */
  readonly shape: 'points' | 'dots' | Uint32Array<ArrayBuffer>;
  /** Each element starts with three f32. */
  readonly positions: AnyBuffer;
  /** Three f32 for each position, from which the palette makes its colour. */
  readonly tints: AnyBuffer;
  readonly tintOffset?: number;
  /** A colour is `base`, plus each of the others times that component of the tint. */
  readonly palette: { readonly [Part in 'base' | 'x' | 'y' | 'z']?: Color };
  /** A point, or a dot that is smaller than a pixel, gives as much light as a dot of this radius would. */
  readonly radius?: number;
  /** For dots: the arguments of an indirect draw, which say how many to draw. */
  readonly drawArguments?: Buffer<u32>;
}

export type Painter = (camera: Camera) => void;

/** What the shaders take: the projection, the palette, then a pixel's size in clip space, the radius in pixels and the shape. */
export function uniformsOf({ shape, palette, radius = 0 }: Layer, camera: Camera): Float32Array<ArrayBuffer> {
  const matrix = projection(camera);
  return Float32Array.of(
    ...[0, 1, 2, 3].flatMap((column) => [0, 1, 2, 3].map((row) => matrix[column][row])),
    ...[palette.x, palette.y, palette.z, palette.base].flatMap((color = [0, 0, 0]) => [...color, 0]),
    2 / camera.width,
    2 / camera.height,
    radius * focalLength(camera),
    shape === 'points' ? 0 : shape === 'dots' ? 1 : 2,
  );
}

/** Two triangles for each square of a grid whose points lie row by row. */
export function gridTriangles(columns: number, rows: number): Uint32Array<ArrayBuffer> {
  const corners = [0, columns, 1, 1, columns, columns + 1];
  return Uint32Array.from({ length: 6 * (columns - 1) * (rows - 1) }, (_, index) => {
    const square = Math.floor(index / 6);
    return square + Math.floor(square / (columns - 1)) + corners[index % 6];
  });
}
