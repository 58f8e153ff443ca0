// Sends a `fastMath` kernel's runs to the GPU's samplers. Such a kernel brings this code, so others do without it.
import type { Backend } from '../core/backend.js';
import type { CompiledKernel } from '../core/format.js';
import type { Webgl2Backend } from '../webgl2/backend.js';
import type { WebGpuBackend } from '../webgpu/backend.js';
import { withSamplerParameters, type SamplingProgram } from './format.js';
import { webgl2Samplers } from './webgl2.js';
import { withFilteringEntries, webGpuSamplers } from './webgpu.js';

export function routeToSamplers(kernel: CompiledKernel): CompiledKernel {
  const secondOf = <Target extends 'wgsl' | 'webgl2'>(target: Target): SamplingProgram<Target> | undefined =>
    (kernel.programs[target] as { withSamplers?: SamplingProgram<Target> } | undefined)?.withSamplers;
  const [wgsl, webgl2] = [secondOf('wgsl'), secondOf('webgl2')];
  const samplers = (wgsl ?? webgl2)?.samplers;
  if (!samplers) return kernel;
  const programs = { ...kernel.programs, wgsl, webgl2 };
  const twin = withFilteringEntries(withSamplerParameters({ ...kernel, programs }, samplers), samplers);

  /** Nothing unless the backend can filter every texture of this run. */
  const samplersOn = (backend: Backend, resources: readonly unknown[]): unknown[] | undefined => {
    if (backend.name === 'webgpu') return webGpuSamplers(backend as WebGpuBackend, samplers, resources);
    return backend.name === 'webgl2' ? webgl2Samplers(backend as Webgl2Backend, webgl2!, resources) : undefined;
  };
  return {
    ...kernel,
    twin,
    reroute(dispatch, backend) {
      const added = samplersOn(backend, dispatch.resources);
      return added && { ...dispatch, kernel: twin, resources: [...dispatch.resources, ...added] };
    },
  };
}
