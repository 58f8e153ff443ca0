import { f32, u32, vec2f, vec4f } from 'typekernel';
import { atomic, floats, image, input, offsets, output, uniform, updated, words, type Cases } from './case.js';
import * as kernels from './mixed.kernel.js';

export const mixed: Cases = (small) => {
  const [w, h] = small ? [40, 30] : [1920, 1080];
  const n = small ? 32 : 1024;
  const count = small ? 1024 : 2 ** 22;
  const within = (buffer: string): string => `if (i >= arrayLength(&${buffer})) { return; }`;
  return {
    'Structs of five floats': () => ({
      kernel: kernels.driftMotes,
      threads: [count / 4],
      args: { motes: updated(kernels.Mote, floats(1.25 * count)), dt: uniform('f32', 0.01) },
      outliers: 0.001,
      declarations: 'struct Mote { x: f32, y: f32, vx: f32, vy: f32, age: f32 }',
      body: `${within('motes')}
        var mote = motes[i];
        mote.vy += p.dt; mote.x += mote.vx * p.dt; mote.y += mote.vy * p.dt;
        if (mote.x < 0 || mote.x > 1) { mote.vx = -mote.vx; }
        if (mote.y < 0 || mote.y > 1) { mote.vy = -mote.vy; }
        mote.age += p.dt;
        motes[i] = mote;`,
    }),
    'Rings and stripes, with %': () => ({
      kernel: kernels.stripes,
      threads: [w, h],
      args: { out: output(f32, w * h), w: uniform('i32', w), h: uniform('i32', h), period: uniform('f32', 7.3) },
      tolerance: 1e-3,
      body: `let x = i32(id.x); let y = i32(id.y); if (x >= p.w || y >= p.h) { return; }
        let ring = length(vec2f(id.xy) - vec2f(f32(p.w), f32(p.h)) / 2) % p.period;
        out[y * p.w + x] = smoothstep(0, 1, abs(ring - p.period / 2)) * abs(f32(x) * 0.013 % 1 - 0.5);`,
    }),
    'Vignette of an image': () => ({
      kernel: kernels.vignette,
      threads: [w, h],
      args: { src: image([w, h], words(w * h)), dst: image([w, h]), strength: uniform('f32', 1.5) },
      body: `let size = textureDimensions(src);
        if (any(id.xy >= size)) { return; }
        let fromCentre = vec2f(id.xy) / vec2f(size) - 0.5;
        let colour = textureLoad(src, id.xy, 0).rgb;
        let grey = dot(colour, vec3f(0.3, 0.59, 0.11));
        textureStore(dst, id.xy, vec4f(mix(colour, vec3f(grey), 0.5) * (1 - p.strength * dot(fromCentre, fromCentre)), 1));`,
    }),
    'Density from neighbouring cells': () => {
      const side = n / 2;
      const starts = offsets(side * side, 8);
      const points = floats(2 * starts[side * side]);
      for (let cell = 0; cell < side * side; cell++) {
        for (let k = starts[cell]; k < starts[cell + 1]; k++) {
          points[2 * k] = 0.99 * points[2 * k] + (cell % side);
          points[2 * k + 1] = 0.99 * points[2 * k + 1] + Math.floor(cell / side);
        }
      }
      return {
        kernel: kernels.neighbourDensity,
        threads: [points.length / 2],
        args: {
          points: input(vec2f, points),
          starts: input(u32, starts),
          out: output(f32, points.length / 2),
          side: uniform('i32', side),
        },
        body: `${within('out')}
          let me = points[i]; let cell = vec2i(floor(me));
          var density = 0.0;
          for (var y = max(cell.y - 1, 0); y <= min(cell.y + 1, p.side - 1); y++) {
            for (var x = max(cell.x - 1, 0); x <= min(cell.x + 1, p.side - 1); x++) {
              for (var k = starts[y * p.side + x]; k < starts[y * p.side + x + 1]; k++) {
                let apart = points[k] - me; let room = 1 - dot(apart, apart);
                if (room > 0) { density += room * room * room; }
              }
            }
          }
          out[i] = density;`,
      };
    },
    'Shadows of a height map': () => ({
      kernel: kernels.castShadows,
      threads: [n, n],
      args: {
        heights: input(f32, floats(n * n)),
        lit: output(f32, n * n),
        n: uniform('i32', n),
        dx: uniform('f32', 0.75),
        dy: uniform('f32', 0.625),
      },
      outliers: 0.001,
      body: `let x = i32(id.x); let y = i32(id.y); if (x >= p.n || y >= p.n) { return; }
        var level = heights[y * p.n + x]; var light = 1.0;
        for (var step = 1; step < 40; step++) {
          let at = vec2i(floor(vec2f(id.xy) + f32(step) * vec2f(p.dx, p.dy)));
          if (at.x < 0 || at.y < 0 || at.x >= p.n || at.y >= p.n) { break; }
          level += 0.05;
          if (heights[at.y * p.n + at.x] > level) { light = 0; break; }
        }
        lit[y * p.n + x] = light;`,
    }),
    'Four nearest neighbours': () => ({
      kernel: kernels.nearestFour,
      threads: [count / 32],
      args: {
        points: input(vec2f, floats(512)),
        queries: input(vec2f, floats(count / 16)),
        out: output(f32, count / 32),
      },
      body: `${within('out')}
        var best = array(1e9, 1e9, 1e9, 1e9);
        for (var j = 0u; j < arrayLength(&points); j++) {
          var apart = distance(points[j], queries[i]);
          for (var k = 0; k < 4; k++) { if (apart < best[k]) { let old = best[k]; best[k] = apart; apart = old; } }
        }
        out[i] = best[3];`,
    }),
    'Decision trees': () => ({
      kernel: kernels.walkTrees,
      threads: [count / 8],
      args: {
        features: input(f32, floats(count)),
        tested: input(u32, words(640, 8)),
        limits: input(f32, floats(640)),
        votes: output(u32, count / 8),
        trees: uniform('u32', 10),
      },
      body: `${within('votes')}
        var total = 0u;
        for (var tree = 0u; tree < p.trees; tree++) {
          var node = 1u;
          while (node < 64) {
            let at = tree * 64 + node;
            node = 2 * node + select(1u, 0u, features[i * 8 + tested[at]] < limits[at]);
          }
          total += node & 1;
        }
        votes[i] = total;`,
    }),
    'Activations, by a switch': () => ({
      kernel: kernels.activate,
      threads: [count],
      args: { values: input(f32, floats(count)), kinds: input(u32, words(count / 1024, 4)), out: output(f32, count) },
      body: `${within('out')}
        let x = values[i] * 4 - 2;
        switch kinds[i >> 10] {
          case 0: { out[i] = max(x, 0); }
          case 1: { out[i] = tanh(x); }
          case 2: { out[i] = log(1 + exp(x)); }
          default: { out[i] = x; }
        }`,
    }),
    'Least and greatest of blocks of 64': () => ({
      kernel: kernels.blockExtremes,
      workgroups: count / 128,
      workgroupSizes: [[64]],
      args: { values: input(f32, floats(count / 2)), extremes: output(vec2f, count / 128) },
      declarations: 'var<workgroup> lows: array<f32, 64>; var<workgroup> highs: array<f32, 64>;',
      body: `let t = lane.x;
        lows[t] = values[i]; highs[t] = values[i];
        for (var stride = 1u; stride < 64; stride *= 2) {
          workgroupBarrier();
          if (t % (2 * stride) == 0) { lows[t] = min(lows[t], lows[t + stride]); highs[t] = max(highs[t], highs[t + stride]); }
        }
        if (t == 0) { extremes[group.x] = vec2f(lows[0], highs[0]); }`,
    }),
    'Counting with one atomic': () => ({
      kernel: kernels.countMatches,
      threads: [count],
      args: { values: input(f32, floats(count)), count: atomic(u32, 2), limit: uniform('f32', small ? 0.9 : 0.999) },
      body: `${within('values')}
        if (values[i] > p.limit) { atomicAdd(&count[0], 1); }`,
    }),
    'Divergence in 3-D, from a flat index': () => {
      const side = small ? 10 : 120;
      return {
        kernel: kernels.divergence,
        threads: [side ** 3],
        args: { velocity: input(vec4f, floats(4 * side ** 3)), out: output(f32, side ** 3), n: uniform('i32', side) },
        declarations: `fn at(cell: vec3i) -> vec4f {
          let c = clamp(cell, vec3i(0), vec3i(p.n - 1));
          return velocity[(c.z * p.n + c.y) * p.n + c.x];
        }`,
        body: `${within('out')}
          let c = vec3i(i32(i) % p.n, i32(i) / p.n % p.n, i32(i) / (p.n * p.n));
          out[i] = 0.5 * (at(c + vec3i(1, 0, 0)).x - at(c - vec3i(1, 0, 0)).x + at(c + vec3i(0, 1, 0)).y
            - at(c - vec3i(0, 1, 0)).y + at(c + vec3i(0, 0, 1)).z - at(c - vec3i(0, 0, 1)).z);`,
      };
    },
    'Blending packed pixels': () => ({
      kernel: kernels.blendPixels,
      threads: [w * h],
      args: { top: input(u32, words(w * h)), bottom: input(u32, words(w * h)), out: output(u32, w * h) },
      outliers: 0.001,
      body: `${within('out')}
        let alpha = f32(top[i] >> 24) / 255;
        var pixel = 0xff000000u;
        for (var shift = 0u; shift < 24; shift += 8) {
          let level = f32((top[i] >> shift) & 255) * alpha + f32((bottom[i] >> shift) & 255) * (1 - alpha);
          pixel |= u32(round(level)) << shift;
        }
        out[i] = pixel;`,
    }),
    'Lorenz system, 50 steps': () => ({
      kernel: kernels.lorenz,
      threads: [count / 16],
      args: { states: input(vec4f, floats(count / 4)), next: output(vec4f, count / 16), steps: uniform('i32', 50) },
      declarations: `fn slope(s: vec3f) -> vec3f {
        return vec3f(10 * (s.y - s.x), s.x * (28 - s.z) - s.y, s.x * s.y - 8.0 / 3 * s.z);
      }`,
      body: `${within('next')}
        var state = states[i].xyz;
        for (var k = 0; k < p.steps; k++) { state += slope(state + slope(state) * 0.001) * 0.002; }
        next[i] = vec4f(state, 0);`,
    }),
    'Linear search of 100': () => ({
      kernel: kernels.linearSearch,
      threads: [count / 4],
      args: {
        hashes: input(u32, words(count / 4, 200)),
        known: input(u32, words(100, 200)),
        matches: output(u32, count / 4),
      },
      body: `${within('matches')}
        var found = arrayLength(&known);
        for (var k = 0u; k < arrayLength(&known); k++) { if (known[k] == hashes[i]) { found = k; break; } }
        matches[i] = found;`,
    }),
  };
};
