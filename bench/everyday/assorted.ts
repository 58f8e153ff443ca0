import { f32, mat4x4f, u32, vec4f } from 'typekernel';
import { atomic, floats, input, output, uniform, updated, words, type Cases } from './case.js';
import { PARTIAL, TREE_SUM } from './learning.js';
import * as kernels from './assorted.kernel.js';

export const assorted: Cases = (small) => {
  const [w, h] = small ? [40, 30] : [2560, 1440];
  const n = small ? 32 : 2048;
  const count = small ? 1024 : 2 ** 23;
  const size = { w: uniform('i32', w), h: uniform('i32', h) };
  const start = (right: string, bottom = right): string => `let x = i32(id.x); let y = i32(id.y);
    if (x >= p.${right} || y >= p.${bottom}) { return; }`;
  return {
    'Matrix times vector, a thread a row': () => ({
      kernel: kernels.rowTimesVector,
      threads: [4 * n],
      args: {
        matrix: input(f32, floats(4000 * n)),
        vector: input(f32, floats(1000)),
        out: output(f32, 4 * n),
        columns: uniform('u32', 1000),
      },
      body: `if (i >= arrayLength(&out)) { return; }
        var sum = 0.0;
        for (var k = 0u; k < p.columns; k++) { sum += matrix[i * p.columns + k] * vector[k]; }
        out[i] = sum;`,
    }),
    'Blur of columns, 9 taps': () => ({
      kernel: kernels.blurColumns,
      threads: [w, h],
      args: {
        src: input(vec4f, floats(4 * w * h)),
        weights: input(f32, floats(9)),
        dst: output(vec4f, w * h),
        ...size,
      },
      body: `${start('w', 'h')}
        var sum = vec4f();
        for (var k = 0; k < 9; k++) { sum += src[clamp(y + k - 4, 0, p.h - 1) * p.w + x] * weights[k]; }
        dst[y * p.w + x] = sum;`,
    }),
    'Mipmap level': () => ({
      kernel: kernels.halve,
      threads: [w / 2, h / 2],
      args: {
        src: input(vec4f, floats(4 * w * h)),
        dst: output(vec4f, (w * h) / 4),
        w: uniform('i32', w / 2),
        h: uniform('i32', h / 2),
      },
      body: `${start('w', 'h')}
        let i = 4 * y * p.w + 2 * x;
        dst[y * p.w + x] = (src[i] + src[i + 1] + src[i + 2 * p.w] + src[i + 2 * p.w + 1]) * 0.25;`,
    }),
    Greyscale: () => ({
      kernel: kernels.greyscale,
      threads: [count],
      args: { pixels: input(u32, words(count)), grey: output(u32, count) },
      body: `if (i >= arrayLength(&pixels)) { return; }
        let pixel = pixels[i];
        let level = (77 * (pixel & 255) + 150 * ((pixel >> 8) & 255) + 29 * ((pixel >> 16) & 255)) >> 8;
        grey[i] = level | (level << 8) | (level << 16) | (pixel & 0xff000000);`,
    }),
    'Normals of a terrain': () => ({
      kernel: kernels.terrainNormals,
      threads: [n, n],
      args: { heights: input(f32, floats(n * n)), normals: output(vec4f, n * n), n: uniform('i32', n) },
      declarations:
        'fn at(u: i32, v: i32) -> f32 { return heights[clamp(v, 0, p.n - 1) * p.n + clamp(u, 0, p.n - 1)]; }',
      body: `${start('n')}
        normals[y * p.n + x] = vec4f(normalize(vec3f(at(x - 1, y) - at(x + 1, y), 2, at(x, y - 1) - at(x, y + 1))), 0);`,
    }),
    'Value noise, 5 octaves': () => ({
      kernel: kernels.clouds,
      threads: [w, h],
      args: { out: output(f32, w * h), ...size },
      declarations: `fn lattice(x: i32, y: i32) -> f32 {
        let mixed = u32(x * 374761393) ^ u32(y * 668265263);
        return f32(((mixed ^ (mixed >> 13)) * 1274126177) >> 8) / 16777216;
      }`,
      body: `${start('w', 'h')}
        var at = vec2f(id.xy) / 128; var sum = 0.0; var amplitude = 0.5;
        for (var octave = 0; octave < 5; octave++) {
          let f = fract(at); let u = i32(floor(at.x)); let v = i32(floor(at.y));
          let top = mix(lattice(u, v), lattice(u + 1, v), f.x);
          sum += amplitude * mix(top, mix(lattice(u, v + 1), lattice(u + 1, v + 1), f.x), f.y);
          at *= 2; amplitude *= 0.5;
        }
        out[y * p.w + x] = sum;`,
    }),
    'Rays against 64 spheres': () => ({
      kernel: kernels.nearestSphere,
      threads: [w, h],
      args: { spheres: input(vec4f, floats(256)), depth: output(f32, w * h), ...size },
      outliers: 0.01,
      body: `${start('w', 'h')}
        let ray = normalize(vec3f(f32(x) / f32(p.w), f32(y) / f32(p.h), 1));
        var nearest = 100.0;
        for (var s = 0u; s < arrayLength(&spheres); s++) {
          let sphere = spheres[s];
          let along = dot(sphere.xyz, ray);
          let room = along * along - dot(sphere.xyz, sphere.xyz) + sphere.w * 0.01;
          if (room > 0) { nearest = min(nearest, along - sqrt(room)); }
        }
        depth[y * p.w + x] = nearest;`,
    }),
    'Transforming points': () => ({
      kernel: kernels.transformPoints,
      threads: [count / 2],
      args: {
        points: input(vec4f, floats(2 * count)),
        matrices: input(mat4x4f, floats(16)),
        out: output(vec4f, count / 2),
      },
      body: 'if (i < arrayLength(&points)) { out[i] = matrices[0] * points[i]; }',
    }),
    'Charges in a field': () => ({
      kernel: kernels.charges,
      threads: [count / 2],
      args: {
        positions: input(vec4f, floats(2 * count)),
        velocities: updated(vec4f, floats(2 * count)),
        dt: uniform('f32', 0.001),
      },
      body: `if (i >= arrayLength(&positions)) { return; }
        let v = velocities[i].xyz;
        velocities[i] = vec4f(v + cross(v, positions[i].xyz) * p.dt, 0);`,
    }),
    'Red-black relaxation': () => ({
      kernel: kernels.redBlack,
      threads: [2 * n - 2, 2 * n - 2],
      args: { grid: updated(f32, floats(4 * n * n)), n: uniform('i32', 2 * n), colour: uniform('i32', 1) },
      body: `let x = i32(id.x) + 1; let y = i32(id.y) + 1;
        if (x >= p.n - 1 || y >= p.n - 1 || (x + y) % 2 != p.colour) { return; }
        let i = y * p.n + x;
        grid[i] = 0.25 * (grid[i - 1] + grid[i + 1] + grid[i - p.n] + grid[i + p.n]);`,
    }),
    'Lattice Boltzmann streaming': () => ({
      kernel: kernels.streamCells,
      threads: [n / 2, n / 2],
      args: { src: input(f32, floats(2.25 * n * n)), dst: output(f32, 2.25 * n * n), n: uniform('i32', n / 2) },
      declarations: 'const dx = array(0, 1, 0, -1, 0, 1, -1, -1, 1); const dy = array(0, 0, 1, 0, -1, 1, 1, -1, -1);',
      body: `${start('n')}
        for (var q = 0; q < 9; q++) {
          let fromX = (x - dx[q] + p.n) % p.n; let fromY = (y - dy[q] + p.n) % p.n;
          dst[(q * p.n + y) * p.n + x] = src[(q * p.n + fromY) * p.n + fromX];
        }`,
    }),
    'RMS norm, a workgroup a row': () => ({
      kernel: kernels.rootMeanSquare,
      workgroups: 2 * n,
      workgroupSizes: [[64], [128], [256]],
      args: {
        rows: input(f32, floats(2 * n * n)),
        gains: input(f32, floats(n)),
        out: output(f32, 2 * n * n),
        width: uniform('u32', n),
      },
      declarations: PARTIAL,
      body: `let base = group.x * p.width;
        var sum = 0.0;
        for (var k = lane.x; k < p.width; k += SIZE) { sum += rows[base + k] * rows[base + k]; }
        partial[lane.x] = sum;
        ${TREE_SUM}
        let scale = 1 / sqrt(partial[0] / f32(p.width) + 1e-6);
        for (var k = lane.x; k < p.width; k += SIZE) { out[base + k] = rows[base + k] * scale * gains[k]; }`,
    }),
    'Unpacking 4-bit weights': () => ({
      kernel: kernels.dequantise,
      threads: [count],
      args: { packed: input(u32, words(count / 8)), scales: input(f32, floats(count / 32)), out: output(f32, count) },
      body: `if (i >= arrayLength(&out)) { return; }
        out[i] = (f32((packed[i >> 3] >> (4 * (i & 7))) & 15) - 8) * scales[i >> 5];`,
    }),
    'Scatter by a permutation': () => ({
      kernel: kernels.scatter,
      threads: [count / 2],
      args: {
        values: input(f32, floats(count / 2)),
        places: input(
          u32,
          Uint32Array.from({ length: count / 2 }, (_, k) => (k * 40_503) % (count / 2)),
        ),
        out: output(f32, count / 2),
      },
      body: 'if (i < arrayLength(&values)) { out[places[i]] = values[i]; }',
    }),
    'Largest keys, by atomics': () => ({
      kernel: kernels.largestKey,
      threads: [count / 2],
      args: { keys: input(u32, words(count / 2)), largest: atomic(u32, 100) },
      body: 'if (i < arrayLength(&keys)) { atomicMax(&largest[i % arrayLength(&largest)], keys[i]); }',
    }),
    'Moving average of 20': () => ({
      kernel: kernels.movingAverage,
      threads: [count / 2],
      args: { prices: input(f32, floats(count / 2)), means: output(f32, count / 2), window: uniform('i32', 20) },
      body: `if (i >= arrayLength(&prices)) { return; }
        let start = max(0, i32(i) - p.window + 1);
        var sum = 0.0;
        for (var k = start; k <= i32(i); k++) { sum += prices[k]; }
        means[i] = sum / f32(i32(i) - start + 1);`,
    }),
    'Roots of a forest': () => ({
      kernel: kernels.findRoots,
      threads: [count / 2],
      args: {
        parents: input(
          u32,
          floats(count / 2).reduce(
            (parents, share, k) => ((parents[k] = k - Math.floor(share * (k % 1000))), parents),
            new Uint32Array(count / 2),
          ),
        ),
        roots: output(u32, count / 2),
      },
      body: `if (i >= arrayLength(&parents)) { return; }
        var node = parents[i];
        while (parents[node] != node) { node = parents[node]; }
        roots[i] = node;`,
    }),
    'CRC of 32-byte records': () => ({
      kernel: kernels.checksums,
      threads: [count / 8],
      args: { data: input(u32, words(count)), table: input(u32, words(256)), sums: output(u32, count / 8) },
      body: `if (i >= arrayLength(&sums)) { return; }
        var crc = 0xffffffffu;
        for (var k = 0u; k < 8; k++) {
          let word = data[i * 8 + k];
          for (var shift = 0u; shift < 32; shift += 8) { crc = table[(crc ^ (word >> shift)) & 255] ^ (crc >> 8); }
        }
        sums[i] = crc;`,
    }),
  };
};
