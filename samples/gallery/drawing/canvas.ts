// What the two GPU painters do, in JavaScript, for the CPU backend.
import type { AnyBuffer } from 'typekernel';
import { focalLength, type Camera } from './camera.js';
import { BACKGROUND, uniformsOf, type Layer, type Painter } from './layer.js';

/** A projected vertex is six numbers: x and y in pixels, the distance, and a colour. */
const VERTEX = 6;

const floatsOf = ({ raw, byteOffset, byteLength }: AnyBuffer): Float32Array =>
  new Float32Array(raw as ArrayBuffer, byteOffset, byteLength / 4);

function countOf({ positions, drawArguments }: Layer): number {
  return drawArguments
    ? new Uint32Array(drawArguments.raw as ArrayBuffer, drawArguments.byteOffset)[1]
    : positions.length;
}

function project(layer: Layer, camera: Camera, uniforms: Float32Array, vertices: Float32Array): void {
  const [positions, tints] = [floatsOf(layer.positions), floatsOf(layer.tints)];
  const times = (row: number, from: Float32Array, at: number): number =>
    uniforms[row] * from[at] + uniforms[row + 4] * from[at + 1] + uniforms[row + 8] * from[at + 2] + uniforms[row + 12];
  for (let id = 0, out = 0; out < vertices.length; id++) {
    const position = (id * layer.positions.type.stride) / 4;
    const tint = (id * layer.tints.type.stride + (layer.tintOffset ?? 0)) / 4;
    const distance = times(3, positions, position);
    vertices[out++] = ((1 + times(0, positions, position) / distance) * camera.width) / 2;
    vertices[out++] = ((1 - times(1, positions, position) / distance) * camera.height) / 2;
    vertices[out++] = distance;
    for (let channel = 0; channel < 3; channel++) vertices[out++] = Math.max(times(16 + channel, tints, tint), 0);
  }
}

function drawGlows({ data, width, height }: ImageData, vertices: Float32Array, radius: number, asDots: boolean): void {
  const shine = (x: number, y: number, at: number, light: number): void => {
    if (x < 0 || x >= width || y < 0 || y >= height) return;
    for (let channel = 0, pixel = 4 * (y * width + x); channel < 3; channel++, pixel++) {
      data[pixel] += (255 - data[pixel]) * vertices[at + 3 + channel] * light;
    }
  };
  for (let at = 0; at < vertices.length; at += VERTEX) {
    if (!(vertices[at + 2] > 0.1)) continue;
    const centreX = vertices[at];
    const centreY = vertices[at + 1];
    const pixels = radius / vertices[at + 2];
    if (!asDots) {
      shine(Math.floor(centreX), Math.floor(centreY), at, pixels ** 2);
      continue;
    }
    const size = Math.max(pixels, 1);
    for (let y = Math.round(centreY - size); y < centreY + size; y++) {
      for (let x = Math.round(centreX - size); x < centreX + size; x++) {
        const glow = 1 - ((x + 0.5 - centreX) ** 2 + (y + 0.5 - centreY) ** 2) / size ** 2;
        if (glow > 0) shine(x, y, at, ((glow * pixels) / size) ** 2);
      }
    }
  }
}

function drawTriangles({ data, width, height }: ImageData, vertices: Float32Array, indices: Uint32Array): void {
  const nearest = new Float32Array(width * height).fill(Infinity);
  const area = (from: number, to: number, x: number, y: number): number =>
    (vertices[to] - vertices[from]) * (y - vertices[from + 1]) -
    (vertices[to + 1] - vertices[from + 1]) * (x - vertices[from]);
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = [VERTEX * indices[first], VERTEX * indices[first + 1], VERTEX * indices[first + 2]];
    const least = (k: number): number => Math.min(vertices[a + k], vertices[b + k], vertices[c + k]);
    const most = (k: number): number => Math.max(vertices[a + k], vertices[b + k], vertices[c + k]);
    if (!(least(2) > 0.1)) continue;
    const whole = area(a, b, vertices[c], vertices[c + 1]);
    const [left, right] = [Math.max(Math.round(least(0)), 0), Math.min(most(0), width)];
    for (let y = Math.max(Math.round(least(1)), 0), bottom = Math.min(most(1), height); y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const u = area(b, c, x + 0.5, y + 0.5) / whole;
        const v = area(c, a, x + 0.5, y + 0.5) / whole;
        const w = area(a, b, x + 0.5, y + 0.5) / whole;
        const distance = u * vertices[a + 2] + v * vertices[b + 2] + w * vertices[c + 2];
        const pixel = y * width + x;
        if (!(u >= 0 && v >= 0 && w >= 0 && distance < nearest[pixel])) continue;
        nearest[pixel] = distance;
        for (let k = 3; k < VERTEX; k++) {
          data[4 * pixel + k - 3] = 255 * (u * vertices[a + k] + v * vertices[b + k] + w * vertices[c + k]);
        }
      }
    }
  }
}

export function canvasPainter(canvas: HTMLCanvasElement, layers: readonly Layer[]): Painter {
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const [background] = new Uint32Array(Uint8ClampedArray.from([...BACKGROUND, 1], (level) => 255 * level).buffer);
  const projected = new Float32Array(VERTEX * Math.max(...layers.map(({ positions }) => positions.length)));
  let image = new ImageData(1, 1);

  return (camera) => {
    if (image.width !== camera.width || image.height !== camera.height)
      image = new ImageData(camera.width, camera.height);
    new Uint32Array(image.data.buffer).fill(background);
    for (const layer of layers) {
      const vertices = projected.subarray(0, VERTEX * countOf(layer));
      project(layer, camera, uniformsOf(layer, camera), vertices);
      if (typeof layer.shape !== 'string') drawTriangles(image, vertices, layer.shape);
      else drawGlows(image, vertices, (layer.radius ?? 0) * focalLength(camera), layer.shape === 'dots');
    }
    context.putImageData(image, 0, 0);
  };
}
