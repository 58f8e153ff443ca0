const WANTED_FEATURES = [
  'core-features-and-limits',
  'float32-filterable',
  'shader-f16',
  'subgroups',
  'timestamp-query',
] as GPUFeatureName[];

/** A device with all that its adapter can give. */
export async function requestDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  const requiredLimits: Record<string, number> = {};
  for (const name in adapter.limits) {
    if (/^max(Buffer|Compute|Storage|Texture|Sample|Uniform)/.test(name))
      requiredLimits[name] = adapter.limits[name as 'maxBufferSize'];
  }
  const requiredFeatures = WANTED_FEATURES.filter((feature) => adapter.features.has(feature));
  const device = await adapter.requestDevice({ requiredFeatures, requiredLimits });
  // Holds on to the adapter: once that is collected, reading `adapterInfo` crashes Deno.
  void device.lost.then(() => adapter);
  return device;
}
