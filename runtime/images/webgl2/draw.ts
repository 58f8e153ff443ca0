import { isSrgb } from '../../core/texels.js';
import type { Raster } from '../../webgl2/raster.js';
import { fitCanvas, type AnyCanvas } from '../canvases.js';
import { DRAW } from './shaders.js';
import type { GlLevel, Textures } from './textures.js';

const IN_THE_WAY = [
  'RASTERIZER_DISCARD',
  'DEPTH_TEST',
  'STENCIL_TEST',
  'CULL_FACE',
  'DITHER',
  'SAMPLE_COVERAGE',
  'SAMPLE_ALPHA_TO_COVERAGE',
] as const;

/** Draws a 2D level, whose texture is up to date, over all of a texture's first level or of the context's canvas. */
function draw(
  textures: Textures,
  raster: Raster,
  level: GlLevel,
  target: WebGLTexture | null,
  values: Record<string, number>,
): void {
  const { gl, context } = textures;
  const [width, height] = level.shape.size;
  textures.use(level);
  context.begin(context.programs.get(DRAW, { level: level.index, height, ...values }), target ?? undefined);
  if (!target) gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
  for (const name of IN_THE_WAY) context.state.enable(gl[name], false);
  raster.cover(width, height);
  raster.blend(false);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  if (target) context.detach();
}

export function drawOnCanvas(textures: Textures, raster: Raster, level: GlLevel): void {
  const { gl } = textures;
  const { alpha, premultipliedAlpha } = gl.getContextAttributes()!;
  fitCanvas(gl.canvas as AnyCanvas, level.shape);
  const premultiplies = Number(premultipliedAlpha || !alpha);
  draw(textures, raster, level, null, { flips: 1, isSrgb: +isSrgb(level.shape.format), premultiplies });
}

/** Every device can draw to the normalised formats. */
export const canDrawOn = ({ shape }: GlLevel): boolean =>
  shape.dimensions === 2 && shape.levels === 1 && shape.format.includes('8unorm');

export function drawOnTexture(textures: Textures, raster: Raster, from: GlLevel, to: GlLevel): void {
  textures.use(to);
  draw(textures, raster, from, to.image.texture!, { flips: 0, isSrgb: 0, premultiplies: 0 });
}
