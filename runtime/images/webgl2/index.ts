// Images on WebGL2. A level's buffer and texture are each brought up to date from the other when needed, on the GPU.
import { fail } from '../../core/errors.js';
import { roundUp } from '../../core/layout.js';
import { wrongArgument } from '../../core/scalars.js';
import type { Webgl2Backend } from '../../webgl2/backend.js';
import type { Resource } from '../../webgl2/launch.js';
import type { Memory } from '../../webgl2/memory.js';
import { Raster } from '../../webgl2/raster.js';
import type { ImageBackend, ImageShape } from '../backend.js';
import { copyCanvas, flatContext } from '../canvases.js';
import { installImages } from '../install.js';
import { bytesOfLevel, linearImages } from '../linear.js';
import { kindOf } from '../pictures.js';
import { byteSize, linkLevels } from '../shape.js';
import { describeTexture } from './describe.js';
import { canDrawOn, drawOnCanvas, drawOnTexture } from './draw.js';
import { forWebGl } from './pictures.js';
import { Textures, type GlImage, type GlLevel } from './textures.js';

export interface Webgl2Images {
  /** A run's resource, which binds the level's texture and that sampler to a unit. */
  sampling(level: GlLevel, sampler: WebGLSampler | undefined, unit: number): Resource & { prepare(): void };
  /** Whether a shader can draw to the level's texture. */
  canDrawOn(level: GlLevel): boolean;
  /** `submit` queues work that draws to some of the level's texture. */
  drawOn(level: GlLevel, submit: () => void): void;
}

