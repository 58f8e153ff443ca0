// The bundler plugins write their own version of this file when a build leaves targets out.
import type { Backend, BackendName } from './backend.js';
import type { DeviceOptions } from './options.js';

/** In the order in which they are tried. */
export const BACKENDS: Record<BackendName, (options: DeviceOptions) => Promise<Backend>> = {
  webgpu: async (options) => (await import('../webgpu/index.js')).createBackend(options),
  webgl2: async (options) => (await import('../webgl2/index.js')).createBackend(options),
  cpu: async (options) => (await import('../cpu/index.js')).createBackend(options),
};
