// Images on WebGPU.
import { fail } from '../../core/errors.js';
import type { AnyImageFormat } from '../../core/format.js';
import { wrongArgument } from '../../core/scalars.js';
import type { WebGpuBackend } from '../../webgpu/backend.js';
import { track, type Memory } from '../../webgpu/tracked.js';
import type { Box, ImageBackend, ImageShape } from '../backend.js';
import { installImages } from '../install.js';
import { kindOf, redraw } from '../pictures.js';
import { isBox, wholeOf } from '../shape.js';
import { blit } from './blit.js';
import { clearBox, copyBoxes, copyRows, cornerOf, coversTexture, readBox, writeBox, zerosOf } from './copies.js';
import { present } from './present.js';
import { bindImagesInRuns } from './runs.js';
import { assertUsage, createTexture, levelsOver, USAGES, type GpuLevel } from './textures.js';

function describe(handle: GPUTexture): ImageShape {
  if (typeof handle?.createView !== 'function') wrongArgument('texture', 'a GPUTexture', handle);
  const { width, height, depthOrArrayLayers: depth, dimension, textureBindingViewDimension: view } = handle;
  if (!(handle.usage & USAGES.TEXTURE_BINDING)) fail('argument', 'The GPUTexture lacks the usage TEXTURE_BINDING');
  if (handle.sampleCount > 1) fail('unsupported', 'A multisampled GPUTexture cannot be wrapped: resolve it first');
  if (dimension === '1d') fail('unsupported', 'A 1D GPUTexture cannot be wrapped');
  if (view === 'cube') fail('unsupported', 'In compatibility mode, no kernel can load from a texture with a cube view');
  const layers = dimension === '2d' && (depth > 1 || view === '2d-array') ? 'array' : undefined;
  return {
    format: handle.format as AnyImageFormat,
    dimensions: layers || dimension === '3d' ? 3 : 2,
    layers,
    size: [width, height, depth],
    levels: handle.mipLevelCount,
  };
}

export function install(backend: WebGpuBackend): void {
  const { raw: device, stream } = backend;
  /** The images whose textures are out. */
  const byHandle = new WeakMap<GPUTexture, GpuLevel>();

  function destroy({ memory, levels }: GpuLevel): void {
    if (--memory.users) return;
    byHandle.delete(memory.handle);
    for (const { carrier, words } of levels) {
      if (carrier) destroy(carrier);
      if (words) stream.destroy(words);
    }
    if (!memory.borrowed) stream.destroy(memory);
  }

  function expose({ memory, levels }: GpuLevel): GPUTexture {
    stream.expose(memory);
    byHandle.set(memory.handle, levels[0]);
    return memory.handle;
  }

  const own: ImageBackend<GpuLevel, Memory> = {
    maxLayers: device.limits.maxTextureArrayLayers,
    create: (shape) => createTexture(device, shape),
    destroy,
    describe: (handle: GPUTexture) => byHandle.get(handle)?.shape ?? describe(handle),
    wrap(handle: GPUTexture, shape) {
      const borrow = (): GpuLevel =>
        levelsOver(
          track(device, () => ({ handle, borrowed: true, users: 0 })),
          shape,
        );
      const first = byHandle.get(handle) ?? borrow();
      first.memory.users++;
      expose(first);
      return first;
    },
    expose,
    write: (to, bytes) => writeBox(backend, to, bytes),
    upload(to, picture) {
      assertUsage(to.level, 'COPY_DST');
      assertUsage(to.level, 'RENDER_ATTACHMENT');
      if (to.level.memory.handle.dimension === '3d') {
        const slice = createTexture(device, { ...to.level.shape, dimensions: 2, size: to.size, levels: 1 });
        own.upload(wholeOf(slice), picture);
        own.copy(wholeOf(slice), to);
        return destroy(slice);
      }
      const copy = (source: TexImageSource): void =>
        stream.upload(to.level.memory, coversTexture(to), (queue) =>
          queue.copyExternalImageToTexture({ source }, cornerOf(to), [...to.size]),
        );
      // Chromium copies nothing from a canvas that has no context yet.
      if (kindOf(picture).includes('Canvas')) clearBox(backend, to);
      try {
        copy(picture);
      } catch (error) {
        // Some browsers refuse kinds of picture that they can draw.
        if ((error as Error).name === 'SecurityError') throw error;
        copy(redraw(picture).canvas);
      }
    },
    read: (from) => backend.afterLogs(readBox(backend, from)),
    copy: (from, to) =>
      stream.batch(() => {
        if (!isBox(from)) copyRows(backend, to as Box<GpuLevel>, 'from', from);
        else if (isBox(to)) copyBoxes(backend, from, to);
        else copyRows(backend, from, 'to', to);
      }),
    clear: (box) => stream.batch(() => clearBox(backend, box)),
    shrink: (from, to) => stream.batch(() => blit(backend, from, to, 'shrink')),
    present: (level, canvas) => present(backend, level, canvas),
  };
  installImages(backend, own);
  bindImagesInRuns(backend);

  const dispose = backend.dispose.bind(backend);
  backend.dispose = () => {
    const { memory } = zerosOf(backend);
    if (memory) stream.destroy(memory);
    dispose();
  };
}
