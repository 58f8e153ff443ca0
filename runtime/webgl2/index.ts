import { wrongArgument } from '../core/arguments.js';
import type { Backend } from '../core/backend.js';
import { fail } from '../core/errors.js';
import type { DeviceOptions } from '../core/options.js';
import { loadWebgl2Images } from '../images/load.js';
import { Webgl2Backend } from './backend.js';

export async function createBackend({ context }: DeviceOptions): Promise<Backend> {
  if (context && !context.createTransformFeedback) wrongArgument('context', 'a WebGL2RenderingContext', context);
  const gl = context ?? createContext();
  if (!gl) fail('unavailable', 'There is no WebGL2 here');
  if (gl.isContextLost()) fail('unavailable', 'The WebGL2 context is lost');
  const addImages = await loadWebgl2Images();
  const backend = new Webgl2Backend(gl, context !== undefined);
  addImages(backend);
  return backend;
}

function createContext(): WebGL2RenderingContext | null | undefined {
  const attributes: WebGLContextAttributes = { antialias: false, depth: false, powerPreference: 'high-performance' };
  // Before version 17, Safari's OffscreenCanvas had no WebGL, so a page uses an element.
  if (globalThis.document) return document.createElement('canvas').getContext('webgl2', attributes);
  return globalThis.OffscreenCanvas && new OffscreenCanvas(1, 1).getContext('webgl2', attributes);
}
