// Sends a `fastMath` kernel's runs to the GPU's samplers. Such a kernel brings this code, so others do without it.
import type { Backend } from '../core/backend.js';
import { derivedPrograms } from '../core/derived-programs.js';
import type { CompiledKernel } from '../core/format.js';
import type { Webgl2Backend } from '../webgl2/backend.js';
import type { WebGpuBackend } from '../webgpu/backend.js';
import { withSamplerParameters, type Sampler, type SamplingProgram } from './format.js';
import { webgl2Samplers } from './webgl2.js';
import { withFilteringEntries, webGpuSamplers } from './webgpu.js';

const secondOf = <P extends object>(program: P | undefined): P | undefined =>
  (program as { withSamplers?: P } | undefined)?.withSamplers;

export function routeToSamplers(kernel: CompiledKernel): CompiledKernel {
  const programs = derivedPrograms(kernel.programs, { wgsl: secondOf, webgl2: secondOf, cpu: (same) => same });
  const samplersOf = (): readonly Sampler[] | undefined =>
    ((programs.wgsl ?? programs.webgl2) as SamplingProgram<'wgsl' | 'webgl2'> | undefined)?.samplers;
  let twin: CompiledKernel | undefined;
  const twinOf = (samplers = samplersOf()): CompiledKernel | undefined =>
    (twin ??= samplers && withFilteringEntries(withSamplerParameters({ ...kernel, programs }, samplers), samplers));

  /** Nothing unless the backend can filter every texture of this run. */
  const samplersOn = (backend: Backend, resources: readonly unknown[]): unknown[] | undefined => {
    const samplers = samplersOf();
    if (!samplers || backend.name === 'cpu') return undefined;
    return backend.name === 'webgpu'
      ? webGpuSamplers(backend as WebGpuBackend, samplers, resources)
      : webgl2Samplers(backend as Webgl2Backend, programs.webgl2 as SamplingProgram<'webgl2'>, resources);
  };
  return {
    ...kernel,
    twin: twinOf,
    reroute(dispatch, backend) {
      const added = samplersOn(backend, dispatch.resources);
      return added && { ...dispatch, kernel: twinOf()!, resources: [...dispatch.resources, ...added] };
    },
  };
}
