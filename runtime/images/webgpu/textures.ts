import { fail } from '../../core/errors.js';
import { carrierOf, isDepth } from '../../core/texels.js';
import type { WebGpuBackend } from '../../webgpu/backend.js';
import { track, type Memory, type Tracked } from '../../webgpu/tracked.js';
import type { ImageShape, Level } from '../backend.js';
import { linkLevels } from '../shape.js';

/** A texture's usages, which Node does not have as globals. */
export const USAGES = { COPY_SRC: 1, COPY_DST: 2, TEXTURE_BINDING: 4, STORAGE_BINDING: 8, RENDER_ATTACHMENT: 16 };

export interface Texture extends Tracked {
  readonly handle: GPUTexture;
  readonly borrowed: boolean;
  /** How many of the public images are over it. */
  users: number;
}

/** What a run binds. Among the views of one texture, `offset` tells this from the others. */
export interface View {
  readonly memory: Texture;
  readonly offset: number;
  readonly view: GPUTextureView;
  /** The size of its first level, for `WgslProgram.isUsual`. */
  readonly extent: ImageShape['size'];
}

export interface GpuLevel extends Level {
  readonly memory: Texture;
  /** By their number of levels. */
  readonly views: View[];
  /** Its texels in the carrier format, for the length of a run or a copy. */
  carrier?: GpuLevel;
  /** Its texels in a buffer, for a kernel that both loads and stores them. */
  words?: Memory;
}

export const viewDimensionOf = ({
  dimensions,
  layers,
}: Pick<ImageShape, 'dimensions' | 'layers'>): '2d' | '3d' | '2d-array' => (layers ? '2d-array' : `${dimensions}d`);

export const levelsOver = (memory: Texture, shape: ImageShape): GpuLevel =>
  linkLevels(shape, () => ({ memory, views: [] }));

export function createTexture(device: GPUDevice, shape: ImageShape): GpuLevel {
  const { format, dimensions, layers, size, levels } = shape;
  const { COPY_SRC, COPY_DST, TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT } = USAGES;
  const optional =
    (carrierOf(format) === format ? STORAGE_BINDING : 0) | (format === 'rgba8snorm' ? 0 : RENDER_ATTACHMENT);
  const descriptor: GPUTextureDescriptor = {
    format,
    dimension: layers ? '2d' : (`${dimensions}d` as const),
    size: [...size],
    mipLevelCount: levels,
    usage: COPY_SRC | COPY_DST | TEXTURE_BINDING | optional,
    // Compatibility mode gives a texture one kind of view, and a kernel's loads need layers.
    textureBindingViewDimension: viewDimensionOf(shape),
  };
  const memory = track(device, () => ({ handle: device.createTexture(descriptor), borrowed: false, users: 1 }));
  return levelsOver(memory, shape);
}

export function viewOf({ memory, views, shape, index }: GpuLevel, count = 1): View {
  return (views[count] ??= {
    memory,
    offset: 32 * index + count,
    extent: shape.size,
    view: memory.handle.createView({
      dimension: viewDimensionOf(shape),
      baseMipLevel: index,
      mipLevelCount: count,
      aspect: isDepth(shape.format) ? 'depth-only' : 'all',
    }),
  });
}

export const hasUsage = ({ memory }: GpuLevel, usage: keyof typeof USAGES): boolean =>
  (memory.handle.usage & USAGES[usage]) !== 0;

export function assertUsage(level: GpuLevel, usage: keyof typeof USAGES): void {
  if (!hasUsage(level, usage)) fail('argument', `The wrapped GPUTexture lacks the usage ${usage}`);
}

/** A texture of the level's own, with room for that many levels from it on. */
export function carrierFor({ raw, images }: WebGpuBackend, level: GpuLevel, count = 1): GpuLevel {
  const { shape, carrier } = level;
  if (carrier && carrier.levels.length >= count) return carrier;
  if (carrier) images().destroy(carrier);
  level.carrier = createTexture(raw, { ...shape, format: carrierOf(shape.format), levels: count });
  level.carrier.memory.internal = true;
  return level.carrier;
}
