import {
  clamp,
  dot,
  globalId,
  i32,
  inverseSqrt,
  kernel,
  mix,
  struct,
  vec3f,
  vec3i,
  vec4f,
  type Atomic,
  type f32,
  type u32,
  type vec2f,
} from 'typekernel';

export const life = kernel((cells: readonly u32[], next: u32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  let neighbours = 0;
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) {
      if (dx === 0 && dy === 0) continue;
      neighbours += cells[((y + dy + h) % h) * w + ((x + dx + w) % w)];
    }
  }
  next[y * w + x] = neighbours === 3 || (neighbours === 2 && cells[y * w + x] === 1) ? 1 : 0;
});

export const jacobi = kernel((pressure: readonly f32[], divergence: readonly f32[], next: f32[], n: i32) => {
  const { x, y, z } = globalId;
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  const i = (z * n + y) * n + x;
  const around =
    pressure[i - 1] + pressure[i + 1] + pressure[i - n] + pressure[i + n] + pressure[i - n * n] + pressure[i + n * n];
  next[i] = (around - divergence[i]) / 6;
});

export const wave = kernel((now: readonly f32[], before: f32[], w: i32, h: i32) => {
  const i = globalId.x;
  if (i >= w * h) return;
  const x = i % w;
  const y = Math.floor(i / w);
  const left = x > 0 ? now[i - 1] : 0;
  const right = x < w - 1 ? now[i + 1] : 0;
  const up = y > 0 ? now[i - w] : 0;
  const down = y < h - 1 ? now[i + w] : 0;
  before[i] = 2 * now[i] - before[i] + 0.2 * (left + right + up + down - 4 * now[i]);
});

export const advect = kernel(
  (velocity: readonly vec2f[], dye: readonly f32[], next: f32[], w: i32, h: i32, dt: f32) => {
    const { x, y } = globalId;
    if (x >= w || y >= h) return;
    const v = velocity[y * w + x];
    const px = clamp(x - v.x * dt, 0, w - 2);
    const py = clamp(y - v.y * dt, 0, h - 2);
    const x0 = i32(px);
    const y0 = i32(py);
    const i = y0 * w + x0;
    next[y * w + x] = mix(mix(dye[i], dye[i + 1], px - x0), mix(dye[i + w], dye[i + w + 1], px - x0), py - y0);
  },
);

export const gravity = kernel((bodies: readonly vec4f[], forces: vec4f[]) => {
  const own = bodies[globalId.x].xyz;
  let force = vec3f();
  for (let j = 0; j < bodies.length; j++) {
    const d = bodies[j].xyz.sub(own);
    const inverse = inverseSqrt(dot(d, d) + 0.01);
    force = force.add(d.mul(bodies[j].w * inverse * inverse * inverse));
  }
  forces[globalId.x] = vec4f(force.div(bodies.length), 0);
});

export interface Spark {
  position: vec3f;
  life: f32;
  velocity: vec3f;
  drag: f32;
}
export const Spark = struct<Spark>();

export const fly = kernel((sparks: Spark[], dt: f32) => {
  const spark = sparks[globalId.x];
  spark.velocity = spark.velocity.mul(1 - spark.drag * dt).add(vec3f(0, -9.8 * dt, 0));
  spark.position = spark.position.add(spark.velocity.mul(dt));
  spark.life -= dt;
});

export const deposit = kernel((points: readonly vec4f[], grid: Atomic<f32>[], n: i32) => {
  const point = points[globalId.x];
  const at = point.xyz.mul(n - 3);
  const cell = vec3i(at);
  const f = at.sub(vec3f(cell)).add(0.5);
  const [near, middle, far] = [f.sub(1.5), f.sub(1), f.sub(0.5)];
  const weights = [near.mul(near).mul(0.5), vec3f(0.75).sub(middle.mul(middle)), far.mul(far).mul(0.5)];
  for (let a = 0; a < 3; a++) {
    for (let b = 0; b < 3; b++) {
      for (let c = 0; c < 3; c++) {
        grid[((cell.z + a) * n + cell.y + b) * n + cell.x + c].add(
          weights[a].z * weights[b].y * weights[c].x * point.w,
        );
      }
    }
  }
});
