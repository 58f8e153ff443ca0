import { fail } from '../core/errors.js';
import type { DeviceOptions } from '../core/options.js';

/** Comes before the backend's code is fetched, so that a visitor without WebGL2 does without it. */
export function connect({ context }: DeviceOptions): WebGL2RenderingContext {
  const attributes: WebGLContextAttributes = { antialias: false, depth: false, powerPreference: 'high-performance' };
  if (context) return context;
  // Before version 17, Safari's OffscreenCanvas had no WebGL, so a page uses an element.
  const canvas =
    globalThis.document?.createElement('canvas') ?? (globalThis.OffscreenCanvas && new OffscreenCanvas(1, 1));
  return canvas?.getContext('webgl2', attributes) ?? fail('unavailable', 'There is no WebGL2 here');
}
