// Which route a WebGPU device takes. A production bundle has the primitives' shaders in a file for each.
import type { Backend } from '../core/backend.js';

/** Each allows those after it. `workgroups` fits the smallest WebGPU device: 128 threads and 16 KiB of shared memory. */
export const TILED_ROUTES = ['roomy', 'workgroups'] as const;
export const WEBGPU_ROUTES = [...TILED_ROUTES, 'serial'] as const;
export type WebGpuRoute = (typeof WEBGPU_ROUTES)[number];

export function webGpuRoute({ adapterInfo, limits }: GPUDevice): WebGpuRoute {
  // A GPU that is emulated in software takes seconds to compile the tiled kernels, and gains nothing from them.
  if (adapterInfo?.isFallbackAdapter) return 'serial';
  const threads = Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX);
  return threads >= 256 && limits.maxComputeWorkgroupStorageSize >= 2 ** 15 ? 'roomy' : 'workgroups';
}

/** Fetches the shaders that the primitives run on a backend. */
export async function withRoutes(
  backend: Backend,
  packs: Partial<Record<WebGpuRoute, () => Promise<{ add(): void }>>>,
): Promise<Backend> {
  try {
    (await packs[webGpuRoute(backend.raw as GPUDevice)]?.())?.add();
    return backend;
  } catch (error) {
    backend.dispose();
    throw error;
  }
}
