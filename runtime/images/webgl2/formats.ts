import type { AnyImageFormat } from '../../core/format.js';
import { isSrgb, texelFormat } from '../../core/texels.js';
import { holdsIntegers } from '../channels.js';

const SUFFIXES = { unorm: '', snorm: '_SNORM', uint: 'UI', sint: 'I', float: 'F' };

/** The enums of a colour format. WebGL2 has no BGRA textures, so those are RGBA ones of the same colours. */
export function glFormatOf(
  gl: WebGL2RenderingContext,
  format: AnyImageFormat,
): [internal: GLenum, channels: GLenum, type: GLenum] {
  const { channels, size, kind } = texelFormat(format);
  const [letters, bits] = ['RGBA'.slice(0, channels), (8 * size) / channels];
  const integer = `${kind[0] === 'u' ? 'UNSIGNED_' : ''}${{ 8: 'BYTE', 16: 'SHORT', 32: 'INT' }[bits]}`;
  const [internal, layout, type] = [
    isSrgb(format) ? 'SRGB8_ALPHA8' : `${letters}${bits}${SUFFIXES[kind]}`,
    `${channels === 1 ? 'RED' : letters}${holdsIntegers(format) ? '_INTEGER' : ''}`,
    kind === 'float' ? (bits === 16 ? 'HALF_FLOAT' : 'FLOAT') : integer,
  ].map((name) => gl[name as 'RGBA']);
  return [internal, layout, type];
}
