// Between packed bytes and words, since the other kernels know nothing narrower than a word.
import { globalId, kernel, type i32, type u32, type u8 } from '../../lang/index.js';
import { inUse } from './in-use.js';

/** One thread for each word. It takes a byte, or two if `pairs` is 1. `sign` is the top bit of a signed number, or 0. */
export const spreadBytes = kernel((bytes: readonly u8[], words: u32[], pairs: i32, sign: i32, shift: i32) => {
  const first = globalId.x << pairs;
  const bits = bytes[first] | (bytes[first + pairs] << (8 * pairs));
  words[globalId.x] = ((bits ^ sign) - sign) << shift;
});

/** One thread for each byte. `count` is in elements of `stride` bytes. */
export const packBytes = kernel(
  (words: readonly u32[], count: readonly u32[], bytes: u8[], pairs: i32, stride: i32, shift: i32) => {
    const at = globalId.x;
    if (at < inUse(Math.trunc(bytes.length / stride), count) * stride)
      bytes[at] = (words[at >> pairs] >>> (shift + 8 * (at & pairs))) & 0xff;
  },
);
