import { wrongArgument } from '../core/arguments.js';
import type { Backend } from '../core/backend.js';
import type { DeviceOptions } from '../core/options.js';
import { loadWebGpuImages } from '../images/load.js';
import { WebGpuBackend } from './backend.js';
import { requestDevice } from './connect.js';
import { loadProfiles } from './load-tuning.js';

export async function createBackend(options: DeviceOptions): Promise<Backend> {
  const { device, gpu, adapter, profile } = options;
  if (device && !device.createComputePipeline) wrongArgument('device', 'a GPUDevice', device);
  if (gpu && !gpu.requestAdapter) wrongArgument('gpu', 'a GPU', gpu);
  if (adapter && typeof adapter !== 'object') wrongArgument('adapter', 'an object', adapter);
  // A bad profile is refused before there is a device to leave behind.
  const apply = profile && (await loadProfiles()).profileLoader(profile);
  const addImages = await loadWebGpuImages();
  const backend = new WebGpuBackend(device ?? (await requestDevice(options)), options);
  addImages(backend);
  apply?.(backend);
  return backend;
}
