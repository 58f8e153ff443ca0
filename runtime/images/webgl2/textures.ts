// Kernels keep a level's texels in a buffer. Renderers, samplers and pictures need a real texture, which is made on
// first use. Everything here is a GL call, and runs as a task of the backend's queue.
import type { ByteRange } from '../../core/backend.js';
import { assertWithin, fail } from '../../core/errors.js';
import { roundUp } from '../../core/layout.js';
import { isBgra, isSrgb, texelFormat } from '../../core/texels.js';
import type { Context } from '../../webgl2/context.js';
import { Memory } from '../../webgl2/memory.js';
import type { Box, ImageShape } from '../backend.js';
import { holdsIntegers } from '../channels.js';
import type { LinearLevel } from '../linear.js';
import { byteSize } from '../shape.js';
import { glFormatOf } from './formats.js';
import { captureShader, KINDS } from './shaders.js';

/** What an image's levels share. */
export interface GlImage {
  texture?: WebGLTexture;
  /** The caller has the texture, and may change it between our calls. */
  exposed?: boolean;
  borrowed?: boolean;
  /** How many of the public images are over it. */
  users: number;
}

export interface GlLevel extends LinearLevel<Memory> {
  readonly image: GlImage;
  /** The side that the other lags behind, as of the last call. */
  newer?: 'buffer' | 'texture';
  /** Holds a BGRA level's bytes in the texture's order. */
  swizzled?: Memory;
}

export class Textures {
  readonly gl: WebGL2RenderingContext;
  /** For textures of one level, and of several. They leave the caller's filters and comparisons out of it. */
  readonly #samplers: WebGLSampler[] = [];

  constructor(readonly context: Context) {
    this.gl = context.gl;
  }

