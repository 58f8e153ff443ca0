import { kindOf, redraw, withFrame } from '../pictures.js';

/** Gives `upload` the picture in a form that WebGL takes at its own size, and with colours not multiplied by alpha. */
export function forWebGl(source: TexImageSource, upload: (picture: TexImageSource) => void): void {
  const kind = kindOf(source);
  // WebGL takes a bitmap as it is, and nothing tells whether that is premultiplied. A frame made from it knows.
  if (kind === 'ImageBitmap' && globalThis.VideoFrame) return withFrame(source as ImageBitmap, upload);
  const { visibleRect, displayWidth, displayHeight } = source as VideoFrame;
  const isStretched = visibleRect && (visibleRect.width !== displayWidth || visibleRect.height !== displayHeight);
  // Chromium copies nothing from an OffscreenCanvas that has no context yet.
  upload(kind === 'ImageBitmap' || kind === 'OffscreenCanvas' || isStretched ? redraw(source).canvas : source);
}

/** WebGL alone can read a picture without multiplying its colours by their alpha. */
export function straightPixels(source: TexImageSource, width: number, height: number): Uint8Array | undefined {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  if (!gl) return undefined;
  const [texture, pixels] = [gl.createTexture(), new Uint8Array(4 * width * height)];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  forWebGl(source, (picture) => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, picture));
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const hasFailed = gl.getError() !== gl.NO_ERROR;
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return hasFailed ? undefined : pixels;
}
