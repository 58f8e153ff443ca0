// What a kernel's image parameter is to plain JavaScript, written from the manual alone.
import { vec2i, vec3i, vec4f, vec4i, vec4u, type SampleOptions } from '../../runtime/lang/index.js';
import type { CaseArgument } from '../conformance/case.js';

export type ImageData = Extract<CaseArgument, { image: unknown }> & { readonly data: readonly number[] };

export function channelsOf(format: string) {
  const [, order, bits, kind] = /^(\D+)(\d+)(\w+)/.exec(format)!;
  const most = 2 ** (kind[0] === 's' ? +bits - 1 : +bits) - 1;
  return { order: [...order], kind, most, least: kind === 'snorm' ? -most : kind === 'sint' ? -most - 1 : 0 };
}

/** Layers do not shrink. */
export const sizeAt = ({ size, layers }: Pick<ImageData, 'size' | 'layers'>, level: number): number[] =>
  size.map((side, axis) => (layers && axis === 2 ? side : Math.max(side >> level, 1)));

const within = (x: number, least: number, most: number) => Math.min(Math.max(x, least), most);
const blend = (a: number[], b: number[], weight: number) => a.map((x, k) => x + (b[k] - x) * weight);

function addressed(index: number, side: number, address: SampleOptions['address']): number {
  const phase = ((index % (2 * side)) + 2 * side) % (2 * side);
  if (address === 'mirror') return Math.min(phase, 2 * side - 1 - phase);
  return address === 'repeat' ? phase % side : within(index, 0, side - 1);
}

export function imageModel(image: ImageData) {
  const { order, kind, most, least } = channelsOf(image.image);
  const levels = [image.data, ...(image.mipmaps ?? [])].map((data) => Array.from(data));
  const [steps, vector] = [kind.endsWith('norm') ? most : 1, { uint: vec4u, sint: vec4i }[kind as string] ?? vec4f];
  const dimensions = image.layers ? 2 : image.size.length;

  function firstChannel(at: number[], level: number): number | undefined {
    const size = sizeAt(image, level);
    if (!levels[level] || at.some((index, axis) => index < 0 || index >= size[axis])) return undefined;
    return at.reduceRight((outer, index, axis) => outer * size[axis] + index) * order.length;
  }

  function texel(at: number[], level = 0): number[] {
    const first = firstChannel(at, level);
    if (first === undefined) return [0, 0, 0, 0];
    return [...'rgba'].map((name) =>
      order.includes(name) ? levels[level][first + order.indexOf(name)] / steps : +(name === 'a'),
    );
  }

  function sampleOne(uv: number[], level: number, { filter, address }: SampleOptions, at: number[] = []): number[] {
    const axis = at.length;
    if (axis === uv.length) return texel(at, level);
    const side = sizeAt(image, level)[axis];
    const from = (index: number) => sampleOne(uv, level, { filter, address }, [...at, index]);
    if (axis === dimensions) return from(within(uv[axis], 0, side - 1));
    if (filter === 'nearest') return from(addressed(Math.floor(uv[axis] * side), side, address));
    const centre = uv[axis] * side - 0.5;
    const [left, right] = [0, 1].map((k) => from(addressed(Math.floor(centre) + k, side, address)));
    return blend(left, right, centre - Math.floor(centre));
  }

  function sampleLevel(uv: number[], wanted: number, options: SampleOptions = {}): number[] {
    const level = within(wanted, 0, levels.length - 1);
    if (options.filter === 'nearest') return sampleOne(uv, Math.ceil(level - 0.5) || 0, options);
    return blend(sampleOne(uv, Math.floor(level), options), sampleOne(uv, Math.ceil(level), options), level % 1);
  }

  function store(at: number[], value: any): void {
    const first = firstChannel(at, 0);
    if (first === undefined) return;
    order.forEach((name, k) => {
      const channel = value['xyzw'['rgba'.indexOf(name)]];
      levels[0][first + k] = kind === 'float' ? channel : within(Math.round(channel * steps), least, most) || 0;
    });
  }

  /** Joins the position and, if there are layers, the argument after it. */
  const method =
    (act: (at: number[], ...rest: any[]) => number[] | void) =>
    (at: any, ...rest: any[]) => {
      const result = act(
        [...[at.x, at.y, at.z].slice(0, dimensions), ...rest.splice(0, image.layers ? 1 : 0)],
        ...rest,
      );
      return result && (vector as any)(...result);
    };
  const [width, height, depth] = image.size;
  return {
    size: dimensions === 2 ? vec2i(width, height) : vec3i(width, height, depth),
    layers: depth,
    levels: levels.length,
    load: method(texel),
    store: method(store),
    sample: method((uv, options) => sampleLevel(uv, 0, options)),
    sampleLevel: method(sampleLevel),
    [Symbol.iterator]: () => levels[0].values(),
  };
}
