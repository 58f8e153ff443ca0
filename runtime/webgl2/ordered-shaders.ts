// The shaders of ordered.ts. The build minifies them.
//
// A list has a texel for each thread's request: its address, the thread, its value, and the word that was at the address.
import { GLSL_HEADER, type Shader } from './programs.js';

/** The values of the uniform `stage`. */
export const LIST = 0,
  ANSWER = 1,
  APPLY = 2,
  CLAIM = 3,
  JUDGE = 4;
/** The uniform `kind` is an index into this. An integer `min` or `max` goes by `keyMask`, as in shaders.ts. */
export const KINDS = ['store', 'add', 'min', 'max', 'and', 'or', 'xor', 'store8', 'store16', 'compareExchange'];
const STORE = 0,
  ADD = 1,
  AND = 4,
  OR = 5,
  BYTE = 7,
  HALF = 8,
  COMPARE = 9;

const COMMON = /* glsl */ `
  uniform int listShift, count, kind, keyMask, isFloat;
  uniform highp usampler2D memory0; // The list.
  const uint none = ~0u;            // The address of a thread that asks for nothing. It sorts last.

  ivec2 texelOf(int index, int shift) {
    return ivec2(index & (1 << shift) - 1, index >> shift);
  }

  uvec4 requestAt(int index) {
    return texelFetch(memory0, texelOf(index, listShift), 0);
  }

  // The bits of a negative float order backwards.
  uint keyOf(uint word) {
    return word ^ (isFloat > 0 ? uint(int(word) >> 31) >> 1 : 0u) ^ uint(keyMask);
  }

  // A value that does what the earlier one and then the request's do.
  uint combine(uint earlier, uvec4 request) {
    uint later = request.z;
    if (kind == ${STORE}) return later;
    if (kind == ${ADD})
      return isFloat > 0 ? floatBitsToUint(uintBitsToFloat(earlier) + uintBitsToFloat(later)) : earlier + later;
    if (kind < ${AND}) return keyOf(later) > keyOf(earlier) ? later : earlier;
    if (kind < ${BYTE}) return kind == ${AND} ? earlier & later : kind == ${OR} ? earlier | later : earlier ^ later;
    // The value of a narrow store is the whole word, with some fields changed.
    for (uint field = kind == ${BYTE} ? 255u : 65535u; field > 0u; field <<= kind == ${BYTE} ? 8 : 16)
      if (((later ^ request.w) & field) > 0u) earlier ^= (earlier ^ later) & field;
    return earlier;
  }`;

/** Draws a point for each request. `rowShift`, `width` and `height` are those of what it is drawn on. */
export const EACH_REQUEST: Shader = {
  code: /* glsl */ `${GLSL_HEADER}${COMMON}
    uniform int stage, rowShift, width, height, first, shuffle, shuffleMask;
    uniform highp usampler2D memory1; // The words.
    layout(location = 0) in uint address;
    layout(location = 1) in uint operand;
    layout(location = 2) in uint expected;
    flat out uvec4 value;

    uint wordAt(uint index) {
      return int(index) < 0 ? 0u : texelFetch(memory1, texelOf(int(index), rowShift), 0).x;
    }

    void main() {
      int index = stage == ${CLAIM} ? int(uint(gl_VertexID) * uint(shuffle)) & shuffleMask : gl_VertexID;
      uvec4 request = requestAt(index);
      int to = index;
      if (stage == ${LIST}) {
        to -= first;
        uint word = wordAt(address);
        uint field = (kind == ${BYTE} ? 255u : 65535u) << (operand >> 16 & 31u);
        // A comparison that fails, or changes nothing, comes before all the others, and so needs no place in the order.
        value = uvec4(
          int(address) < 0 || kind == ${COMPARE} && (word != expected || word == operand) ? none : address,
          to,
          kind == ${BYTE} || kind == ${HALF} ? word & ~field | operand << (operand >> 16 & 31u) & field : operand,
          word);
      } else if (stage == ${CLAIM}) {
        to = index < count ? int(request.x) : -1;
        value = request.yyyy;
      } else if (stage == ${JUDGE}) {
        value = request;
        value.y = uint(wordAt(request.x) == request.y); // Whether it won.
      } else if (kind == ${COMPARE}) {
        to = stage == ${ANSWER} ? first + index : request.y > 0u ? int(request.x) : -1;
        value = uvec4(stage == ${APPLY} ? request.z : request.x == none || request.y > 0u ? request.w : wordAt(request.x));
      } else if (stage == ${APPLY}) {
        to = index + 1 < count && requestAt(index + 1).x == request.x ? -1 : int(request.x);
        value = uvec4(combine(request.w, request));
      } else {
        to = first + int(request.y);
        uvec4 before = requestAt(max(index - 1, 0));
        value = uvec4(index > 0 && before.x == request.x && request.x != none ? combine(request.w, before) : request.w);
      }
      vec2 at = vec2(texelOf(to, stage == ${LIST} || stage == ${JUDGE} ? listShift : rowShift)) + .5;
      gl_PointSize = 1.;
      gl_Position = to < 0 ? vec4(2, 2, 2, 1) : vec4(at / vec2(width, height) * 2. - 1., 0, 1);
    }`,
  fragment: /* glsl */ `
    flat in uvec4 value;
    out uvec4 color;
    void main() { color = value; }`,
};

/**
 * Merges each two runs of `run` requests, which are sorted by address. Within a run, a request's value stands for all
 * those up to it that have its address.
 */
export const MERGE: Shader = {
  code: /* glsl */ `${GLSL_HEADER}
    void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`,
  fragment: /* glsl */ `${COMMON}
    uniform int run;
    out uvec4 color;

    void main() {
      int index = min(int(gl_FragCoord.y) << listShift | int(gl_FragCoord.x), count - 1);
      int right = min((index & -2 * run) + run, count);
      // The next request of the left run is between these. That of the right run is then at right + index - low.
      int low = max(index & -2 * run, right + index - min(right + run, count));
      int high = min(index, right);
      if (right == count || requestAt(right - 1).x <= requestAt(right).x) low = high;
      while (low < high) {
        int middle = low + high >> 1;
        if (requestAt(middle).x <= requestAt(right + index - middle - 1).x) low = middle + 1;
        else high = middle;
      }
      int to = right + index - low;
      color = requestAt(min(to, count - 1));
      uvec4 request = requestAt(low);
      uvec4 before = requestAt(max(low - 1, 0));
      if (to == min(right + run, count) || low < right && request.x <= color.x) color = request;
      else if (low > (index & -2 * run) && before.x == color.x) color.z = combine(before.z, color);
    }`,
};
