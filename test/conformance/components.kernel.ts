// Assigning components. The cases call the same rules as plain JavaScript.
import {
  copy,
  dot,
  globalId,
  kernel,
  localIndex,
  mat2x2f,
  mat3x3f,
  shared,
  struct,
  vec2b,
  vec2f,
  vec3f,
  vec3i,
  workgroupBarrier,
  type f32,
  type i32,
} from 'typekernel';

export type Rule = (a: f32, axis: i32) => number;

const digits = (v: vec3f) => dot(v, vec3f(1, 16, 256));
const same = (v: vec3f) => v;

function mirror(v: vec3f, axis: number) {
  v[axis] = -v[axis];
}

function unit(axis: number) {
  const v = vec3f();
  v[axis] = 1;
  return v;
}

const SIDEWAYS = unit(2);

class Body {
  constructor(public pos: vec3f) {}
  lift(by: f32) {
    if (by > 0) this.pos.y += by;
  }
}

export const rules: Rule[] = [
  (a, axis) => {
    const v = vec3f(1, 2, 3);
    v[axis] += a;
    v.b++;
    return digits(v);
  },
  (a) => {
    const ball = { pos: vec3f(1, 2, 3) };
    const before = ball.pos;
    const [kept, also] = [copy(before), vec3f(before)];
    ball.pos.y = a;
    return before.y + kept.y * 16 + also.y * 256;
  },
  (a, axis) => {
    const v = vec3f(a, 2, 3);
    mirror(v, axis);
    same(v).x += 1;
    return digits(v) + digits(unit(axis)) + SIDEWAYS.z / 2;
  },
  (a, axis) => {
    let v = vec3f(a);
    for (let k = 0; k <= axis; k++) {
      v = v.mul(2);
      v[k] = k;
    }
    [v.x, v.z] = [v.z, v.x];
    return digits(v);
  },
  (a, axis) => {
    const m = mat3x3f();
    m[axis][2 - axis] = a;
    m[1].y += 1;
    m[0] = m[0].add(1);
    const column = m[2];
    column.x += 2;
    return digits(m.mul(vec3f(1, 2, 3)));
  },
  (a, axis) => {
    const column = vec2f(a, 1);
    const m = mat2x2f(column, column);
    m[axis & 1] = vec2f(3, 4);
    m[0].x += 5;
    return column.x + m[1].x * 16 + m[0].x * 256;
  },
  (a, axis) => {
    const cell = vec3i(axis, 1, 2);
    cell.y -= 5;
    const mask = vec2b();
    mask[axis & 1] = a > 0;
    return cell.y / 2 + Number(mask.y);
  },
  (a) => {
    const pos = vec3f(1, 2, 3);
    new Body(pos).lift(a);
    return digits(pos);
  },
  (a) => {
    const v = vec3f(a);
    const change = () => (v.x = 7);
    return v.x + change() * 16 + v.x * 256;
  },
];

export const inLocals = kernel((left: readonly f32[], axes: readonly i32[], out: f32[]) => {
  const i = globalId.x;
  for (const [index, rule] of rules.entries()) out[i * rules.length + index] = rule(left[i], axes[i]);
});

export interface Ball {
  pos: vec3f;
  vel: vec3f;
  spin: mat2x2f;
}
export const Ball = struct<Ball>();

export function bounce(ball: Ball, side: i32) {
  const { pos, vel } = ball;
  for (let axis = 0; axis < 3; axis++) {
    if (pos[axis] >= 0) continue;
    mirror(pos, axis);
    mirror(vel, axis);
  }
  ball.pos.z += 1;
  ball.spin[side][1 - side] = pos.z;
  let slowed = ball.vel;
  if (side > 0) slowed = slowed.mul(0.5);
  slowed.x = 0;
  ball.vel = slowed;
}

export const inBuffers = kernel((balls: Ball[]) => bounce(balls[globalId.x], globalId.x & 1));

export const outOfRange = kernel((axes: readonly i32[], out: vec3f[]) => {
  const v = vec3f(1, 2, 3);
  v[axes[globalId.x]] = 9;
  out[globalId.x] = v;
});

export const inShared = kernel({ workgroupSize: 4 }, (out: vec2f[]) => {
  const tile = shared<vec2f>(4);
  tile[localIndex][localIndex & 1] = localIndex + 1;
  workgroupBarrier();
  out[localIndex] = tile[3 - localIndex];
});
