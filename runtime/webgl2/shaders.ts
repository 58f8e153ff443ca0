// The backend's own shaders. The build minifies them.
//
// Threads' writes are applied by drawing each as a point on its word of the memory's texture.
// Integer textures do not blend, so an atomic takes three draws: `SEED` cuts the old word into four floats that are small
// enough to stay exact, `BLEND` adds the threads' operands to them or takes the maximum, and `RESOLVE` joins them again.
// - An integer sum has a byte in each float, and its carries above it.
// - A minimum or maximum is the maximum of a key, in two rounds: the high half, then the low half of those that won.
// - A bitwise operation has a byte in each float, and above it a count for one bit of that byte, in eight rounds.
// - A store of 8 or 16 bits has such a part of the word in each float, and takes the maximum with a bit set above it.
import { GLSL_HEADER, type Shader } from './programs.js';

// The values of the uniforms `stage` and `kind`. A bundler can write constants that are declared this way into the shaders.
export const STORE = 0,
  SEED = 1,
  BLEND = 2,
  RESOLVE = 3;
export const HALF = -2,
  BYTE = -1,
  SUM = 0,
  FLOAT_SUM = 1,
  MAXIMUM = 2,
  OR = 3,
  AND = 4,
  XOR = 5;

const shader = (type: string, main: string): Shader => ({
  code: /* glsl */ `${GLSL_HEADER}
    uniform int
      rowShift, width, height, // Of the memory's texture.
      offset, overRange,       // A point's word is the offset plus its address or, over a range, its number.
      stage, kind, pass,       // The pass is the round, a name that GLSL has taken.
      keyMask, isFloat;        // They turn a word into a key that orders as an unsigned number.
    uniform highp usampler2D memory0;    // The words.
    uniform highp sampler2D memory1;     // The four floats of each.
    layout(location = 0) in uint address; // Negative if the thread wrote nothing.
    layout(location = 1) in uint operand;
    flat out ${type} value;
    const uvec4 byteShifts = uvec4(0, 8, 16, 24);

    ivec2 placePoint() {
      int index = int(address) + offset + overRange * gl_VertexID;
      ivec2 texel = ivec2(index & (1 << rowShift) - 1, index >> rowShift);
      gl_PointSize = 1.;
      gl_Position = int(address) < 0
        ? vec4(2, 2, 2, 1) // Outside the viewport.
        : vec4((vec2(texel) + .5) / vec2(width, height) * 2. - 1., 0, 1);
      return texel;
    }

    // The bits of a negative float order backwards. This is its own inverse.
    uint flipNegative(uint word) {
      return word ^ (isFloat > 0 ? uint(int(word) >> 31) >> 1 : 0u);
    }

    void main() { ${main} }`,
  fragment: /* glsl */ `
    flat in ${type} value;
    out ${type} color;
    void main() { color = value; }`,
});

export const STORE_WORD = shader('uint', /* glsl */ `placePoint(); value = operand;`);

export const SPLIT_WORD = shader(
  'vec4',
  /* glsl */ `
    uint word = texelFetch(memory0, placePoint(), 0).x;
    uint wordKey = flipNegative(word) ^ uint(keyMask);
    uint operandKey = flipNegative(operand) ^ uint(keyMask);
    if (stage == ${SEED})
      value =
        // The word itself is kept too, for where nothing is added.
        kind == ${FLOAT_SUM} ? vec4(uintBitsToFloat(word), word >> 16, word & 65535u, 0) :
        // The high half is kept too: the low half counts only if nothing beats it.
        kind == ${MAXIMUM} ? vec4(wordKey >> 16, wordKey & 65535u, wordKey >> 16, 0) :
        kind == ${HALF} ? vec4(word & 65535u, 0, word >> 16, 0) :
        vec4(uvec4(word) >> byteShifts & 255u);
    else
      value =
        kind < ${SUM} ? vec4(equal(byteShifts, uvec4(operand >> 16))) * float(operand & 65535u | 65536u) :
        kind == ${SUM} ? vec4(uvec4(operand) >> byteShifts & 255u) :
        kind == ${FLOAT_SUM} ? vec4(uintBitsToFloat(operand), 0, 0, 1) :
        kind == ${MAXIMUM} ? (pass == 0
          ? vec4(operandKey >> 16, 0, 0, 0)
          : vec4(0, operandKey >> 16 == wordKey >> 16 ? operandKey & 65535u : 0u, 0, 0)) :
        vec4(uvec4(kind == ${AND} ? ~operand : operand) >> byteShifts >> pass & 1u) * 256.;`,
);

export const JOIN_WORD = shader(
  'uint',
  /* glsl */ `
    vec4 floats = texelFetch(memory1, placePoint(), 0);
    uvec4 parts = uvec4(floats);
    uvec4 bytes = parts & 255u;
    uvec4 counts = parts >> 8;
    if (kind == ${FLOAT_SUM})
      value = floats.w > 0. ? floatBitsToUint(floats.x) : parts.y << 16 | parts.z;
    else if (kind == ${MAXIMUM})
      value = flipNegative((parts.x << 16 | (parts.x == parts.z ? parts.y : 0u)) ^ uint(keyMask));
    else {
      uvec4 bits = (kind == ${XOR} ? counts & 1u : min(counts, 1u)) << pass;
      parts = (
        kind < ${SUM} ? parts & 65535u :
        kind == ${SUM} ? parts :
        kind == ${OR} ? bytes | bits :
        kind == ${AND} ? bytes & ~bits :
        bytes ^ bits
      ) << byteShifts;
      value = parts.x + parts.y + parts.z + parts.w;
    }`,
);

/** Captures a texture's words into a buffer. */
export const DOWNLOAD: Shader = {
  code: /* glsl */ `${GLSL_HEADER}
    uniform int rowShift, offset;
    uniform highp usampler2D memory0;
    flat out uint captured;
    void main() {
      int index = offset + gl_VertexID;
      captured = texelFetch(memory0, ivec2(index & (1 << rowShift) - 1, index >> rowShift), 0).x;
    }`,
  varyings: ['captured'],
};
