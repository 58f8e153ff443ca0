// What `sample` should give, in plain JavaScript.
import type { ImageFormat, SampleOptions } from '../../runtime/index.js';

export interface Picture {
  readonly image: ImageFormat;
  readonly size: number[];
  /** Channels as `image.write` takes them. */
  readonly data: ArrayLike<number>;
}

const wrap = (at: number, size: number): number => ((at % size) + size) % size;
const ADDRESSES = {
  clamp: (at: number, size: number): number => Math.min(Math.max(at, 0), size - 1),
  repeat: wrap,
  mirror: (at: number, size: number): number => Math.min(wrap(at, 2 * size), wrap(-1 - at, 2 * size)),
};

function channelOf({ image, data }: Picture, texel: number, channel: number): number {
  if (image === 'r32float') return [data[texel], 0, 0, 1][channel];
  const stored = data[4 * texel + channel];
  return image === 'rgba8unorm' ? stored / 255 : image === 'rgba8snorm' ? Math.max(stored / 127, -1) : stored;
}

export function sampled(picture: Picture, uv: readonly number[], options: SampleOptions = {}): number[] {
  const { size } = picture;
  const address = ADDRESSES[options.address ?? 'clamp'];
  const blend = (channel: number, axis: number, index: number): number => {
    if (axis < 0) return channelOf(picture, index, channel);
    const along = (at: number): number => blend(channel, axis - 1, index * size[axis] + address(at, size[axis]));
    if (options.filter === 'nearest') return along(Math.floor(uv[axis] * size[axis]));
    const position = uv[axis] * size[axis] - 0.5;
    const low = Math.floor(position);
    return along(low) * (low + 1 - position) + along(low + 1) * (position - low);
  };
  return [0, 1, 2, 3].map((channel) => blend(channel, size.length - 1, 0));
}
