// WebGL2 keeps an image as words in a buffer. A sampler needs a real texture, which is filled again when those change.
import { memoize } from '../core/layout.js';
import type { Webgl2Backend } from '../webgl2/backend.js';
import type { Context } from '../webgl2/context.js';
import type { Resource } from '../webgl2/launch.js';
import { unitOfSampler, type Sampler, type SamplingProgram } from './format.js';

/** The names of each format's internal format, channels and type. */
const FORMATS = {
  rgba8unorm: ['RGBA8', 'RGBA', 'UNSIGNED_BYTE'],
  rgba8snorm: ['RGBA8_SNORM', 'RGBA', 'BYTE'],
  rgba16float: ['RGBA16F', 'RGBA', 'HALF_FLOAT'],
  rgba32float: ['RGBA32F', 'RGBA', 'FLOAT'],
  r32float: ['R32F', 'RED', 'FLOAT'],
} as const;
const WRAPS = { clamp: 'CLAMP_TO_EDGE', repeat: 'REPEAT', mirror: 'MIRRORED_REPEAT' } as const;

type Image = Required<Pick<Resource, 'memory' | 'shape'>>;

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
  { context }: Webgl2Backend,
  { samplers, plans }: SamplingProgram<'webgl2'>,
  resources: readonly unknown[],
): Resource[] | undefined {
  const { filtersFloats, largestVolume } = abilitiesOf(context);
  const images = samplers.map(({ texture }) => resources[texture] as Image);
  const isFilterable = ({ shape: { format, dimensions, size } }: Image): boolean =>
    (filtersFloats || !format.endsWith('32float')) && (dimensions === 2 || Math.max(...size) <= largestVolume);
  const freeUnits = unitOfSampler(samplers.length) + 1;
  const hasUnits = plans.every(({ phases }) => phases.every(({ textures }) => textures.length <= freeUnits));
  if (!hasUnits || !images.every(isFilterable)) return undefined;
  return images.map((image, k) => ({
    memory: image.memory,
    offset: 0,
    size: 0,
    attach: () => attach(context, image, samplersOf(context)(samplers[k]), unitOfSampler(k)),
  }));
}

function attach(context: Context, { memory, shape }: Image, sampler: WebGLSampler, unit: number): void {
  const { gl, state } = context;
  const [internal, channels, type] = FORMATS[shape.format as keyof typeof FORMATS].map((name) => gl[name]);
  const isFlat = shape.dimensions === 2;
  const [target, binding] = isFlat ? [gl.TEXTURE_2D, gl.TEXTURE_BINDING_2D] : [gl.TEXTURE_3D, gl.TEXTURE_BINDING_3D];
  const [width, height, depth] = shape.size;
  const bind = (texture: WebGLTexture | null, itsSampler: WebGLSampler | null): void => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(target, texture);
    gl.bindSampler(unit, itsSampler);
  };
  // This may draw, and change the active unit.
  if (!memory.isCopied) memory.buffer();
  state.set<number>(gl.ACTIVE_TEXTURE, gl.TEXTURE0 + unit, (value) => gl.activeTexture(value));
  state.keep([binding, gl.SAMPLER_BINDING], bind, `sampler${unit} ${target}`);

  const texture = memory.copy ?? gl.createTexture();
  bind(texture, sampler);
  if (!memory.copy) {
    if (isFlat) gl.texStorage2D(target, 1, internal, width, height);
    else gl.texStorage3D(target, 1, internal, width, height, depth);
    if (!gl.getTexParameter(target, gl.TEXTURE_IMMUTABLE_FORMAT)) {
      gl.deleteTexture(texture);
      context.outOfMemory(memory.size);
    }
    memory.copy = texture;
  }
  if (memory.isCopied) return;
  for (const name of [gl.UNPACK_IMAGE_HEIGHT, gl.UNPACK_SKIP_IMAGES])
    state.set(name, 0, (value: number) => gl.pixelStorei(name, value));
  memory.unpack(() => {
    if (isFlat) gl.texSubImage2D(target, 0, 0, 0, width, height, channels, type, 0);
    else gl.texSubImage3D(target, 0, 0, 0, 0, width, height, depth, channels, type, 0);
  });
  memory.isCopied = true;
}
