import { fail } from '../core/errors.js';
import type { DeviceOptions } from '../core/options.js';
import { wrongArgument } from '../core/scalars.js';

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

/** Comes before the backend's code is fetched, so that a visitor without WebGPU does without it. */
export async function connect({ device, gpu, adapter }: DeviceOptions): Promise<GPUAdapter | undefined> {
  if (gpu && !gpu.requestAdapter) wrongArgument('gpu', 'a GPU', gpu);
  if (adapter && typeof adapter !== 'object') wrongArgument('adapter', 'an object', adapter);
  if (device) return undefined;
  gpu ??= globalThis.navigator?.gpu ?? (await (dawn ??= loadDawn()));
  const wanted = { powerPreference: 'high-performance', ...adapter } as const;
  return (
    (await gpu.requestAdapter(wanted)) ??
    (await gpu.requestAdapter({ featureLevel: 'compatibility', ...wanted })) ??
    fail('unavailable', 'There is no adapter')
  );
}
