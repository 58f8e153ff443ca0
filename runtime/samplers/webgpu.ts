import type { CompiledKernel } from '../core/format.js';
import { memoize } from '../core/layout.js';
import type { WebGpuBackend } from '../webgpu/backend.js';
import type { Entry } from '../webgpu/program.js';
import type { Texture, Tracked } from '../webgpu/tracked.js';
import type { Sampler } from './format.js';

const ADDRESS_MODES = { clamp: 'clamp-to-edge', repeat: 'repeat', mirror: 'mirror-repeat' } as const;

/** Gives the samplers, and the textures that they filter, their entries in the layout. */
export function withFilteringEntries(kernel: CompiledKernel, samplers: readonly Sampler[]): CompiledKernel {
  const first = kernel.parameters.length - samplers.length;
  const parameters = kernel.parameters.map((parameter, k) => {
    if (parameter.kind !== 'image' || (k < first && !samplers.some(({ texture }) => texture === k))) return parameter;
    const entry: Entry = k < first ? { texture: { viewDimension: `${parameter.dimensions}d` } } : { sampler: {} };
    return { ...parameter, entry };
  });
  return { ...kernel, parameters };
}

/** A sampler is bound as a texture is, by its view. With the oldest id, it never keeps a bind group alive. */
const samplersOf = memoize((device: GPUDevice) =>
  memoize(({ filter, address }: Sampler): Tracked & { readonly handle: { createView(): GPUSampler } } => {
    const mode = ADDRESS_MODES[address];
    const modes = { addressModeU: mode, addressModeV: mode, addressModeW: mode };
    const sampler = device.createSampler({ minFilter: filter, magFilter: filter, ...modes });
    const fine = Promise.resolve(undefined);
    return { id: 0, created: fine, outcome: fine, internal: true, handle: { createView: () => sampler } };
  }),
);

export function webGpuSamplers(
  { raw: device }: WebGpuBackend,
  samplers: readonly Sampler[],
  resources: readonly unknown[],
): unknown[] | undefined {
  const isFilterable = ({ texture }: Sampler): boolean =>
    !(resources[texture] as Texture).shape.format.endsWith('32float') || device.features.has('float32-filterable');
  return samplers.every(isFilterable) ? samplers.map((sampler) => samplersOf(device)(sampler)) : undefined;
}
