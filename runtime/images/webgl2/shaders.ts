// The shaders that read an image's real texture.
import { TRIANGLE } from '../../webgl2/fragments/format.js';
import { GLSL_HEADER, type Shader } from '../../webgl2/programs.js';
import type { ImageShape } from '../backend.js';

/** The values of the uniform `kind`. */
export const KINDS = ['unorm', 'snorm', 'float'];

const FROM_LINEAR = `
float fromLinear(float x) { return x <= .0031308 ? x * 12.92 : 1.055 * pow(x, 1. / 2.4) - .055; }`;

// A cube has no texelFetch, so it is sampled at the centres of its texels.
const FETCH_FROM_CUBE = `
  vec2 p = (vec2(at.xy) + .5) / float(textureSize(memory0, level).x) * 2. - 1.;
  float side = at.z % 2 == 0 ? 1. : -1.;
  vec3 direction =
    at.z < 2 ? vec3(side, -p.y, -side * p.x) : at.z < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
  return textureLod(memory0, direction, float(level));`;

const ENCODE_FLOAT = `
vec4 mean(ivec3 at, ivec3 from, ivec3 to) {
  if (from == to) return fetch(at);
  ivec3 first = at * from / to, last = ((at + 1) * from - 1) / to;
  vec4 sum = vec4(0);
  for (int z = first.z; z <= last.z; z++) for (int y = first.y; y <= last.y; y++) for (int x = first.x; x <= last.x; x++) {
    ivec3 k = ivec3(x, y, z);
    vec3 share = vec3(min((k + 1) * to, (at + 1) * from) - max(k * to, at * from)) / vec3(from);
    sum += share.x * share.y * share.z * fetch(k);
  }
  return sum;
}
${FROM_LINEAR}
uint encode(ivec3 at, int channel) {
  float x = mean(at, ivec3(fromWidth, fromHeight, fromDepth), ivec3(width, height, depth))[channel];
  if (kind == 2) return bits == 32 ? floatBitsToUint(x) : packHalf2x16(vec2(x, 0));
  x = clamp(x, float(-kind), 1.);
  return uint(int(floor((isSrgb > 0 && channel < 3 ? fromLinear(x) : x) * (kind > 0 ? 127. : 255.) + .5)));
}`;

const samplerKind = ({ dimensions, layers }: ImageShape): string =>
  layers === 'cube' ? 'Cube' : layers ? '2DArray' : `${dimensions}D`;
const prefixOf = ({ format }: ImageShape): string =>
  format.endsWith('uint') ? 'u' : format.endsWith('sint') ? 'i' : '';

const captures = new Map<string, Shader>();

/** Captures a level's texels in any format of their kind, a word for each vertex. */
export function captureShader(shape: ImageShape): Shader {
  const [kind, prefix] = [samplerKind(shape), prefixOf(shape)];
  const fetch = kind === 'Cube' ? FETCH_FROM_CUBE : `return texelFetch(memory0, ivec${shape.dimensions}(at), level);`;
  const shader = captures.get(prefix + kind) ?? {
    code: `${GLSL_HEADER}
uniform highp ${prefix}sampler${kind} memory0;
uniform int level, fromWidth, fromHeight, fromDepth, width, height, depth, bits, channels, kind, isSrgb, isBgra;
flat out uint captured;
${prefix}vec4 fetch(ivec3 at) { ${fetch} }
${prefix ? 'uint encode(ivec3 at, int channel) { return uint(fetch(at)[channel]); }' : ENCODE_FLOAT}
void main() {
  captured = 0u;
  for (int k = 0; k < 32 / bits; k++) {
    int index = gl_VertexID * (32 / bits) + k, texel = index / channels, channel = index % channels;
    if (isBgra > 0 && channel % 2 == 0) channel ^= 2;
    ivec3 at = ivec3(texel % width, texel / width % height, min(texel / width / height, depth - 1));
    captured |= (encode(at, channel) & 0xffffffffu >> 32 - bits) << k * bits;
  }
}`,
    varyings: ['captured'],
  };
  captures.set(prefix + kind, shader);
  return shader;
}

/** Captures the size of a 2D texture's first level. */
export const measureShader = (prefix: string): Shader => ({
  code: `${GLSL_HEADER}
uniform highp ${prefix}sampler2D memory0;
flat out ivec2 captured;
void main() { captured = textureSize(memory0, 0); }`,
  varyings: ['captured'],
});

/** A canvas's rows count from the bottom. */
export const DRAW: Shader = {
  code: TRIANGLE,
  fragment: `
uniform highp sampler2D picture;
uniform int level, height, flips, isSrgb, premultiplies;
out vec4 color;
${FROM_LINEAR}
void main() {
  ivec2 at = ivec2(gl_FragCoord);
  color = clamp(texelFetch(picture, ivec2(at.x, flips > 0 ? height - 1 - at.y : at.y), level), 0., 1.);
  if (isSrgb > 0) color.rgb = vec3(fromLinear(color.r), fromLinear(color.g), fromLinear(color.b));
  if (premultiplies > 0) color.rgb *= color.a;
}`,
};
