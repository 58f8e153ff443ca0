// WebGL has no query for a texture's format or size, but a framebuffer knows the first, and a shader the second.
import type { AnyImageFormat } from '../../core/format.js';
import type { ImageShape } from '../backend.js';
import { measureShader } from './shaders.js';
import type { Textures } from './textures.js';

const MEASURES = { '': measureShader(''), u: measureShader('u'), i: measureShader('i') };

/** The format's name as WebGPU has it, whether or not images can have that format. */
function formatOf({ gl, context }: Textures, texture: WebGLTexture): string | undefined {
  const framebuffer = gl.createFramebuffer();
  context.state.bindFramebuffer(framebuffer);
  gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const ask = (name: string): number =>
    gl.getFramebufferAttachmentParameter(
      gl.DRAW_FRAMEBUFFER,
      gl.COLOR_ATTACHMENT0,
      gl[`FRAMEBUFFER_ATTACHMENT_${name}` as 'RGBA'],
    );
  const sizes = ['RED', 'GREEN', 'BLUE', 'ALPHA'].map((channel) => ask(`${channel}_SIZE`));
  const [depth, stencil, type, encoding] = ['DEPTH_SIZE', 'STENCIL_SIZE', 'COMPONENT_TYPE', 'COLOR_ENCODING'].map(ask);
  gl.deleteFramebuffer(framebuffer);
  if (depth) return { 16: 'depth16unorm', 24: `depth24plus${stencil ? '-stencil8' : ''}` }[depth] ?? 'depth32float';
  const kinds = { [gl.FLOAT]: 'float', [gl.INT]: 'sint', [gl.UNSIGNED_INT]: 'uint', [gl.SIGNED_NORMALIZED]: 'snorm' };
  const letters = [...'rgba'].filter((_, k) => sizes[k]).join('');
  const kind = (kinds as Record<number, string>)[type] ?? 'unorm';
  return letters ? `${letters}${Math.max(...sizes)}${kind}${encoding === gl.SRGB ? '-srgb' : ''}` : undefined;
}

/** Of a 2D texture. It waits for the GPU. */
export function describeTexture(textures: Textures, texture: WebGLTexture): Partial<ImageShape> | undefined {
  const { gl, context } = textures;
  textures.bind(texture, { dimensions: 2, levels: 1 });
  const immutable = gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_IMMUTABLE_LEVELS);
  const format = formatOf(textures, texture) as AnyImageFormat | undefined;
  if (!format) return undefined;
  const buffer = context.createBuffer(8);
  const size = new Int32Array(2);
  context.begin(context.programs.get(MEASURES[format.endsWith('uint') ? 'u' : format.endsWith('sint') ? 'i' : '']));
  context.capture([[buffer, 0, 8]], () => context.draw(0, 1, []));
  context.withBuffer(buffer, (target) => gl.getBufferSubData(target, 0, size));
  gl.deleteBuffer(buffer);
  return { format, dimensions: 2, size: [size[0], size[1], 1], ...(immutable && { levels: immutable }) };
}
