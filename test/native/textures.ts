import type { ImageFormat } from '../../runtime/core/format.js';
import type { CaseArgument } from '../conformance/case.js';
import { GL, type Gl } from './gl.js';
import { createBuffer, createProgram, deleteBuffer, readBuffer } from './objects.js';

/** The sized internal format, and the type and typed array of the channels that are uploaded. */
const FORMATS = {
  rgba8unorm: [0x8058, 0x1401, Uint8Array],
  rgba8snorm: [0x8f97, 0x1400, Int8Array],
  rgba8uint: [0x8d7c, 0x1401, Uint8Array],
  rgba8sint: [0x8d8e, 0x1400, Int8Array],
  rgba16uint: [0x8d76, 0x1403, Uint16Array],
  rgba16sint: [0x8d88, 0x1402, Int16Array],
  rgba16float: [0x881a, 0x1406, Float32Array],
  rgba32uint: [0x8d70, 0x1405, Uint32Array],
  rgba32sint: [0x8d82, 0x1404, Int32Array],
  rgba32float: [0x8814, 0x1406, Float32Array],
  r32uint: [0x8236, 0x1405, Uint32Array],
  r32sint: [0x8235, 0x1404, Int32Array],
  r32float: [0x822e, 0x1406, Float32Array],
  r8unorm: [0x8229, 0x1401, Uint8Array],
  rg8unorm: [0x822b, 0x1401, Uint8Array],
  r16float: [0x822d, 0x1406, Float32Array],
  rg16float: [0x822f, 0x1406, Float32Array],
  rg32float: [0x8230, 0x1406, Float32Array],
  bgra8unorm: [0x8058, 0x1401, Uint8Array],
  'rgba8unorm-srgb': [0x8c43, 0x1401, Uint8Array],
  'bgra8unorm-srgb': [0x8c43, 0x1401, Uint8Array],
} as const;

const [TEXTURE_2D_ARRAY, RG, UNPACK_ALIGNMENT, NEAREST_MIPMAP_NEAREST] = [0x8c1a, 0x8227, 0x0cf5, 0x2700];

/** GL's textures hold red first. */
const inOrderOf = (format: ImageFormat, channels: number[]): number[] =>
  format.startsWith('bgra') ? channels.map((_, k) => channels[k % 2 ? k : k ^ 2]) : channels;

const fromLinear = (x: number): number => (x <= 0.0031308 ? x * 12.92 : 1.055 * x ** (1 / 2.4) - 0.055);

export class Texture {
  readonly name: number;
  private readonly target: number;
  private readonly channels: number;
  private readonly texels: number;

  private readonly format: ImageFormat;
  private readonly size: readonly number[];

  constructor(
    private readonly gl: Gl,
    { image: format, size, data = [], layers, mipmaps = [] }: Extract<CaseArgument, { image: unknown }>,
  ) {
    const [internal, type, Channels] = FORMATS[format];
    [this.format, this.size] = [format, size];
    this.target = layers ? TEXTURE_2D_ARRAY : size.length === 3 ? GL.TEXTURE_3D : GL.TEXTURE_2D;
    this.channels = format.search(/\d/);
    this.texels = size.reduce((product, side) => product * side);
    const [one, four] = format.endsWith('int') ? [GL.RED_INTEGER, GL.RGBA_INTEGER] : [GL.RED, GL.RGBA];

    const names = new Uint32Array(1);
    gl.GenTextures(1, names);
    this.name = names[0];
    this.bind(0);
    const [allocate, upload] =
      size.length === 3 ? [gl.TexStorage3D, gl.TexSubImage3D] : [gl.TexStorage2D, gl.TexSubImage2D];
    allocate(this.target, 1 + mipmaps.length, internal, ...size);
    gl.PixelStorei(UNPACK_ALIGNMENT, 1);
    [data, ...mipmaps].forEach((texels, level) => {
      const sides = size.map((side, axis) => (layers && axis === 2 ? side : Math.max(side >> level, 1)));
      const contents = new Channels(sides.reduce((product, side) => product * side, this.channels));
      contents.set(inOrderOf(format, Array.from(texels)));
      upload(
        this.target,
        level,
        ...size.map(() => 0),
        ...sides,
        { 1: one, 2: RG }[this.channels] ?? four,
        type,
        contents,
      );
    });
    gl.TexParameteri(this.target, GL.TEXTURE_MIN_FILTER, NEAREST_MIPMAP_NEAREST);
    gl.TexParameteri(this.target, GL.TEXTURE_MAG_FILTER, GL.NEAREST);
  }

  bind(unit: number): void {
    this.gl.ActiveTexture(GL.TEXTURE0 + unit);
    this.gl.BindTexture(this.target, this.name);
  }

  /** ES has no `glGetTexImage` and cannot render to every format, so a shader copies the texels to a buffer. */
  read(versionLine: string): number[] {
    const { gl, format, size } = this;
    const prefix = format.endsWith('uint') ? 'u' : format.endsWith('sint') ? 'i' : '';
    const program = createProgram(
      gl,
      `${versionLine}
      layout(local_size_x = 1) in;
      layout(binding = 0) uniform highp ${prefix}sampler${this.target === TEXTURE_2D_ARRAY ? '2DArray' : `${size.length}D`} source;
      layout(std430, binding = 0) writeonly buffer Copy { ${prefix}vec4 texels[]; };
      void main() {
        uvec3 at = gl_WorkGroupID, size = gl_NumWorkGroups;
        texels[(at.z * size.y + at.y) * size.x + at.x] = texelFetch(source, ivec${size.length}(at), 0);
      }`,
    );
    const buffer = createBuffer(gl, new ArrayBuffer(16 * this.texels));
    gl.UseProgram(program);
    this.bind(0);
    gl.BindBufferBase(GL.SHADER_STORAGE_BUFFER, 0, buffer);
    gl.DispatchCompute(size[0], size[1], size[2] ?? 1);
    gl.MemoryBarrier(GL.ALL_BARRIER_BITS);
    const Words = { u: Uint32Array, i: Int32Array, '': Float32Array }[prefix];
    const words = Array.from(new Words(readBuffer(gl, buffer, 16 * this.texels)));
    deleteBuffer(gl, buffer);
    gl.DeleteProgram(program);
    const scale = format.includes('unorm') ? 255 : format.includes('snorm') ? 127 : 0;
    const stored = words.map((value, k) => (format.endsWith('srgb') && k % 4 < 3 ? fromLinear(value) : value));
    const channels = stored.filter((_, k) => k % 4 < this.channels);
    return inOrderOf(format, scale ? channels.map((value) => Math.round(value * scale)) : channels);
  }

  dispose(): void {
    this.gl.DeleteTextures(1, Uint32Array.of(this.name));
  }
}

/** Gives a texture unit a sampler, until the function that this returns is called. */
export function bindSampler(gl: Gl, unit: number, filter: number, wrap: number): () => void {
  const names = new Uint32Array(1);
  gl.GenSamplers(1, names);
  for (const name of [GL.TEXTURE_MIN_FILTER, GL.TEXTURE_MAG_FILTER]) gl.SamplerParameteri(names[0], name, filter);
  for (const name of [GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T, GL.TEXTURE_WRAP_R])
    gl.SamplerParameteri(names[0], name, wrap);
  gl.BindSampler(unit, names[0]);
  return () => gl.DeleteSamplers(1, names);
}
