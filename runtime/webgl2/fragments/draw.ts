import { memoize } from '../../core/layout.js';
import type { Context } from '../context.js';
import { Raster } from '../raster.js';

const rasterOf = memoize(({ gl, state }: Context) => new Raster(gl, state));

/** Runs a program for each texel in that corner of the targets. */
export function drawOver(
  context: Context,
  program: WebGLProgram,
  targets: WebGLTexture[],
  width: number,
  height: number,
): void {
  const { gl, state } = context;
  const raster = rasterOf(context);
  const attach = (textures: (WebGLTexture | null)[]): void => {
    for (let k = 1; k < textures.length; k++)
      gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + k, gl.TEXTURE_2D, textures[k], 0);
    if (textures.length > 1)
      gl.drawBuffers(textures.map((texture, k) => (texture ? gl.COLOR_ATTACHMENT0 + k : gl.NONE)));
  };
  context.begin(program, targets[0]);
  attach(targets);
  raster.cover(width, height);
  for (let k = 1; raster.indexed && k < targets.length; k++) {
    const mask = (...[r, g, b, a]: boolean[]): void => raster.indexed!.colorMaskiOES(k, r, g, b, a);
    const old: boolean[] = gl.getIndexedParameter(gl.COLOR_WRITEMASK, k);
    state.keep([], () => mask(...old), `mask${k}`);
    mask(true, true, true, true);
  }
  raster.blend(false);
  state.enable(gl.CULL_FACE, false);
  state.enable(gl.DITHER, false);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  attach(targets.map((texture, k) => (k ? null : texture)));
  context.detach();
}
