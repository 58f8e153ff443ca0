import { memoize } from '../core/layout.js';
import type { ImageArgument } from '../images/backend.js';
import type { GlLevel } from '../images/webgl2/textures.js';
import type { Webgl2Backend } from '../webgl2/backend.js';
import type { Context } from '../webgl2/context.js';
import type { Resource } from '../webgl2/launch.js';
import { unitOfSampler, type Sampler, type SamplingProgram } from './format.js';

const WRAPS = { clamp: 'CLAMP_TO_EDGE', repeat: 'REPEAT', mirror: 'MIRRORED_REPEAT' } as const;

const abilitiesOf = memoize(({ gl }: Context) => ({
  filtersFloats: gl.getExtension('OES_texture_float_linear') !== null,
  largestVolume: gl.getParameter(gl.MAX_3D_TEXTURE_SIZE) as number,
}));

const samplersOf = memoize(({ gl }: Context) =>
  memoize(({ filter, address }: Sampler): WebGLSampler => {
    const sampler = gl.createSampler();
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.samplerParameteri(sampler, name, filter === 'linear' ? gl.LINEAR : gl.NEAREST);
    for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R])
      gl.samplerParameteri(sampler, name, gl[WRAPS[address]]);
    return sampler;
  }),
);

export function webgl2Samplers(
  backend: Webgl2Backend,
  { samplers, plans }: SamplingProgram<'webgl2'>,
  resources: readonly unknown[],
): Resource[] | undefined {
  const { context } = backend;
  const { filtersFloats, largestVolume } = abilitiesOf(context);
  const images = samplers.map(({ texture }) => (resources[texture] as ImageArgument<GlLevel>).level);
  // A sampler reads a texture's first level, and cannot filter depths.
  const isFilterable = ({ index, shape: { format, dimensions, size } }: GlLevel): boolean =>
    index === 0 &&
    !format.startsWith('depth') &&
    (filtersFloats || !format.endsWith('32float')) &&
    (dimensions === 2 || Math.max(...size) <= largestVolume);
  const freeUnits = unitOfSampler(samplers.length) + 1;
  const hasUnits = plans.every(({ phases }) => phases.every(({ textures }) => textures.length <= freeUnits));
  if (!hasUnits || !images.every(isFilterable)) return undefined;
  return images.map((image, k) => backend.images().sampling(image, samplersOf(context)(samplers[k]), unitOfSampler(k)));
}
