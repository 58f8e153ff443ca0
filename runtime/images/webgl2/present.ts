import { isSrgb } from '../../core/texels.js';
import type { Raster } from '../../webgl2/raster.js';
import { fitCanvas, type AnyCanvas } from '../canvases.js';
import { PRESENT } from './shaders.js';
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

/** Draws a level, whose texture is up to date, on the context's own canvas. */
export function drawOnCanvas(textures: Textures, raster: Raster, level: GlLevel): void {
  const { gl, context } = textures;
  const { shape, index } = level;
  const [width, height] = shape.size;
  const { alpha, premultipliedAlpha } = gl.getContextAttributes()!;
  fitCanvas(gl.canvas as AnyCanvas, shape);
  textures.use(level);
  const premultiplies = Number(premultipliedAlpha || !alpha);
  context.begin(context.programs.get(PRESENT, { level: index, height, isSrgb: +isSrgb(shape.format), premultiplies }));
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
  for (const name of IN_THE_WAY) context.state.enable(gl[name], false);
  raster.cover(width, height);
  raster.blend(false);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}
