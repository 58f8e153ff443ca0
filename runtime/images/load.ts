// Each backend loads its code for images when a device is created. A bundler plugin replaces this file with one that
// loads nothing, for a program that has no use for them.
import type { Backend } from '../core/backend.js';
import type { Webgl2Backend } from '../webgl2/backend.js';
import type { WebGpuBackend } from '../webgpu/backend.js';

export const loadWebGpuImages = async (): Promise<(backend: WebGpuBackend) => void> =>
  (await import('./webgpu/index.js')).install;

export const loadWebgl2Images = async (): Promise<(backend: Webgl2Backend) => void> =>
  (await import('./webgl2/index.js')).install;

export const loadCpuImages = async (): Promise<(backend: Backend<ArrayBuffer>) => void> =>
  (await import('./cpu.js')).install;
