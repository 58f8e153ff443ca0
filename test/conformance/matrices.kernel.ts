import { globalId, inverse, kernel, mat2x2f, mat2x4f, mat3x3f, mat4x4f } from 'typekernel';

const SHRINK = inverse(mat4x4f(mat3x3f.identity().mul(2)));

export const inverses = kernel((given: readonly mat4x4f[], two: mat2x2f[], three: mat3x3f[], four: mat4x4f[]) => {
  const i = globalId.x;
  const m = given[i];
  two[i] = inverse(mat2x2f(m)).mul(mat2x2f(m));
  three[i] = inverse(mat3x3f(m)).mul(mat3x3f(m));
  four[i] = inverse(m).mul(m);
});

export const sizes = kernel((m: mat3x3f, narrow: mat2x4f[], wide: mat4x4f[]) => {
  narrow[0] = mat2x4f(m);
  narrow[1] = mat2x4f.identity();
  wide[0] = mat4x4f(m);
  wide[1] = SHRINK;
});
