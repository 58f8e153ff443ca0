// The state that decides where a point lands and how it meets the texel there.
import type { State } from './state.js';

interface ClipControl {
  readonly CLIP_ORIGIN_EXT: GLenum;
  readonly CLIP_DEPTH_MODE_EXT: GLenum;
  readonly LOWER_LEFT_EXT: GLenum;
  readonly ZERO_TO_ONE_EXT: GLenum;
  clipControlEXT(origin: GLenum, depth: GLenum): void;
}

export class Raster {
  /** The plain calls set every draw buffer, and the caller may have given each its own mask and blending. */
  readonly indexed: OES_draw_buffers_indexed | null;
  private readonly clip: ClipControl | null;

  /** Enables the extensions now: in the middle of our draws, that made Chromium drop the caller's later ones. */
  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly state: State,
  ) {
    this.indexed = gl.getExtension('OES_draw_buffers_indexed');
    this.clip = gl.getExtension('EXT_clip_control');
  }

  /** Lets points reach all of a texture of that size, with row 0 at y = -1. */
  cover(width: number, height: number): void {
    const { gl, state, indexed, clip } = this;
    state.set(gl.VIEWPORT, [0, 0, width, height], ([x, y, w, h]) => gl.viewport(x, y, w, h));
    state.set(gl.COLOR_WRITEMASK, [true, true, true, true], ([r, g, b, a]) =>
      indexed ? indexed.colorMaskiOES(0, r, g, b, a) : gl.colorMask(r, g, b, a),
    );
    state.enable(gl.SCISSOR_TEST, false);
    if (!clip) return;
    state.keep([clip.CLIP_ORIGIN_EXT, clip.CLIP_DEPTH_MODE_EXT], (origin, depth) => clip.clipControlEXT(origin, depth));
    clip.clipControlEXT(clip.LOWER_LEFT_EXT, clip.ZERO_TO_ONE_EXT);
  }

  blend(on: boolean): void {
    const { gl, state, indexed } = this;
    if (indexed) state.set(gl.BLEND, on, (value) => indexed[value ? 'enableiOES' : 'disableiOES'](gl.BLEND, 0));
    else state.enable(gl.BLEND, on);
  }

  /** The point's colour and the texel both count in full. */
  setEquation(equation: GLenum): void {
    const { gl, state, indexed } = this;
    const equations = (rgb: GLenum, alpha: GLenum): void =>
      indexed ? indexed.blendEquationSeparateiOES(0, rgb, alpha) : gl.blendEquationSeparate(rgb, alpha);
    const factors = (...all: [GLenum, GLenum, GLenum, GLenum]): void =>
      indexed ? indexed.blendFuncSeparateiOES(0, ...all) : gl.blendFuncSeparate(...all);
    state.keep([gl.BLEND_EQUATION_RGB, gl.BLEND_EQUATION_ALPHA], equations);
    state.keep([gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_SRC_ALPHA, gl.BLEND_DST_ALPHA], factors);
    equations(equation, equation);
    factors(gl.ONE, gl.ONE, gl.ONE, gl.ONE);
  }
}
