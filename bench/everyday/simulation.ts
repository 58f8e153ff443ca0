import { f32, u32, vec2f, vec4f } from 'typekernel';
import { atomic, floats, input, output, uniform, updated, words, type Cases } from './case.js';
import * as kernels from './simulation.kernel.js';

export const simulation: Cases = (small) => {
  const [w, h] = small ? [70, 45] : [4096, 4096];
  const size = { w: uniform('i32', w), h: uniform('i32', h) };
  const start = `let x = i32(id.x); let y = i32(id.y);
    if (x >= p.w || y >= p.h) { return; }`;
  return {
    'Game of Life, wrapping': () => ({
      kernel: kernels.life,
      threads: [w, h],
      args: { cells: input(u32, words(w * h, 2)), next: output(u32, w * h), ...size },
      body: `let w = u32(p.w); let h = u32(p.h);
        if (id.x >= w || id.y >= h) { return; }
        var neighbours = 0u;
        for (var dy = 0u; dy < 3; dy++) {
          for (var dx = 0u; dx < 3; dx++) {
            if (dx == 1 && dy == 1) { continue; }
            neighbours += cells[((id.y + dy + h - 1) % h) * w + (id.x + dx + w - 1) % w];
          }
        }
        next[id.y * w + id.x] = u32(neighbours == 3 || (neighbours == 2 && cells[id.y * w + id.x] == 1));`,
    }),
    'Jacobi step in 3-D': () => {
      const n = small ? 18 : 256;
      return {
        kernel: kernels.jacobi,
        threads: [n, n, n],
        args: {
          pressure: input(f32, floats(n ** 3)),
          divergence: input(f32, floats(n ** 3)),
          next: output(f32, n ** 3),
          n: uniform('i32', n),
        },
        body: `let n = u32(p.n);
          if (any(id < vec3u(1)) || any(id >= vec3u(n - 1))) { return; }
          let i = (id.z * n + id.y) * n + id.x;
          let around = pressure[i - 1] + pressure[i + 1] + pressure[i - n] + pressure[i + n] + pressure[i - n * n] + pressure[i + n * n];
          next[i] = (around - divergence[i]) / 6;`,
      };
    },
    'Wave step, from a flat index': () => ({
      kernel: kernels.wave,
      threads: [w * h],
      args: { now: input(f32, floats(w * h)), before: updated(f32, floats(w * h)), ...size },
      body: `let w = u32(p.w); let h = u32(p.h);
        if (i >= w * h) { return; }
        let x = i % w; let y = i / w;
        let left = select(0, now[i - 1], x > 0);
        let right = select(0, now[i + 1], x < w - 1);
        let up = select(0, now[i - w], y > 0);
        let down = select(0, now[i + w], y < h - 1);
        before[i] = 2 * now[i] - before[i] + 0.2 * (left + right + up + down - 4 * now[i]);`,
    }),
    Advection: () => ({
      kernel: kernels.advect,
      threads: [w, h],
      args: {
        velocity: input(vec2f, floats(2 * w * h)),
        dye: input(f32, floats(w * h)),
        next: output(f32, w * h),
        ...size,
        dt: uniform('f32', 2),
      },
      tolerance: 2e-3,
      body: `${start}
        let at = clamp(vec2f(id.xy) - velocity[y * p.w + x] * p.dt, vec2f(0), vec2f(f32(p.w - 2), f32(p.h - 2)));
        let i = i32(at.y) * p.w + i32(at.x);
        let f = fract(at);
        next[y * p.w + x] = mix(mix(dye[i], dye[i + 1], f.x), mix(dye[i + p.w], dye[i + p.w + 1], f.x), f.y);`,
    }),
    'N-body, all pairs': () => {
      const count = small ? 300 : 65_536;
      return {
        kernel: kernels.gravity,
        threads: [count],
        args: { bodies: input(vec4f, floats(4 * count)), forces: output(vec4f, count) },
        tolerance: 1e-3,
        body: `let count = arrayLength(&bodies);
          if (i >= count) { return; }
          let own = bodies[i].xyz;
          var force = vec3f();
          for (var j = 0u; j < count; j++) {
            let d = bodies[j].xyz - own;
            let inverse = inverseSqrt(dot(d, d) + 0.01);
            force += d * (bodies[j].w * inverse * inverse * inverse);
          }
          forces[i] = vec4f(force / f32(count), 0);`,
      };
    },
    'Particles with drag': () => {
      const count = small ? 1000 : 4_000_000;
      return {
        kernel: kernels.fly,
        threads: [count],
        args: { sparks: updated(kernels.Spark, floats(8 * count)), dt: uniform('f32', 0.01) },
        declarations: 'struct Spark { position: vec3f, life: f32, velocity: vec3f, drag: f32 }',
        body: `if (i >= arrayLength(&sparks)) { return; }
          var spark = sparks[i];
          spark.velocity = spark.velocity * (1 - spark.drag * p.dt) + vec3f(0, -9.8 * p.dt, 0);
          spark.position += spark.velocity * p.dt;
          spark.life -= p.dt;
          sparks[i] = spark;`,
      };
    },
    '3×3×3 scatter of floats': () => {
      const [count, n] = small ? [500, 20] : [500_000, 128];
      return {
        kernel: kernels.deposit,
        threads: [count],
        args: { points: input(vec4f, floats(4 * count)), grid: atomic(f32, n ** 3), n: uniform('i32', n) },
        declarations: `fn add(index: i32, amount: f32) {
          var bits = atomicLoad(&grid[index]);
          loop {
            let attempt = atomicCompareExchangeWeak(&grid[index], bits, bitcast<u32>(bitcast<f32>(bits) + amount));
            if (attempt.exchanged) { break; }
            bits = attempt.old_value;
          }
        }`,
        body: `if (i >= arrayLength(&points)) { return; }
          let point = points[i];
          let at = point.xyz * f32(p.n - 3);
          let cell = vec3i(at);
          let f = at - vec3f(cell) + 0.5;
          let weights = array(0.5 * (f - 1.5) * (f - 1.5), 0.75 - (f - 1) * (f - 1), 0.5 * (f - 0.5) * (f - 0.5));
          for (var a = 0; a < 3; a++) {
            for (var b = 0; b < 3; b++) {
              for (var c = 0; c < 3; c++) {
                add(((cell.z + a) * p.n + cell.y + b) * p.n + cell.x + c, weights[a].z * weights[b].y * weights[c].x * point.w);
              }
            }
          }`,
      };
    },
  };
};
