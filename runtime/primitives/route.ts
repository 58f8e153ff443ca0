import type { AnyKernel, Device } from '../index.js';

/** Each allows those after it. `ballots` needs subgroups of 32 threads or more. */
const TILED_ROUTES = ['ballots', 'subgroups', 'workgroups'] as const;
type TiledRoute = (typeof TILED_ROUTES)[number];

/**
 * Which kernels a primitive uses. The tiled ones work in shared memory. The other two have no barriers: in `serial` a
 * thread writes many elements, and in `gather` at most one.
 */
export type Route = TiledRoute | 'serial' | 'gather';

/** For tests and benchmarks, which run every route on one device. */
export const forcedRoutes = new WeakMap<Device, Route>();

function bestRoute(device: Device): Route {
  const { backend } = device;
  if (backend !== 'webgpu') return backend === 'cpu' ? 'serial' : 'gather';
  const info: Partial<GPUAdapterInfo> = (device.raw as GPUDevice).adapterInfo ?? {};
  // A GPU that is emulated in software takes seconds to compile the tiled kernels, and gains nothing from them.
  return info.isFallbackAdapter ? 'serial' : (info.subgroupMinSize ?? 0) >= 32 ? 'ballots' : 'subgroups';
}

export const routeOf = (device: Device): Route => forcedRoutes.get(device) ?? bestRoute(device);

/** The best kernels for tiles that the route allows and the device can run, if there are any. */
export function chooseTiled<Kernels>(
  device: Device,
  choices: Readonly<Partial<Record<TiledRoute, Kernels>>>,
  largest: (kernels: Kernels) => AnyKernel,
): Kernels | undefined {
  const first = TILED_ROUTES.indexOf(routeOf(device) as TiledRoute);
  const allowed = first < 0 ? [] : TILED_ROUTES.slice(first).map((route) => choices[route]);
  return allowed.find((kernels) => kernels && device.supports(largest(kernels)));
}
