// Each piece of work twice: with objects, and with vec3f.
import { Quaternion, Vector3 } from 'three';
import { cross, dot, globalId, kernel, normalize, reflect, vec3f, vec4f, type f32 } from 'typekernel';

const UP = new Vector3(0, 1, 0);
const vectorOf = ({ x, y, z }: vec4f) => new Vector3(x, y, z);

export const turnWithVector3 = kernel((points: readonly vec4f[], turn: vec4f, out: vec4f[]) => {
  const point = vectorOf(points[globalId.x]).applyQuaternion(new Quaternion(turn.x, turn.y, turn.z, turn.w));
  point.reflect(UP).normalize();
  out[globalId.x] = vec4f(point.x, point.y, point.z, 1);
});

export const turnWithVec3f = kernel((points: readonly vec4f[], turn: vec4f, out: vec4f[]) => {
  const point = points[globalId.x].xyz;
  const twice = cross(turn.xyz, point).mul(2);
  const turned = point.add(twice.mul(turn.w)).add(cross(turn.xyz, twice));
  out[globalId.x] = vec4f(normalize(reflect(turned, vec3f(0, 1, 0))), 1);
});

export const attractWithVector3 = kernel((points: readonly vec4f[], masses: readonly vec4f[], out: vec4f[]) => {
  const point = vectorOf(points[globalId.x]);
  const [pull, offset] = [new Vector3(), new Vector3()];
  for (const mass of masses) {
    offset.subVectors(vectorOf(mass), point);
    const squared = offset.lengthSq() + 0.01;
    pull.addScaledVector(offset, mass.w / (squared * Math.sqrt(squared)));
  }
  out[globalId.x] = vec4f(pull.x, pull.y, pull.z, 1);
});

export const attractWithVec3f = kernel((points: readonly vec4f[], masses: readonly vec4f[], out: vec4f[]) => {
  const point = points[globalId.x].xyz;
  let pull = vec3f(0);
  for (const mass of masses) {
    const offset = mass.xyz.sub(point);
    const squared = dot(offset, offset) + 0.01;
    pull = pull.add(offset.mul(mass.w / (squared * Math.sqrt(squared))));
  }
  out[globalId.x] = vec4f(pull, 1);
});

class Vec {
  constructor(
    readonly x: f32,
    readonly y: f32,
    readonly z: f32,
  ) {}

  static of({ x, y, z }: vec3f): Vec {
    return new Vec(x, y, z);
  }
  minus(other: Vec): Vec {
    return new Vec(this.x - other.x, this.y - other.y, this.z - other.z);
  }
  dot(other: Vec): f32 {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }
}

class Ray {
  constructor(
    readonly origin: Vec,
    readonly direction: Vec,
  ) {}
}

class Ball {
  constructor(
    readonly centre: Vec,
    readonly radius: f32,
  ) {}

  intersect({ origin, direction }: Ray): f32 | null {
    const offset = this.centre.minus(origin);
    const middle = offset.dot(direction);
    const squared = middle * middle - offset.dot(offset) + this.radius * this.radius;
    return squared < 0 ? null : middle - Math.sqrt(squared);
  }
}

export const castWithClasses = kernel((points: readonly vec4f[], balls: readonly vec4f[], eye: vec3f, out: f32[]) => {
  const ray = new Ray(Vec.of(eye), Vec.of(normalize(points[globalId.x].xyz.sub(eye))));
  let nearest = 10;
  for (const ball of balls) {
    const distance = new Ball(Vec.of(ball.xyz), ball.w).intersect(ray);
    if (distance !== null && distance < nearest) nearest = distance;
  }
  out[globalId.x] = nearest;
});

export const castWithVec3f = kernel((points: readonly vec4f[], balls: readonly vec4f[], eye: vec3f, out: f32[]) => {
  const direction = normalize(points[globalId.x].xyz.sub(eye));
  let nearest = 10;
  for (const ball of balls) {
    const offset = ball.xyz.sub(eye);
    const middle = dot(offset, direction);
    const squared = middle * middle - dot(offset, offset) + ball.w * ball.w;
    if (squared < 0) continue;
    const distance = middle - Math.sqrt(squared);
    if (distance < nearest) nearest = distance;
  }
  out[globalId.x] = nearest;
});

interface Hit {
  t: f32;
  facing: f32;
}

function hitOf(ball: vec4f, eye: vec3f, direction: vec3f, most: f32): Hit | null {
  const offset = ball.xyz.sub(eye);
  const middle = dot(offset, direction);
  const squared = middle * middle - dot(offset, offset) + ball.w * ball.w;
  if (squared < 0) return null;
  const half = Math.sqrt(squared);
  const t = middle - half;
  if (t < 0 || t >= most) return null;
  return { t, facing: half / ball.w };
}

export const hitWithHelper = kernel((points: readonly vec4f[], balls: readonly vec4f[], eye: vec3f, out: f32[]) => {
  const direction = normalize(points[globalId.x].xyz.sub(eye));
  let best: Hit = { t: 10, facing: 0 };
  for (const ball of balls) {
    const hit = hitOf(ball, eye, direction, best.t);
    if (hit) best = hit;
  }
  out[globalId.x] = best.t + best.facing / 64;
});

class Target extends Ball {
  hit({ origin, direction }: Ray, most: f32): Hit | null {
    const offset = this.centre.minus(origin);
    const middle = offset.dot(direction);
    const squared = middle * middle - offset.dot(offset) + this.radius * this.radius;
    if (squared < 0) return null;
    const half = Math.sqrt(squared);
    const t = middle - half;
    if (t < 0 || t >= most) return null;
    return { t, facing: half / this.radius };
  }
}

export const hitWithMethod = kernel((points: readonly vec4f[], balls: readonly vec4f[], eye: vec3f, out: f32[]) => {
  const ray = new Ray(Vec.of(eye), Vec.of(normalize(points[globalId.x].xyz.sub(eye))));
  let best: Hit | null = null;
  for (const ball of balls) {
    const hit: Hit | null = new Target(Vec.of(ball.xyz), ball.w).hit(ray, best?.t ?? 10);
    if (hit === null) continue;
    best = hit;
  }
  out[globalId.x] = best ? best.t + best.facing / 64 : 10;
});

export const hitWithVec3f = kernel((points: readonly vec4f[], balls: readonly vec4f[], eye: vec3f, out: f32[]) => {
  const direction = normalize(points[globalId.x].xyz.sub(eye));
  let [nearest, facing] = [10, 0];
  for (const ball of balls) {
    const offset = ball.xyz.sub(eye);
    const middle = dot(offset, direction);
    const squared = middle * middle - dot(offset, offset) + ball.w * ball.w;
    if (squared < 0) continue;
    const half = Math.sqrt(squared);
    const t = middle - half;
    if (t < 0 || t >= nearest) continue;
    nearest = t;
    facing = half / ball.w;
  }
  out[globalId.x] = nearest + facing / 64;
});
