import type { AnyKernel, Device } from '../index.js';

/**
 * Which kernels a primitive uses. `subgroups` and `workgroups` work on tiles in shared memory. The other two have no
 * barriers: in `serial` a thread writes many elements, and in `gather` at most one.
 */
export type Route = 'subgroups' | 'workgroups' | 'serial' | 'gather';

const BY_BACKEND = { webgpu: 'subgroups', cpu: 'serial', webgl2: 'gather' } as const;

/** For tests and benchmarks, which run every route on one device. */
export const forcedRoutes = new WeakMap<Device, Route>();

export function routeOf(device: Device): Route {
  // A GPU that is emulated in software takes seconds to compile the tiled kernels, and gains nothing from them.
  const isEmulated = (device.raw as GPUDevice | undefined)?.adapterInfo?.isFallbackAdapter;
  return forcedRoutes.get(device) ?? (isEmulated ? 'serial' : BY_BACKEND[device.backend]);
}

/** The best kernels for tiles that the route allows and the device can run, if there are any. */
export function chooseTiled<Kernels>(
  device: Device,
  choices: { readonly subgroups?: Kernels; readonly workgroups: Kernels },
  largest: (kernels: Kernels) => AnyKernel,
): Kernels | undefined {
  const route = routeOf(device);
  const allowed =
    route === 'subgroups'
      ? [choices.subgroups, choices.workgroups]
      : route === 'workgroups'
        ? [choices.workgroups]
        : [];
  return allowed.find((kernels) => kernels && device.supports(largest(kernels)));
}
