import { memoize } from '../../core/layout.js';
import type { Context } from '../context.js';
import { Raster } from '../raster.js';
import { PLANE_SHIFT } from './format.js';

const rasterOf = memoize(({ gl, state }: Context) => new Raster(gl, state));

/** Each set of planes that has been drawn to keeps a framebuffer, since a driver checks one anew after every change. */
type Framebuffers = Map<WebGLFramebuffer, readonly WebGLTexture[]>;
const framebuffersWith = memoize((_plane: WebGLTexture): Framebuffers => new Map());

function framebufferFor({ gl, state }: Context, planes: readonly WebGLTexture[]): WebGLFramebuffer {
  for (const [framebuffer, attached] of framebuffersWith(planes[0]))
    if (attached.length === planes.length && attached.every((plane, k) => plane === planes[k])) return framebuffer;
  const framebuffer = gl.createFramebuffer();
  state.bindFramebuffer(framebuffer);
  planes.forEach((plane, k) => {
    gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + k, gl.TEXTURE_2D, plane, 0);
    framebuffersWith(plane).set(framebuffer, [...planes]);
  });
  gl.drawBuffers(planes.map((_, k) => gl.COLOR_ATTACHMENT0 + k));
  return framebuffer;
}

/** With its framebuffers, which would keep it alive. */
export function deletePlane({ gl }: Context, plane: WebGLTexture): void {
  for (const [framebuffer, attached] of framebuffersWith(plane)) {
    for (const each of attached) framebuffersWith(each).delete(framebuffer);
    gl.deleteFramebuffer(framebuffer);
  }
  gl.deleteTexture(plane);
}

/** Runs the program in use for each texel in that corner of the attachments. */
function drawCorner(context: Context, attachments: number, width: number, height: number): void {
  const { gl, state } = context;
  const raster = rasterOf(context);
  raster.cover(width, height);
  for (let k = 1; raster.indexed && k < attachments; k++) {
    const mask = (...[r, g, b, a]: boolean[]): void => raster.indexed!.colorMaskiOES(k, r, g, b, a);
    const old: boolean[] = gl.getIndexedParameter(gl.COLOR_WRITEMASK, k);
    state.keep([], () => mask(...old), `mask${k}`);
    mask(true, true, true, true);
  }
  raster.blend(false);
  state.enable(gl.CULL_FACE, false);
  state.enable(gl.DITHER, false);
  state.enable(gl.RASTERIZER_DISCARD, false);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}

export function drawOnPlanes(context: Context, program: WebGLProgram, planes: WebGLTexture[], rows: number): void {
  context.use(program);
  context.state.bindFramebuffer(framebufferFor(context, planes));
  drawCorner(context, planes.length, 1 << PLANE_SHIFT, rows);
}

export function drawOnImage(
  context: Context,
  program: WebGLProgram,
  image: WebGLTexture,
  [width, height]: number[],
): void {
  context.begin(program, image);
  drawCorner(context, 1, width, height);
  context.detach();
}
