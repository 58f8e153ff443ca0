import type { Backend } from '../core/backend.js';
import type { DeviceOptions } from '../core/options.js';
import { wrongArgument } from '../core/scalars.js';
import { loadWebGpuImages } from '../images/load.js';
import { WebGpuBackend } from './backend.js';
import { loadProfiles } from './load-tuning.js';
import { requestDevice } from './request-device.js';

export async function createBackend(options: DeviceOptions, adapter?: GPUAdapter): Promise<Backend> {
  const { device, profile } = options;
  if (device && !device.createComputePipeline) wrongArgument('device', 'a GPUDevice', device);
  // A bad profile is refused before there is a device to leave behind.
  const apply = profile && (await loadProfiles()).profileLoader(profile);
  const addImages = await loadWebGpuImages();
  const backend = new WebGpuBackend(device ?? (await requestDevice(adapter!)), options);
  addImages(backend);
  apply?.(backend);
  return backend;
}
