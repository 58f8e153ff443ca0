import { f32, u32, vec2f, vec4f } from 'typekernel';
import { atomic, floats, input, output, uniform, updated, words, type Cases } from './case.js';
import { PARTIAL, TREE_SUM } from './learning.js';
import * as kernels from './medium.kernel.js';

/** Problems of a few million threads, whose runs take some tens of microseconds. */
export const medium: Cases = (small) => {
  const [w, h] = small ? [40, 30] : [1920, 1080];
  const n = small ? 32 : 2048;
  const count = small ? 1024 : 2 ** 22;
  const size = { w: uniform('i32', w), h: uniform('i32', h) };
  const planes = () => ({ src: input(f32, floats(w * h)), dst: output(f32, w * h), ...size });
  const start = `let x = i32(id.x); let y = i32(id.y);
    if (x >= p.w || y >= p.h) { return; }`;
  const heat = (side: number) => () => ({
    kernel: kernels.heat,
    threads: [side * side],
    args: { now: input(f32, floats(side * side)), next: output(f32, side * side), n: uniform('u32', side) },
    body: `if (i >= p.n * p.n) { return; }
      let row = i / p.n; let column = i % p.n;
      if (row == 0 || column == 0 || row == p.n - 1 || column == p.n - 1) { next[i] = now[i]; return; }
      next[i] = now[i] + 0.1 * (now[i - 1] + now[i + 1] + now[i - p.n] + now[i + p.n] - 4 * now[i]);`,
  });
  return {
    'Reaction and diffusion': () => ({
      kernel: kernels.grayScott,
      threads: [w, h],
      args: { cells: input(vec2f, floats(2 * w * h)), next: output(vec2f, w * h), ...size },
      declarations: 'fn at(x: i32, y: i32) -> vec2f { return cells[((y + p.h) % p.h) * p.w + (x + p.w) % p.w]; }',
      body: `${start}
        let here = at(x, y);
        let around = at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1) - 4 * here;
        let reaction = here.x * here.y * here.y;
        next[y * p.w + x] = here + vec2f(0.2 * around.x - reaction + 0.04 * (1 - here.x), 0.1 * around.y + reaction - 0.1 * here.y);`,
    }),
    'Heat step, from a flat index': heat(n),
    'Heat step on 512²': heat(n / 4),
    '3×3 median': () => ({
      kernel: kernels.median3x3,
      threads: [w, h],
      args: planes(),
      body: `let x = i32(id.x); let y = i32(id.y);
        if (x < 1 || y < 1 || x >= p.w - 1 || y >= p.h - 1) { return; }
        var window: array<f32, 9>;
        for (var k = 0; k < 9; k++) { window[k] = src[(y + k / 3 - 1) * p.w + x + k % 3 - 1]; }
        for (var a = 0; a < 5; a++) {
          for (var b = a + 1; b < 9; b++) {
            let least = min(window[a], window[b]);
            window[b] = max(window[a], window[b]);
            window[a] = least;
          }
        }
        dst[y * p.w + x] = window[4];`,
    }),
    'Bilateral filter': () => ({
      kernel: kernels.bilateral,
      threads: [w, h],
      args: { ...planes(), radius: uniform('i32', 3) },
      body: `${start}
        let centre = src[y * p.w + x];
        var sum = 0.0; var total = 0.0;
        for (var dy = -p.radius; dy <= p.radius; dy++) {
          for (var dx = -p.radius; dx <= p.radius; dx++) {
            let sx = x + dx; let sy = y + dy;
            if (sx < 0 || sx >= p.w || sy < 0 || sy >= p.h) { continue; }
            let value = src[sy * p.w + sx];
            let weight = exp(-f32(dx * dx + dy * dy) * 0.1 - (value - centre) * (value - centre) * 4);
            sum += value * weight; total += weight;
          }
        }
        dst[y * p.w + x] = sum / total;`,
    }),
    'Mean of neighbours': () => ({
      kernel: kernels.meanOfNeighbours,
      threads: [w, h],
      args: { src: input(vec4f, floats(4 * w * h)), dst: output(vec4f, w * h), ...size },
      body: `${start}
        var sum = vec4f(); var count = 0.0;
        for (var dy = -1; dy <= 1; dy++) {
          for (var dx = -1; dx <= 1; dx++) {
            if (x + dx < 0 || y + dy < 0 || x + dx >= p.w || y + dy >= p.h) { continue; }
            sum += src[(y + dy) * p.w + x + dx]; count += 1;
          }
        }
        dst[y * p.w + x] = sum / count;`,
    }),
    Dilation: () => ({
      kernel: kernels.dilate,
      threads: [w, h],
      args: planes(),
      body: `${start}
        let i = y * p.w + x;
        if (x == 0 || y == 0 || x == p.w - 1 || y == p.h - 1) { dst[i] = 0; return; }
        dst[i] = max(max(max(src[i], src[i - 1]), max(src[i + 1], src[i - p.w])), src[i + p.w]);`,
    }),
    'Pixels to planes': () => ({
      kernel: kernels.toPlanes,
      threads: [count],
      args: { pixels: input(f32, floats(3 * count)), planes: output(f32, 3 * count), count: uniform('u32', count) },
      body: `if (i >= p.count) { return; }
        for (var c = 0u; c < 3; c++) { planes[c * p.count + i] = (pixels[i * 3 + c] - 0.45) / 0.22; }`,
    }),
    'Normals of triangles': () => ({
      kernel: kernels.faceNormals,
      threads: [count / 2],
      args: {
        positions: input(vec4f, floats(count + 256)),
        indices: input(
          u32,
          words(1.5 * count, 64).map((near, k) => near + k / 6),
        ),
        normals: output(vec4f, count / 2),
      },
      body: `if (i >= arrayLength(&normals)) { return; }
        let a = positions[indices[3 * i]].xyz;
        let b = positions[indices[3 * i + 1]].xyz;
        let c = positions[indices[3 * i + 2]].xyz;
        normals[i] = vec4f(normalize(cross(b - a, c - a) + vec3f(0, 0, 3)), 0);`,
    }),
    'Jump flooding': () => ({
      kernel: kernels.jumpFlood,
      threads: [n, n],
      args: {
        seeds: input(u32, words(n * n, 2 ** 24)),
        next: output(u32, n * n),
        n: uniform('i32', n),
        step: uniform('i32', 8),
      },
      body: `let x = i32(id.x); let y = i32(id.y);
        if (x >= p.n || y >= p.n) { return; }
        var best = 0u; var least = 0x7fffffff;
        for (var j = -1; j <= 1; j++) {
          for (var k = -1; k <= 1; k++) {
            let sx = x + k * p.step; let sy = y + j * p.step;
            if (sx >= 0 && sy >= 0 && sx < p.n && sy < p.n) {
              let seed = seeds[sy * p.n + sx];
              let dx = i32(seed & 0xfff) - x; let dy = i32((seed >> 12) & 0xfff) - y;
              if (dx * dx + dy * dy < least) { least = dx * dx + dy * dy; best = seed; }
            }
          }
        }
        next[y * p.n + x] = best;`,
    }),
    Flocking: () => ({
      kernel: kernels.flock,
      threads: [8 * n],
      args: { boids: input(kernels.Boid, floats(32 * n)), next: output(kernels.Boid, 8 * n) },
      outliers: 0.001,
      declarations: 'struct Boid { position: vec2f, velocity: vec2f }',
      body: `if (i >= arrayLength(&boids)) { return; }
        let me = boids[i];
        var heading = vec2f(); var count = 0;
        for (var j = 0u; j < arrayLength(&boids); j++) {
          if (j == i) { continue; }
          if (length(boids[j].position - me.position) < 0.1) { heading += boids[j].velocity; count++; }
        }
        var velocity = me.velocity;
        if (count > 0) { velocity += heading / f32(count) * 0.05; }
        next[i] = Boid(me.position + velocity * 0.01, velocity);`,
    }),
    'Springs, 6 a point': () => ({
      kernel: kernels.springs,
      threads: [count / 4],
      args: {
        points: input(vec4f, floats(count + 1024)),
        links: input(
          u32,
          words(1.5 * count, 256).map((near, k) => near + k / 6),
        ),
        forces: output(vec4f, count / 4),
        degree: uniform('u32', 6),
      },
      body: `if (i >= arrayLength(&forces)) { return; }
        var force = vec3f();
        for (var k = 0u; k < p.degree; k++) {
          let d = points[links[i * p.degree + k]].xyz - points[i].xyz;
          force += d * (1 - 0.1 / (length(d) + 0.01));
        }
        forces[i] = vec4f(force, 0);`,
    }),
    'FFT butterflies': () => ({
      kernel: kernels.butterfly,
      threads: [count],
      args: {
        src: input(vec2f, floats(4 * count)),
        twiddles: input(vec2f, floats(512)),
        dst: output(vec2f, 2 * count),
        span: uniform('u32', 256),
      },
      body: `let half = arrayLength(&src) / 2;
        if (i >= half) { return; }
        let k = i % p.span; let w = twiddles[k];
        let a = src[i]; let b = src[i + half];
        let turned = vec2f(b.x * w.x - b.y * w.y, b.x * w.y + b.y * w.x);
        let at = (i - k) * 2 + k;
        dst[at] = a + turned; dst[at + p.span] = a - turned;`,
    }),
    'Layer norm, a thread a row': () => ({
      kernel: kernels.normaliseRows,
      threads: [count / 32],
      args: { table: input(f32, floats(2 * count)), out: output(f32, 2 * count), n: uniform('u32', 64) },
      body: `let base = i * p.n;
        if (base >= arrayLength(&table)) { return; }
        var mean = 0.0; var variance = 0.0;
        for (var k = 0u; k < p.n; k++) { mean += table[base + k]; }
        mean /= f32(p.n);
        for (var k = 0u; k < p.n; k++) { let gap = table[base + k] - mean; variance += gap * gap; }
        for (var k = 0u; k < p.n; k++) { out[base + k] = (table[base + k] - mean) / sqrt(variance / f32(p.n) + 1e-5); }`,
    }),
    'Attention scores': () => ({
      kernel: kernels.attentionScores,
      threads: [n / 2, n / 2],
      args: {
        q: input(f32, floats(32 * n)),
        keys: input(f32, floats(32 * n)),
        scores: output(f32, (n * n) / 4),
        n: uniform('u32', n / 2),
        depth: uniform('u32', 64),
      },
      body: `if (id.x >= p.n || id.y >= p.n) { return; }
        var sum = 0.0;
        for (var d = 0u; d < p.depth; d++) { sum += q[id.y * p.depth + d] * keys[id.x * p.depth + d]; }
        scores[id.y * p.n + id.x] = sum / sqrt(f32(p.depth));`,
    }),
    'Matrix product, 512²': () => ({
      kernel: kernels.smallProduct,
      threads: [512, n / 4],
      args: { a: input(f32, floats(512 ** 2)), b: input(f32, floats(512 ** 2)), c: output(f32, 512 ** 2) },
      body: `var sum = 0.0;
        for (var k = 0u; k < 512; k++) { sum += a[id.y * 512 + k] * b[k * 512 + id.x]; }
        c[id.y * 512 + id.x] = sum;`,
    }),
    'Dense layer, from a flat index': () => ({
      kernel: kernels.denseLayer,
      threads: [n * 128],
      args: {
        inputs: input(f32, floats(n * 200)),
        weights: input(f32, floats(200 * 128)),
        bias: input(f32, floats(128)),
        out: output(f32, n * 128),
        width: uniform('u32', 200),
      },
      body: `if (i >= arrayLength(&out)) { return; }
        let units = arrayLength(&bias); let row = i / units; let unit = i % units;
        var sum = bias[unit];
        for (var k = 0u; k < p.width; k++) { sum += inputs[row * p.width + k] * weights[k * units + unit]; }
        out[i] = max(sum, 0);`,
    }),
    'Adam step': () => ({
      kernel: kernels.adam,
      threads: [count],
      args: {
        weights: updated(f32, floats(count)),
        gradients: input(f32, floats(count)),
        m: updated(f32, floats(count)),
        v: updated(f32, floats(count)),
        rate: uniform('f32', 0.001),
      },
      body: `if (i >= arrayLength(&weights)) { return; }
        m[i] = 0.9 * m[i] + 0.1 * gradients[i];
        v[i] = 0.999 * v[i] + 0.001 * gradients[i] * gradients[i];
        weights[i] -= p.rate * m[i] / (sqrt(v[i]) + 1e-8);`,
    }),
    'Best of 10 classes': () => ({
      kernel: kernels.argMax,
      threads: [count / 4],
      args: { scores: input(f32, floats(2.5 * count)), labels: output(u32, count / 4), classes: uniform('u32', 10) },
      body: `if (i >= arrayLength(&labels)) { return; }
        var best = 0u;
        for (var c = 1u; c < p.classes; c++) {
          if (scores[i * p.classes + c] > scores[i * p.classes + best]) { best = c; }
        }
        labels[i] = best;`,
    }),
    'Dot product, striding the grid': () => ({
      kernel: kernels.dotProduct,
      workgroups: n / 2,
      workgroupSizes: [[128]],
      args: { a: input(f32, floats(4 * count)), b: input(f32, floats(4 * count)), sums: output(f32, n / 2) },
      declarations: PARTIAL,
      body: `var sum = 0.0;
        for (var k = id.x; k < arrayLength(&a); k += arrayLength(&sums) * SIZE) { sum += a[k] * b[k]; }
        partial[lane.x] = sum;
        ${TREE_SUM}
        if (lane.x == 0) { sums[group.x] = partial[0]; }`,
    }),
    'Transpose through tiles': () => ({
      kernel: kernels.transposeTiles,
      threads: [2 * n, 2 * n],
      workgroupSizes: [[16, 16]],
      args: { src: input(f32, floats(4 * n * n)), dst: output(f32, 4 * n * n), n: uniform('u32', 2 * n) },
      declarations: 'var<workgroup> tile: array<f32, 272>;',
      body: `tile[lane.y * 17 + lane.x] = src[id.y * p.n + id.x];
        workgroupBarrier();
        dst[(group.x * 16 + lane.y) * p.n + group.y * 16 + lane.x] = tile[lane.x * 17 + lane.y];`,
    }),
    'Probing a hash table': () => ({
      kernel: kernels.probeTable,
      threads: [count],
      args: {
        table: input(
          u32,
          words(count - 3).map((word) => (word & 16 ? word : 0)),
        ),
        keys: input(u32, words(count)),
        slots: output(u32, count),
      },
      body: `if (i >= arrayLength(&keys)) { return; }
        let key = keys[i]; let size = arrayLength(&table);
        var slot = key * 0x9e3779b1 % size;
        while (table[slot] != 0 && table[slot] != key) { slot = (slot + 1) % size; }
        slots[i] = slot;`,
    }),
    'Counts by key': () => ({
      kernel: kernels.countByKey,
      threads: [count],
      args: {
        keys: input(u32, words(count, count / 16)),
        values: input(f32, floats(count)),
        counts: atomic(u32, count / 16),
      },
      body: 'if (i < arrayLength(&keys) && values[i] > 0.5) { atomicAdd(&counts[keys[i]], 1); }',
    }),
    'Floyd–Warshall step': () => ({
      kernel: kernels.shortestPaths,
      threads: [n, n],
      args: {
        distances: input(f32, floats(n * n)),
        next: output(f32, n * n),
        n: uniform('u32', n),
        via: uniform('u32', 7),
      },
      body: `if (id.x >= p.n || id.y >= p.n) { return; }
        let at = id.y * p.n + id.x;
        next[at] = min(distances[at], distances[id.y * p.n + p.via] + distances[p.via * p.n + id.x]);`,
    }),
    'Monte Carlo π': () => ({
      kernel: kernels.estimatePi,
      threads: [count / 4],
      args: { hits: output(u32, count / 4), samples: uniform('u32', 200) },
      outliers: 0.01,
      body: `if (i >= arrayLength(&hits)) { return; }
        var state = i + 1; var count = 0u;
        for (var k = 0u; k < p.samples; k++) {
          state = state * 1664525 + 1013904223; let x = f32(state >> 8) / 16777216;
          state = state * 1664525 + 1013904223; let y = f32(state >> 8) / 16777216;
          if (x * x + y * y < 1) { count++; }
        }
        hits[i] = count;`,
    }),
    'Collatz steps': () => ({
      kernel: kernels.collatz,
      threads: [count / 4],
      args: { steps: output(u32, count / 4) },
      body: `if (i >= arrayLength(&steps)) { return; }
        var n = i % 100000 + 1; var count = 0u;
        while (n != 1) { n = select(3 * n + 1, n >> 1, n % 2 == 0); count++; }
        steps[i] = count;`,
    }),
    'Shading by 12 lights': () => ({
      kernel: kernels.shade,
      threads: [w, h],
      args: {
        normals: input(vec4f, floats(4 * w * h)),
        lights: input(vec4f, floats(48)),
        colours: output(f32, w * h),
        ...size,
      },
      body: `${start}
        let position = vec3f(f32(x) / f32(p.w), f32(y) / f32(p.h), -1);
        let normal = normals[y * p.w + x].xyz;
        var sum = 0.0;
        for (var k = 0u; k < arrayLength(&lights); k++) {
          let toLight = lights[k].xyz - position;
          sum += lights[k].w * max(dot(normal, normalize(toLight)), 0) / dot(toLight, toLight);
        }
        colours[y * p.w + x] = sum;`,
    }),
  };
};
