// The bundler plugins write their own version of this file when a build leaves targets out, or has packs.
import { connect as findAdapter } from '../webgpu/connect.js';
import { connect as findContext } from '../webgl2/connect.js';
import type { Backend, BackendName } from './backend.js';
import type { DeviceOptions } from './options.js';

/** In the order in which they are tried. */
export const BACKENDS: Record<BackendName, (options: DeviceOptions) => Promise<Backend>> = {
  async webgpu(options) {
    const adapter = await findAdapter(options);
    return (await import('../webgpu/index.js')).createBackend(options, adapter);
  },
  async webgl2(options) {
    const context = findContext(options);
    return (await import('../webgl2/index.js')).createBackend(options, context);
  },
  cpu: async (options) => (await import('../cpu/index.js')).createBackend(options),
};
