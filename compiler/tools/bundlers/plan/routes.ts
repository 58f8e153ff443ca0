// Which of the primitives' kernels a WebGPU device runs. In a record whose keys are routes, it takes the first that it may.
import { TILED_ROUTES, WEBGPU_ROUTES, type WebGpuRoute } from '../../../../runtime/primitives/routes.js';
import type { Generated, KernelText } from './generated.js';

const KEYS = [...WEBGPU_ROUTES, 'threads'];

/** A kernel's name is its path in the module, joined by underscores. */
function placeOf({ name }: KernelText): { record: string; key: string } | undefined {
  const path = name.split('_');
  const depth = path.findIndex((key, index) => index > 0 && KEYS.includes(key));
  return depth < 0 ? undefined : { record: path.slice(0, depth).join(), key: path[depth] };
}

export function routesOf(kernel: KernelText, { sites }: Generated): WebGpuRoute[] {
  const place = placeOf(kernel);
  if (!place) return [...WEBGPU_ROUTES];
  if (place.key === 'serial') return ['serial'];
  const places = sites.flatMap(({ kernels }) => kernels.map(placeOf));
  const keys = places.flatMap((other) => (other?.record === place.record ? other.key : []));
  const firstFor = (index: number): string =>
    TILED_ROUTES.slice(index).find((route) => keys.includes(route)) ?? 'threads';
  return WEBGPU_ROUTES.filter((_, index) => firstFor(index) === place.key);
}
