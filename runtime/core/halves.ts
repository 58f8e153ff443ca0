// How buffers and uniforms reach f16, apart from the library's own uses of it.
import { fromHalfBits } from '../lang/half.js';

export { fromHalfBits, toHalfBits } from '../lang/half.js';

export function unpackHalves(bytes: ArrayBuffer): Float32Array {
  return new Float32Array(new Uint16Array(bytes)).map(fromHalfBits);
}
