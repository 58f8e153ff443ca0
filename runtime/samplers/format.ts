// What a `fastMath` kernel that samples adds to the compiled format.
import type { CompiledKernel, ImageParameter, KernelInterface } from '../core/format.js';
import type { SampleOptions } from '../lang/images.js';

export type Sampling = Required<SampleOptions>;

/** One way in which a kernel samples one texture. */
export interface Sampler extends Sampling {
  /** A position in `parameters`. */
  readonly texture: number;
}

/** Under a program's `withSamplers`: the same for the GPU's samplers. Each is a parameter, after the kernel's own. */
export type SamplingProgram<Target extends 'wgsl' | 'webgl2'> = NonNullable<CompiledKernel['programs'][Target]> & {
  readonly samplers: readonly Sampler[];
};

export function withSamplerParameters<K extends KernelInterface>(kernel: K, samplers: readonly Sampler[]): K {
  const added = samplers.map(({ texture }) => kernel.parameters[texture] as ImageParameter);
  return { ...kernel, parameters: [...kernel.parameters, ...added] };
}

/** In WebGL2 they count down from the last texture unit that every device has, as memories count up from the first. */
export const unitOfSampler = (index: number): number => 15 - index;
