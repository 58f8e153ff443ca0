import type { Backend } from '../core/backend.js';
import { fail } from '../core/errors.js';
import type { DeviceOptions } from '../core/options.js';
import { WebGpuBackend } from './backend.js';
import { requestDevice } from './connect.js';
import { loadProfiles } from './load-tuning.js';

export async function createBackend(options: DeviceOptions): Promise<Backend> {
  const { device, profile } = options;
  if (device && !device.createComputePipeline) fail('argument', 'device must be a GPUDevice');
  // A bad profile is refused before there is a device to leave behind.
  const apply = profile && (await loadProfiles()).profileLoader(profile);
  const backend = new WebGpuBackend(device ?? (await requestDevice(options)), options);
  apply?.(backend);
  return backend;
}
