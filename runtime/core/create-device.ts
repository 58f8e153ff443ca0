import type { Device, PassedOver } from './api.js';
import { asKernel } from './arguments.js';
import type { Backend, BackendName } from './backend.js';
import { BACKENDS } from './backends.js';
import { RuntimeDevice } from './device.js';
import { fail, TypekernelError } from './errors.js';
import { assertOptions, type DeviceOptions } from './options.js';
import { assertFunction } from './scalars.js';

const OPTIONS: (keyof DeviceOptions)[] = [
  'backend',
  'kernels',
  'check',
  'device',
  'context',
  'gpu',
  'adapter',
  'profile',
  'log',
];

/** The backends to try, in order. An option that only one backend understands asks for that backend. */
function candidates({ backend, check, device, context }: DeviceOptions): BackendName[] {
  const implied = [device && 'webgpu', context && 'webgl2', check && 'cpu'].filter(Boolean);
  const all = Object.keys(BACKENDS);
  const names = [backend ?? (implied.length ? implied : all)].flat() as BackendName[];
  if (!names.length || names.some((name) => !all.includes(name))) {
    fail('argument', `backend must be among ${all.join(', ')}, not [${names}]`);
  }
  if (check && names.some((name) => name !== 'cpu')) fail('argument', 'check needs the cpu backend alone');
  return names;
}

/** Opens the first backend that works here and runs all of `options.kernels`. */
export async function createDevice(options: DeviceOptions = {}): Promise<Device> {
  assertOptions(options, OPTIONS);
  const kernels = [options.kernels ?? []].flat().map(asKernel);
  if (options.log) assertFunction('log', options.log);
  const passedOver: PassedOver[] = [];
  let code: 'unavailable' | 'unsupported' = 'unavailable';
  for (const name of candidates(options)) {
    let backend: Backend | undefined;
    try {
      backend = await BACKENDS[name](options);
      for (const kernel of kernels) backend.assertSupports(kernel);
      // The public types say more than the classes do: which arguments a kernel takes, and what a buffer holds.
      return new RuntimeDevice(backend, passedOver) as unknown as Device;
    } catch (error) {
      // A wrong option is wrong for every backend, and so is one that the bundle has no code for.
      const cause = error instanceof TypekernelError && error.code;
      if (cause === 'argument' || cause === 'version' || (cause === 'unsupported' && !backend)) throw error;
      if (backend) code = 'unsupported';
      backend?.dispose();
      passedOver.push({ backend: name, reason: (error as Error).message });
    }
  }
  fail(code, `No backend will do.${passedOver.map(({ backend, reason }) => `\n${backend}: ${reason}`).join('')}`);
}
