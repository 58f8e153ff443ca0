import { original } from '../core/handle.js';
import { memoize } from '../core/layout.js';
import type { AnyKernel, Device } from '../index.js';
import { TILED_ROUTES, webGpuRoute } from './routes.js';

type TiledRoute = (typeof TILED_ROUTES)[number];

export type ByRoute<Kernels> = Readonly<Partial<Record<TiledRoute, Kernels>>>;

/**
 * Which kernels a primitive uses. The tiled ones work in shared memory. The other two have no barriers: in `serial` a
 * thread writes many elements, and in `gather` at most one.
 */
export type Route = TiledRoute | 'serial' | 'gather';

/** Up to this many tiles, one workgroup is done sooner than a second run would be. */
export const TILES_ALONE = 3;

/** For tests and benchmarks, which run every route on one device. */
export const forcedRoutes = new WeakMap<Device, Route>();

const bestRoute = memoize((device: Device): Route => {
  const { backend } = device;
  if (backend !== 'webgpu') return backend === 'cpu' ? 'serial' : 'gather';
  return webGpuRoute(device.raw as GPUDevice);
});

export const routeOf = (device: Device): Route => forcedRoutes.get(device) ?? bestRoute(original(device));

const verdictsOf = memoize((device: Device) => memoize((kernel: AnyKernel) => device.supports(kernel)));

/** As `device.supports`, but quick for a kernel that does not fit, too. */
export const fits = (device: Device, kernel: AnyKernel): boolean => verdictsOf(device)(kernel);

/** The best kernels for tiles that the route allows and the device can run, if there are any. */
export function chooseTiled<Kernels>(
  device: Device,
  choices: ByRoute<Kernels>,
  largest: (kernels: Kernels) => AnyKernel,
): Kernels | undefined {
  const first = TILED_ROUTES.indexOf(routeOf(device) as TiledRoute);
  const allowed = first < 0 ? [] : TILED_ROUTES.slice(first).map((route) => choices[route]);
  return allowed.find((kernels) => kernels && fits(device, largest(kernels)));
}
