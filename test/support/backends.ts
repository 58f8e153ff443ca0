// The backends that tests in Node run on. With CI=true one that is missing fails the run; otherwise it is listed loudly.
import { existsSync } from 'node:fs';
import type { RuntimeDevice } from '../../runtime/core/device.js';
import { createDevice, type Device, type DeviceOptions } from '../../runtime/index.js';
import type { WebGpuBackend } from '../../runtime/webgpu/backend.js';

const SWIFTSHADER_MANIFESTS = ['/usr/lib/chromium', '/usr/lib/chromium-browser', '/opt/google/chrome'].map(
  (directory) => `${directory}/vk_swiftshader_icd.json`,
);

/** Points Dawn at Chromium's software GPU, unless `VK_ICD_FILENAMES` is set or `HARDWARE=true` asks for a real one. */
export function useSwiftShader(): void {
  const manifest = SWIFTSHADER_MANIFESTS.find((path) => existsSync(path));
  if (manifest && process.env.HARDWARE !== 'true') process.env.VK_ICD_FILENAMES ??= manifest;
  // Mesa complains on stderr without it.
  process.env.XDG_RUNTIME_DIR ??= '/tmp';
}

export function reportMissing(what: string, reason: string): void {
  const message = `${what} is not available. ${reason}`;
  if (process.env.CI === 'true') throw new Error(message);
  console.warn(`SKIPPING TESTS: ${message}`);
}

export type OpenDevice = (options?: DeviceOptions) => Promise<Device>;

// Dawn crashes if this is collected while one of its devices lives.
let openGlEs: GPU | undefined;

const OPENERS = {
  cpu: (options) => createDevice({ backend: 'cpu', ...options }),
  webgpu(options) {
    useSwiftShader();
    return createDevice({ backend: 'webgpu', ...options });
  },
  async 'webgpu-compatibility'(options) {
    process.env.EGL_PLATFORM ??= 'surfaceless';
    openGlEs ??= (await import('webgpu')).create(['backend=opengles']);
    return createDevice({ backend: 'webgpu', gpu: openGlEs, ...options });
  },
} satisfies Record<string, OpenDevice>;

export type TestBackend = keyof typeof OPENERS;

/** What opens devices of a backend, or nothing if it is missing here. For `describe.skipIf(!open)`. */
export async function findBackend(name: TestBackend): Promise<OpenDevice | undefined> {
  const open: OpenDevice = OPENERS[name];
  try {
    (await open()).dispose();
    return open;
  } catch (error) {
    if (name === 'cpu') throw error;
    reportMissing(name, (error as Error).message);
    return undefined;
  }
}

/** A WebGPU device that gives every launch its kernel's first variant, as large launches get on real hardware. */
export async function openWithFirstVariants(options?: DeviceOptions): Promise<Device> {
  const device = await OPENERS.webgpu(options);
  ((device as unknown as RuntimeDevice).heap.backend as WebGpuBackend).dispatcher.choose = () => 0;
  return device;
}
