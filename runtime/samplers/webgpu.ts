import type { CompiledKernel } from '../core/format.js';
import { memoize } from '../core/layout.js';
import type { ImageArgument } from '../images/backend.js';
import type { WebGpuBackend } from '../webgpu/backend.js';
import type { Bound, Entry } from '../webgpu/program.js';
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

/** With the oldest id, a sampler never keeps a bind group alive. */
const samplersOf = memoize((device: GPUDevice) =>
  memoize(({ filter, address }: Sampler): Bound => {
    const mode = ADDRESS_MODES[address];
    const modes = { addressModeU: mode, addressModeV: mode, addressModeW: mode };
    const sampler = device.createSampler({ minFilter: filter, magFilter: filter, ...modes });
    const fine = Promise.resolve(undefined);
    return { memory: { id: 0, created: fine, outcome: fine, internal: true }, offset: 0, view: sampler };
  }),
);

export function webGpuSamplers(
  { raw: device }: WebGpuBackend,
  samplers: readonly Sampler[],
  resources: readonly unknown[],
): unknown[] | undefined {
  const isFilterable = ({ texture }: Sampler): boolean =>
    !/32float|depth/.test((resources[texture] as ImageArgument).level.shape.format) ||
    device.features.has('float32-filterable');
  return samplers.every(isFilterable) ? samplers.map((sampler) => samplersOf(device)(sampler)) : undefined;
}
