// Written in the kernel language. Each inverse is the adjugate over the determinant.
import { cross, dot, transpose } from './geometry.js';
import { mat2x2f, mat3x3f, mat4x4f } from './matrices.js';
import { vec4f } from './vectors.js';

function inverse2(m: mat2x2f): mat2x2f {
  return mat2x2f(m[1].y, -m[0].y, -m[1].x, m[0].x).mul(1 / (m[0].x * m[1].y - m[1].x * m[0].y));
}

/** Each row of the inverse is at right angles to the other two columns. */
function inverse3(m: mat3x3f): mat3x3f {
  const first = cross(m[1], m[2]);
  return transpose(mat3x3f(first, cross(m[2], m[0]), cross(m[0], m[1]))).mul(1 / dot(first, m[0]));
}

/** The twelve 2 × 2 minors of the left and right pairs of columns make four vectors, which give every cofactor. */
function inverse4(m: mat4x4f): mat4x4f {
  const a = m[0].xyz;
  const b = m[1].xyz;
  const c = m[2].xyz;
  const d = m[3].xyz;
  const left = cross(a, b);
  const right = cross(c, d);
  const leftLow = a.mul(m[1].w).sub(b.mul(m[0].w));
  const rightLow = c.mul(m[3].w).sub(d.mul(m[2].w));
  const rows = mat4x4f(
    vec4f(cross(b, rightLow).add(right.mul(m[1].w)), -dot(b, right)),
    vec4f(cross(rightLow, a).sub(right.mul(m[0].w)), dot(a, right)),
    vec4f(cross(d, leftLow).add(left.mul(m[3].w)), -dot(d, left)),
    vec4f(cross(leftLow, c).sub(left.mul(m[2].w)), dot(c, left)),
  );
  return transpose(rows).mul(1 / (dot(left, rightLow) + dot(right, leftLow)));
}

/** The inverse of a square matrix of f32. Where the determinant is zero, the result is not finite. */
export function inverse<M extends mat2x2f | mat3x3f | mat4x4f>(m: M): M {
  if (m.length === 2) return inverse2(m) as M;
  return (m.length === 3 ? inverse3(m) : inverse4(m)) as M;
}
