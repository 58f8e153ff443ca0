import { cross, dot, mat4x4f, normalize, transpose, vec3f, vec4f } from 'typekernel';

/** In degrees, across the shorter side of the canvas. */
export const FIELD_OF_VIEW = 40;
const [NEAR, FAR] = [0.1, 50];

/** A view of the origin from `eye`, on a canvas of that many pixels. */
export interface Camera {
  readonly eye: vec3f;
  readonly width: number;
  readonly height: number;
}

/** The pixels that one unit covers, one unit from the eye. */
export function focalLength({ width, height }: Camera): number {
  return Math.min(width, height) / 2 / Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
}

/** From the world to clip space, with depths from 0 to 1. */
export function projection(camera: Camera): mat4x4f {
  const { eye, width, height } = camera;
  const ahead = normalize(eye.neg());
  const right = normalize(cross(ahead, vec3f(0, 1, 0)));
  const along = (axis: vec3f): vec4f => vec4f(axis, -dot(axis, eye));
  const across = 2 * focalLength(camera);
  const depth = along(ahead)
    .sub(vec4f(0, 0, 0, NEAR))
    .mul(FAR / (FAR - NEAR));
  return transpose(
    mat4x4f(along(right).mul(across / width), along(cross(right, ahead)).mul(across / height), depth, along(ahead)),
  );
}
