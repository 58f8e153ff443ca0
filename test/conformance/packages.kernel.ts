// Published packages. The cases call the same rules as plain JavaScript.
import { easeBounceOut, easeElastic } from 'd3-ease';
import { mat4, quat, vec3 } from 'gl-matrix';
import { createNoise2D } from 'simplex-noise';
import { Box3, Matrix4, Vector3 } from 'three';
import { globalId, kernel, type f32 } from 'typekernel';

const AXIS = new Vector3(1, 2, 2).normalize();
const noise = createNoise2D(() => 0.37);

export const rules: ((a: f32, b: f32) => number)[] = [
  (a, b) => easeBounceOut(a) + easeElastic(b),
  (a, b) => {
    const m = mat4.create();
    const p = vec3.fromValues(a, b, 1);
    mat4.translate(m, mat4.rotateY(m, m, b), p);
    return vec3.transformMat4(p, p, m)[2];
  },
  (a, b) => quat.rotationTo(quat.create(), [0, 0, 1], vec3.normalize(vec3.create(), [a, 1, b]))[0],
  (a, b) => new Vector3(a, 1, b).applyAxisAngle(AXIS, a).reflect(AXIS).y,
  (a, b) => new Box3(new Vector3(), new Vector3(1, b, 2)).applyMatrix4(new Matrix4().makeRotationY(a)).max.x,
  (a, b) => noise(a * 5, b),
];

export const calls = kernel((left: readonly f32[], right: readonly f32[], out: f32[]) => {
  const i = globalId.x;
  for (const [index, rule] of rules.entries()) out[i * rules.length + index] = rule(left[i], right[i]);
});