  #targetOf({ dimensions, layers }: Pick<ImageShape, 'dimensions' | 'layers'>): [target: GLenum, binding: GLenum] {
    const kind = layers === 'cube' ? 'CUBE_MAP' : layers ? '2D_ARRAY' : (`${dimensions}D` as const);
    return [this.gl[`TEXTURE_${kind}`], this.gl[`TEXTURE_BINDING_${kind}`]];
  }

  /** Leaves the unit active. Gives the target. */
  bind(
    texture: WebGLTexture | null,
    shape: Pick<ImageShape, 'dimensions' | 'layers' | 'levels'>,
    unit = 0,
    sampler = this.#nearest(shape.levels),
  ): GLenum {
    const { gl } = this;
    const { state } = this.context;
    const [target, binding] = this.#targetOf(shape);
    const bind = (bound: WebGLTexture | null, itsSampler: WebGLSampler | null): void => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(target, bound);
      gl.bindSampler(unit, itsSampler);
    };
    state.set<number>(gl.ACTIVE_TEXTURE, gl.TEXTURE0 + unit, (value) => gl.activeTexture(value));
    state.keep([binding, gl.SAMPLER_BINDING], bind, `sampler${unit} ${target}`);
    bind(texture, sampler);
    if (gl.getParameter(binding) !== texture) {
      gl.getError();
      fail('gpu', 'A WebGLTexture was deleted while an image still used it, or is not the kind of texture described');
    }
    return target;
  }

  #nearest(levels: number): WebGLSampler {
    const { gl } = this;
    const index = Number(levels > 1);
    if (this.#samplers[index]) return this.#samplers[index];
    const sampler = (this.#samplers[index] = gl.createSampler());
    gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, index ? gl.NEAREST_MIPMAP_NEAREST : gl.NEAREST);
    gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    return sampler;
  }

  /** Binds the level's texture to unit 0, making it if need be. */
  use({ image, levels }: GlLevel): GLenum {
    const { shape } = levels[0];
    return this.bind((image.texture ??= this.#create(shape)), shape);
  }

  #create(shape: ImageShape): WebGLTexture {
    const { gl } = this;
    const { format, size, levels, layers, dimensions } = shape;
    if (dimensions === 3 && layers !== 'array') {
      const limit = layers ? 'MAX_CUBE_MAP_TEXTURE_SIZE' : 'MAX_3D_TEXTURE_SIZE';
      assertWithin("The texture's side", Math.max(...size), limit, gl.getParameter(gl[limit]));
    }
    const texture = gl.createTexture();
    const target = this.bind(texture, shape);
    const [internal] = glFormatOf(gl, format);
    if (dimensions === 2 || layers === 'cube') gl.texStorage2D(target, levels, internal, size[0], size[1]);
    else gl.texStorage3D(target, levels, internal, ...size);
    if (!gl.getTexParameter(target, gl.TEXTURE_IMMUTABLE_FORMAT)) {
      gl.deleteTexture(texture);
      this.context.outOfMemory(byteSize(shape));
    }
    // A renderer finds it ready to sample.
    const filters =
      !holdsIntegers(format) && (!format.endsWith('32float') || gl.getExtension('OES_texture_float_linear'));
    const [plain, mipmapped] = filters ? [gl.LINEAR, gl.LINEAR_MIPMAP_LINEAR] : [gl.NEAREST, gl.NEAREST_MIPMAP_NEAREST];
    gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, plain);
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, levels > 1 ? mipmapped : plain);
    for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R])
      gl.texParameteri(target, name, gl.CLAMP_TO_EDGE);
    return texture;
  }

  /** Fills a box from a picture, or from that offset of the buffer that is bound for unpacking. */
  #fill({ level, origin: [x, y, z], size }: Omit<Box<GlLevel>, 'isWhole'>, source: TexImageSource | 0): void {
    const { gl } = this;
    const { shape, index } = level;
    const [width, height, depth] = size;
    const [, channels, type] = glFormatOf(gl, shape.format);
    const target = this.use(level);
    for (const name of [gl.UNPACK_IMAGE_HEIGHT, gl.UNPACK_SKIP_IMAGES, gl.UNPACK_ALIGNMENT])
      this.context.state.set(name, name === gl.UNPACK_ALIGNMENT ? 1 : 0, (value: number) =>
        gl.pixelStorei(name, value),
      );
    const from = (layer: number): number =>
      (source || layer * byteSize({ ...shape, size: [width, height, 1] })) as number;
    if (shape.dimensions === 3 && shape.layers !== 'cube')
      return gl.texSubImage3D(target, index, x, y, z, width, height, depth, channels, type, from(0));
    for (let layer = 0; layer < depth; layer++) {
      const face = shape.layers ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + z + layer : target;
      gl.texSubImage2D(face, index, x, y, width, height, channels, type, from(layer));
    }
  }

  /** From the level's buffer to its texture. */
  push(level: GlLevel): void {
    const { shape, memory } = level;
    const fillFrom = (source: Memory): void => {
      source.buffer();
      source.unpack(() => this.#fill({ level, origin: [0, 0, 0], size: shape.size }, 0));
    };
    fillFrom(memory);
    if (!isBgra(shape.format)) return;
    // Red and blue are now each in the other's place, and reading the texture as BGRA changes them over.
    level.swizzled ??= new Memory(this.context, memory.size);
    this.capture(level, { memory: level.swizzled, offset: 0, size: memory.size }, shape);
    fillFrom(level.swizzled);
  }

  upload(to: Box<GlLevel>, picture: TexImageSource): void {
    const { gl } = this;
    const { state } = this.context;
    const name = gl.UNPACK_COLORSPACE_CONVERSION_WEBGL;
    state.set<number>(name, gl.BROWSER_DEFAULT_WEBGL, (value) => gl.pixelStorei(name, value));
    to.level.memory.unpack(() => {
      gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
      this.#fill(to, picture);
    });
  }

  /** From the level's texture to a buffer, in that format and at that size. */
  capture(level: GlLevel, { memory, offset, size: bytes }: ByteRange<Memory>, { format, size }: ImageShape): void {
    const { context } = this;
    const { channels, size: texelSize, kind } = texelFormat(format);
    const [[fromWidth, fromHeight, fromDepth], [width, height, depth]] = [level.shape.size, size];
    const padded = roundUp(bytes, 4);
    const buffer = memory.overwrite(offset, padded);
    this.use(level);
    const program = context.programs.get(captureShader(level.shape), {
      level: level.index,
      ...{ fromWidth, fromHeight, fromDepth, width, height, depth, channels },
      bits: (8 * texelSize) / channels,
      kind: KINDS.indexOf(kind),
      isSrgb: +isSrgb(format),
      isBgra: +isBgra(format),
    });
    context.begin(program);
    // Firefox refuses draws of more than 30 million vertices.
    context.capture([[buffer, offset, padded]], () => {
      for (let first = 0; first < padded / 4; first += 2 ** 24)
        context.draw(first, Math.min(2 ** 24, padded / 4 - first), []);
    });
  }

  dispose(): void {
    for (const sampler of this.#samplers) this.gl.deleteSampler(sampler ?? null);
  }
}
