import { sourceNames } from '../columns/kernel.js';
import type { Device, Launch } from '../core/api.js';
import { asKernel } from '../core/arguments.js';
import type { BackendName } from '../core/backend.js';
import { createDevice } from '../core/create-device.js';
import type { Arguments } from '../core/host-types.js';
import { assertOptions, type DeviceOptions } from '../core/options.js';
import { assertFunction, wrongArgument } from '../core/scalars.js';
import type { CheckOptions } from '../cpu/check/options.js';
import type { Kernel } from '../lang/index.js';
import { isResource, readDifferences } from './differences.js';
import { assertNoFault } from './each-backend.js';
import type { Tolerance } from './tolerance.js';
import { spreadObjects } from '../core/objects.js';

/** How `compareWithGpu` runs and compares. The rest goes to `createDevice` for the GPU. */
export interface CompareOptions extends Pick<DeviceOptions, 'gpu' | 'adapter' | 'log'> {
  /** Default: WebGPU, or else WebGL2. */
  backend?: 'webgpu' | 'webgl2';
  check?: CheckOptions;
  /** Default: `{ absolute: 1e-4, relative: 1e-4, ulps: 1 }`. */
  tolerance?: Tolerance;
}

const DEFAULT_TOLERANCE: Tolerance = { absolute: 1e-4, relative: 1e-4, ulps: 1 };

/**
 * Runs a kernel on the checked CPU and then on a GPU, each with the arguments that `makeArguments` gives it. Rejects on
 * a fault, or if a buffer or image differs afterwards. Resolves to the GPU's backend.
 */
export async function compareWithGpu<Params extends unknown[]>(
  kernel: Kernel<Params>,
  launch: Launch,
  makeArguments: (device: Device) => [...Arguments<NoInfer<Params>>],
  options: CompareOptions = {},
): Promise<BackendName> {
  assertFunction('makeArguments', makeArguments);
  assertOptions(options, ['backend', 'check', 'tolerance', 'gpu', 'adapter', 'log']);
  const { backend = ['webgpu', 'webgl2'] as const, check = {}, tolerance = DEFAULT_TOLERANCE, ...rest } = options;
  const devices: Device[] = [];
  const runOn = async (choice: DeviceOptions): Promise<unknown[]> => {
    const device = await createDevice({ ...rest, ...choice, kernels: [kernel] });
    devices.push(device);
    const args = makeArguments(device);
    if (!Array.isArray(args)) wrongArgument('What makeArguments gives', 'an array', args);
    device.run(kernel, launch, ...args);
    return spreadObjects(asKernel(kernel), args);
  };
  try {
    const onCpu = await runOn({ check });
    // Before the GPU starts, which a loop past its budget might hang.
    await assertNoFault(devices[0]);
    const onGpu = await runOn({ backend });
    const [{ name }, names] = [kernel, sourceNames(asKernel(kernel))];
    const complaints: string[] = [];
    for (const [position, resource] of onGpu.entries()) {
      const summary = isResource(resource) && (await readDifferences(resource, onCpu[position], tolerance));
      if (summary) complaints.push(`In ${names[position]}, ${summary}`);
    }
    const gpu = devices[1].backend;
    if (complaints.length > 0)
      throw new Error([`${name} on ${gpu} does not give what the CPU does.`, ...complaints].join('\n'));
    return gpu;
  } finally {
    for (const device of devices) device.dispose();
  }
}
