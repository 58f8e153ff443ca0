import type { Device } from '../core/api.js';
import type { BackendName } from '../core/backend.js';
import { createDevice } from '../core/create-device.js';
import { fail, TypekernelError } from '../core/errors.js';
import { assertOptions, type DeviceOptions } from '../core/options.js';
import { assertFunction, wrongArgument } from '../core/scalars.js';
import type { CheckOptions } from '../cpu/check/options.js';
import { u32 } from '../lang/index.js';

/** A backend, or the CPU in checked mode. */
export type TestBackend = BackendName | 'checked-cpu';

const TEST_BACKENDS: readonly TestBackend[] = ['checked-cpu', 'cpu', 'webgpu', 'webgl2'];

/** Where `testOnEachBackend` runs a test. The rest goes to `createDevice`. */
export interface BackendTestOptions extends Pick<DeviceOptions, 'gpu' | 'adapter' | 'log'> {
  /** Default: all four. */
  backends?: readonly TestBackend[];
  /** The backends that fail the test if they are missing, or `true` for all. The others are skipped. */
  require?: boolean | readonly TestBackend[];
  /** A backend that refuses one of these counts as missing. */
  kernels?: DeviceOptions['kernels'];
  /** For `checked-cpu`. */
  check?: CheckOptions;
}

/** `test` from vitest or from node:test. */
type DeclareTest = (name: string, body: (context: { skip(reason?: string): void }) => Promise<void>) => unknown;

/** Rejects if a checked device has found a fault, even in a run whose results nobody reads. */
export async function assertNoFault(device: Device): Promise<void> {
  await device.buffer(u32, 1).read();
}

/** Declares one test for each backend. Each gives `body` a new device, and disposes of it afterwards. */
export function testOnEachBackend(
  test: DeclareTest,
  name: string,
  body: (device: Device) => unknown,
  options: BackendTestOptions = {},
): void {
  assertFunction('test', test);
  assertFunction('body', body);
  assertOptions(options, ['backends', 'require', 'kernels', 'check', 'gpu', 'adapter', 'log']);
  const { backends = TEST_BACKENDS, require: required = false, check = {}, ...deviceOptions } = options;
  const requiredBackends = required === true ? backends : required || [];
  if (!Array.isArray(backends)) wrongArgument('backends', 'an array', backends);
  if (!Array.isArray(requiredBackends)) wrongArgument('require', 'a boolean or an array', required);
  const unknown = backends.find((backend) => !TEST_BACKENDS.includes(backend));
  if (unknown !== undefined || backends.length === 0) {
    fail('argument', `backends must be among ${TEST_BACKENDS.join(', ')}, not [${backends.join(', ')}]`);
  }
  const absent = requiredBackends.find((backend) => !backends.includes(backend));
  if (absent !== undefined) fail('argument', `${absent} is required, but is not among ${backends.join(', ')}`);

  for (const backend of backends) {
    const choice = backend === 'checked-cpu' ? { check } : { backend };
    test(`${name} (${backend})`, async (context) => {
      let device: Device;
      try {
        device = await createDevice({ ...deviceOptions, ...choice });
      } catch (error) {
        const isMissing = error instanceof TypekernelError && ['unavailable', 'unsupported'].includes(error.code);
        if (!isMissing || requiredBackends.includes(backend)) throw error;
        return context.skip(error.message.replaceAll('\n', ' '));
      }
      try {
        await body(device);
        if (backend === 'checked-cpu') await assertNoFault(device);
      } finally {
        device.dispose();
      }
    });
  }
}
