// How buffers and uniforms reach f16, apart from the library's own uses of it.
export { fromHalfBits, toHalfBits } from '../lang/half.js';
