// Converts and averages texels in JavaScript, as a GPU's texture units would.
import type { AnyImageFormat } from '../core/format.js';
import { isBgra, isSrgb, texelFormat } from '../core/texels.js';
import { fromHalfBits, toHalfBits } from '../lang/half.js';
import type { ImageShape } from './backend.js';
import { holdsHalves } from './channels.js';
import { texelCount } from './shape.js';

const toLinear = (x: number): number => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
const fromLinear = (x: number): number => (x <= 0.0031308 ? x * 12.92 : 1.055 * x ** (1 / 2.4) - 0.055);

/** A texel's four components, of a float or normalised format. */
interface Components {
  get(texel: number, component: number): number;
  set(texel: number, component: number, value: number): void;
}

function componentsOf(format: AnyImageFormat, memory: ArrayBuffer, offset: number, texels: number): Components {
  const { channels, kind, Channels } = texelFormat(format);
  const stored = new (Channels as Float32ArrayConstructor)(memory, offset, texels * channels);
  const [swaps, curves, isHalf] = [isBgra(format), isSrgb(format), holdsHalves(format)];
  const [scale, least] = kind === 'unorm' ? [255, 0] : [127, -1];
  const at = (texel: number, k: number): number => texel * channels + (swaps && k % 2 === 0 ? k ^ 2 : k);
  return {
    get(texel, k) {
      if (k >= channels) return k === 3 ? 1 : 0;
      const value = stored[at(texel, k)];
      if (kind === 'float') return isHalf ? fromHalfBits(value) : value;
      return curves && k < 3 ? toLinear(value / scale) : Math.max(value / scale, least);
    },
    set(texel, k, value) {
      if (k >= channels) return;
      if (kind === 'float') return void (stored[at(texel, k)] = isHalf ? toHalfBits(value) : value);
      const clamped = Math.max(Math.min(value, 1), least);
      stored[at(texel, k)] = Math.round(scale * (curves && k < 3 ? fromLinear(clamped) : clamped));
    },
  };
}

/** For each texel along an axis of the smaller image: the texels that it covers, and the share of each. */
function coverage(from: number, to: number): [index: number, weight: number][][] {
  return Array.from({ length: to }, (_, at) => {
    const covered: [number, number][] = [];
    for (let k = Math.floor((at * from) / to); k * to < (at + 1) * from; k++)
      covered.push([k, (Math.min((k + 1) * to, (at + 1) * from) - Math.max(k * to, at * from)) / from]);
    return covered;
  });
}

export function convertTexels(
  from: { readonly memory: ArrayBuffer; readonly shape: ImageShape },
  to: { readonly memory: ArrayBuffer; readonly offset: number },
  { format, size }: ImageShape,
): void {
  const [width, height] = from.shape.size;
  const count = texelCount(size);
  const source = componentsOf(from.shape.format, from.memory, 0, texelCount(from.shape.size));
  const target = componentsOf(format, to.memory, to.offset, count);
  if (count === texelCount(from.shape.size)) {
    for (let texel = 0; texel < count; texel++) for (let k = 0; k < 4; k++) target.set(texel, k, source.get(texel, k));
    return;
  }
  const [columns, rows, slices] = size.map((side, axis) => coverage(from.shape.size[axis], side));
  const mean = (x: number, y: number, z: number, k: number): number => {
    let sum = 0;
    for (const [slice, deep] of slices[z]) {
      for (const [row, down] of rows[y]) {
        const start = (slice * height + row) * width;
        for (const [column, across] of columns[x]) sum += deep * down * across * source.get(start + column, k);
      }
    }
    return sum;
  };
  for (let texel = 0; texel < count; texel++) {
    const row = Math.floor(texel / size[0]);
    for (let k = 0; k < 4; k++)
      target.set(texel, k, mean(texel % size[0], row % size[1], Math.floor(row / size[1]), k));
  }
}
