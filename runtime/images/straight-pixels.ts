// WebGL alone can read a picture without multiplying its colours by their alpha.
import { forWebGl } from './webgl2/pictures.js';

/** A browser keeps only a few contexts, so this one lasts no longer than frames keep coming. */
const IDLE_MILLISECONDS = 2000;

let kept: WebGL2RenderingContext | null = null;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

function release(): void {
  kept?.getExtension('WEBGL_lose_context')?.loseContext();
  kept = null;
}

function context(): WebGL2RenderingContext | null {
  if (!kept || kept.isContextLost()) kept = new OffscreenCanvas(1, 1).getContext('webgl2');
  clearTimeout(idleTimer);
  idleTimer = setTimeout(release, IDLE_MILLISECONDS);
  return kept;
}

export function straightPixels(source: TexImageSource, width: number, height: number): Uint8Array | undefined {
  const gl = context();
  if (!gl) return undefined;
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  try {
    const pixels = new Uint8Array(4 * width * height);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    forWebGl(source, (picture) => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, picture));
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    if (gl.getError() === gl.NO_ERROR) return pixels;
    // It may have more errors to tell, which the next picture must not get.
    release();
    return undefined;
  } finally {
    gl.deleteFramebuffer(framebuffer);
    gl.deleteTexture(texture);
  }
}
