import { fail } from '../core/errors.js';
import type { DeviceOptions } from '../core/options.js';

const WANTED_FEATURES = [
  'core-features-and-limits',
  'float32-filterable',
  'shader-f16',
  'subgroups',
  'timestamp-query',
] as GPUFeatureName[];

// Dawn crashes if this is collected while one of its devices lives, so there is one, for good.
let dawn: Promise<GPU> | undefined;

async function loadDawn(): Promise<GPU> {
  if (!globalThis.process?.versions?.node) fail('unavailable', 'navigator.gpu is missing');
  // Bundlers leave alone a name that they cannot work out.
  const name = ['web', 'gpu'].join('');
  const { create } = await import(/* @vite-ignore */ /* webpackIgnore: true */ name).catch((error: Error) =>
    fail('unavailable', `Node needs the package webgpu (npm install webgpu): ${error.message}`),
  );
  return create([]);
}

/** A device with all that its adapter can give. */
export async function requestDevice(options: DeviceOptions): Promise<GPUDevice> {
  const gpu = options.gpu ?? globalThis.navigator?.gpu ?? (await (dawn ??= loadDawn()));
  const wanted = { powerPreference: 'high-performance', ...options.adapter } as const;
  const adapter =
    (await gpu.requestAdapter(wanted)) ??
    (await gpu.requestAdapter({ featureLevel: 'compatibility', ...wanted })) ??
    fail('unavailable', 'There is no adapter');
  const requiredLimits: Record<string, number> = {};
  for (const name in adapter.limits) {
    if (/^max(Buffer|Compute|Storage|Texture|Sample|Uniform)/.test(name))
      requiredLimits[name] = adapter.limits[name as 'maxBufferSize'];
  }
  const requiredFeatures = WANTED_FEATURES.filter((feature) => adapter.features.has(feature));
  return adapter.requestDevice({ requiredFeatures, requiredLimits });
}
