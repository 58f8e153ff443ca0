import type { ImageFormat } from '../../runtime/core/format.js';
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
} as const;

const SCALES: Partial<Record<ImageFormat, number>> = { rgba8unorm: 255, rgba8snorm: 127 };

export class Texture {
  readonly name: number;
  private readonly target: number;
  private readonly channels: number;
  private readonly texels: number;

  constructor(
    private readonly gl: Gl,
    private readonly format: ImageFormat,
    private readonly size: readonly number[],
    data: ArrayLike<number> = [],
  ) {
    const [internal, type, Channels] = FORMATS[format];
    this.target = size.length === 3 ? GL.TEXTURE_3D : GL.TEXTURE_2D;
    this.channels = format.startsWith('rgba') ? 4 : 1;
    this.texels = size.reduce((product, side) => product * side);
    const contents = new Channels(this.texels * this.channels);
    contents.set(data);
    const [one, four] = format.endsWith('int') ? [GL.RED_INTEGER, GL.RGBA_INTEGER] : [GL.RED, GL.RGBA];

    const names = new Uint32Array(1);
    gl.GenTextures(1, names);
    this.name = names[0];
    this.bind(0);
    const [allocate, upload] =
      size.length === 3 ? [gl.TexStorage3D, gl.TexSubImage3D] : [gl.TexStorage2D, gl.TexSubImage2D];
    allocate(this.target, 1, internal, ...size);
    upload(this.target, 0, ...size.map(() => 0), ...size, this.channels === 4 ? four : one, type, contents);
    for (const filter of [GL.TEXTURE_MIN_FILTER, GL.TEXTURE_MAG_FILTER]) {
      gl.TexParameteri(this.target, filter, GL.NEAREST);
    }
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
      layout(binding = 0) uniform highp ${prefix}sampler${size.length}D source;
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
    const scale = SCALES[format];
    return words.filter((_, k) => k % 4 < this.channels).map((value) => (scale ? Math.round(value * scale) : value));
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
