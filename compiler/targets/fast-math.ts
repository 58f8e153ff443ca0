// Only at run time is it known whether the GPU can filter a texture's format. So a `fastMath` kernel that samples is
// built twice: as usual, and for the GPU's samplers.
import { withSamplerParameters, type Sampler } from '../../runtime/samplers/format.js';
import type { Kernel } from '../ir/nodes.js';
import { chooseSampling, useNativeMath } from '../passes/lower/fast-math.js';
import { runPasses } from '../passes/run.js';
import type { Target, TargetOutput } from './target.js';

/** Textures and samplers together. Every device has as many texture units. */
const MOST_UNITS = 16;
const INFIX = '.samplers';

export function withFastMath(target: Target): Target {
  const isGpu = target.name !== 'cpu';
  return {
    ...target,
    emit(source, described, options) {
      if (!source.fastMath) return target.emit(source, described, options);
      const lowered = (byHardware: boolean): Kernel =>
        runPasses(source, [(kernel) => chooseSampling(kernel, byHardware), ...(isGpu ? [useNativeMath] : [])]);
      const usual = target.emit(lowered(false), described, options);
      if (!isGpu) return usual;

      const kernel = lowered(true);
      const samplers = kernel.parameters.flatMap(({ sampler }): Sampler[] =>
        sampler ? [{ ...sampler, texture: kernel.parameters.indexOf(sampler.texture) }] : [],
      );
      const units = kernel.parameters.filter(({ space }) => space === 'image').length;
      if (samplers.length === 0 || units > MOST_UNITS) return usual;
      const name = described.name + INFIX;
      const second = target.emit(kernel, { ...withSamplerParameters(described, samplers), name }, options);
      return combined(usual, second, samplers, name);
    },
  };
}

function combined(usual: TargetOutput, second: TargetOutput, samplers: Sampler[], name: string): TargetOutput {
  const files = second.files.map(({ suffix }) => name + suffix);
  const code =
    usual.program &&
    `{ ...${usual.program.code}, withSamplers: { ...${second.program!.code}, samplers: ${JSON.stringify(samplers)} } }`;
  return {
    ...usual,
    files: [...usual.files, ...second.files.map(({ suffix, text }) => ({ suffix: INFIX + suffix, text }))],
    reflection: { ...usual.reflection, withSamplers: { files, samplers, ...second.reflection } },
    program: code === undefined ? undefined : { ...usual.program, code, mappings: [] },
  };
}