export function install(backend: Webgl2Backend): void {
  const { context, queue } = backend;
  const { gl } = context;
  const textures = new Textures(context);
  const raster = new Raster(gl, context.state);
  const drawsFloats = gl.getExtension('EXT_color_buffer_float');
  /** The images whose textures are out. */
  const byHandle = new WeakMap<WebGLTexture, GlLevel>();

  /** For calls whose arguments or results cannot wait. */
  function now<T>(work: () => T): T {
    queue.drain();
    queue.assertAlive();
    return context.state.preserve(work);
  }

  function create(shape: ImageShape, image: GlImage = { users: 1 }, size?: number): GlLevel {
    return linkLevels(shape, (level) => ({
      memory: backend.createBuffer(size ?? roundUp(byteSize(level.shape), 4)),
      version: 0,
      image,
    }));
  }

  function destroy({ image, levels }: GlLevel): void {
    if (--image.users) return;
    if (image.texture) byHandle.delete(image.texture);
    for (const level of levels) {
      if (level.carrier) destroy(level.carrier.level as GlLevel);
      backend.destroyBuffer(level.memory);
    }
    backend.change([], [], () => {
      for (const { swizzled } of levels) swizzled?.destroy();
      if (!image.borrowed) gl.deleteTexture(image.texture ?? null);
    });
  }

  function updateTexture(level: GlLevel): void {
    if (level.newer !== 'buffer') return;
    level.newer = undefined;
    backend.change([level.memory], [level.memory], () => textures.push(level));
  }

  function prepareTexture(level: GlLevel): void {
    updateTexture(level);
    if (!level.image.texture) backend.change([], [level.memory], () => void textures.use(level));
  }

  function drawOn(level: GlLevel, submit: () => void): void {
    submit();
    level.newer = 'texture';
    level.version++;
    if (level.image.exposed) queue.drain();
  }

  function fetch(level: GlLevel): void {
    const { exposed } = level.image;
    if (level.newer === 'texture' || exposed)
      backend.change([], [level.memory], () => textures.capture(level, bytesOfLevel(level), level.shape));
    if (level.newer === 'texture') level.newer = undefined;
    // The caller may draw to the texture as soon as this returns.
    if (exposed) queue.drain();
  }

  const operations = linearImages<Memory, GlLevel>(backend, {
    allocate: (shape, size) => create(shape, undefined, size),
    free: destroy,
    isExposed: ({ image }) => image.exposed === true,
    fetch,
    commit(level) {
      level.newer = 'buffer';
      if (!level.image.exposed) return;
      updateTexture(level);
      queue.drain();
    },
    convert(from, to, shape) {
      updateTexture(from);
      backend.change([from.memory], [to.memory], () => textures.capture(from, to, shape));
      if (from.image.exposed) queue.drain();
    },
    restore(carrier, level) {
      if (!canDrawOn(level)) return false;
      updateTexture(carrier);
      drawOn(level, () =>
        backend.change([carrier.memory], [level.memory], () => drawOnTexture(textures, raster, carrier, level)),
      );
      return true;
    },
    resource: (level): Resource => ({ ...bytesOfLevel(level), shape: level.shape }),
  });

  const own: ImageBackend<GlLevel, Memory> & Webgl2Images = {
    ...operations,
    maxLayers: gl.getParameter(gl.MAX_ARRAY_TEXTURE_LAYERS),
    create: (shape) => create(shape),
    destroy,
    describe(handle: WebGLTexture, given) {
      if (kindOf(handle) !== 'WebGLTexture' || !gl.isTexture(handle))
        wrongArgument('texture', "a WebGLTexture of this device's context, with storage", handle);
      const known = byHandle.get(handle)?.shape;
      if (known || given.layers || given.cube || given.size?.length === 3) return known ?? {};
      return now(() => describeTexture(textures, handle)) ?? fail('argument', 'The WebGLTexture has no storage yet');
    },
    wrap(texture: WebGLTexture, shape) {
      now(() => textures.bind(texture, shape));
      const first = byHandle.get(texture) ?? create(shape, { texture, exposed: true, borrowed: true, users: 0 });
      first.image.users++;
      byHandle.set(texture, first);
      return first;
    },
    expose({ image, levels }) {
      if (image.exposed) return image.texture;
      now(() => textures.use(levels[0]));
      levels.forEach(updateTexture);
      image.exposed = true;
      byHandle.set(image.texture!, levels[0]);
      return image.texture;
    },
    upload(to, picture) {
      const { level } = to;
      if (!to.isWhole) updateTexture(level);
      forWebGl(picture, (source) => now(() => textures.upload(to, source)));
      if (to.isWhole) level.memory.error = undefined;
      level.newer = 'texture';
      level.version++;
    },
    present(level, canvas) {
      const isOwn = canvas === gl.canvas;
      if (!isOwn && backend.borrowed)
        fail(
          'argument',
          'present: canvas must be the one whose context the device was given: WebGL2 draws on no other',
        );
      const other = isOwn ? undefined : flatContext(canvas, level.shape);
      updateTexture(level);
      now(() => {
        if (level.memory.error) throw level.memory.error;
        drawOnCanvas(textures, raster, level);
      });
      if (other) copyCanvas(gl.canvas, other);
    },
    canDrawOn: ({ shape: { format, levels } }) =>
      levels === 1 && !/snorm|depth/.test(format) && !(format.endsWith('float') && !drawsFloats),
    drawOn(level, submit) {
      prepareTexture(level);
      drawOn(level, submit);
    },
    sampling: (level, sampler, unit) => ({
      memory: level.memory,
      offset: 0,
      size: 0,
      prepare: () => prepareTexture(level),
      attach: () => textures.bind(level.image.texture!, level.shape, unit, sampler),
    }),
  };
  installImages(backend, own);

  const [dispatch, dispose] = [backend.dispatch, backend.dispose.bind(backend)];
  backend.dispatch = (run) => {
    dispatch(run);
    // A sampler reads the texture itself, which the caller may draw to as soon as this returns.
    if (run.resources.some((resource) => (resource as { level?: GlLevel })?.level?.image.exposed)) queue.drain();
  };
  backend.dispose = () => {
    dispose();
    textures.dispose();
  };
}
