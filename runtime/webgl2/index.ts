import type { Backend } from '../core/backend.js';
import { fail } from '../core/errors.js';
import type { DeviceOptions } from '../core/options.js';
import { wrongArgument } from '../core/scalars.js';
import { loadWebgl2Images } from '../images/load.js';
import { added } from './added.js';
import { Webgl2Backend } from './backend.js';

export async function createBackend({ context, log }: DeviceOptions, gl: WebGL2RenderingContext): Promise<Backend> {
  if (context && !context.createTransformFeedback) wrongArgument('context', 'a WebGL2RenderingContext', context);
  if (gl.isContextLost()) fail('unavailable', 'The WebGL2 context is lost');
  const addImages = await loadWebgl2Images();
  const backend = new Webgl2Backend(gl, context !== undefined, log);
  if (!backend.context.blends) added.Orderer = (await import('./ordered.js')).Orderer;
  addImages(backend);
  const dispatch = backend.dispatch.bind(backend);
  backend.dispatch = (run) => (added.dispatchAsFragments ?? dispatch)(run, backend, dispatch);
  return backend;
}
