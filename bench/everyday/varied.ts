import { f32, u32, vec2f, vec4f } from 'typekernel';
import { atomic, floats, image, input, offsets, output, uniform, updated, words, type Cases } from './case.js';
import * as kernels from './varied.kernel.js';

const SCRAMBLE = `fn scramble(key: u32) -> u32 {
  let once = (key ^ (key >> 16)) * 0x45d9f3b; let twice = (once ^ (once >> 16)) * 0x45d9f3b;
  return twice ^ (twice >> 16);
}`;

export const varied: Cases = (small) => {
  const [w, h] = small ? [40, 30] : [3840, 2160];
  const [width, height] = small ? [40, 30] : [1280, 720];
  const count = small ? 1024 : 2 ** 22;
  const size = { w: uniform('i32', w), h: uniform('i32', h) };
  const pixel = 'let x = i32(id.x); let y = i32(id.y); if (x >= p.w || y >= p.h) { return; }';
  const within = (buffer: string): string => `if (i >= arrayLength(&${buffer})) { return; }`;
  return {
    'Blur that skips what is outside': () => ({
      kernel: kernels.blurInside,
      threads: [w, h],
      args: { src: input(f32, floats(w * h)), dst: output(f32, w * h), ...size },
      body: `${pixel}
        var sum = 0.0; var count = 0.0;
        for (var dy = -2; dy <= 2; dy++) {
          for (var dx = -2; dx <= 2; dx++) {
            if (x + dx < 0 || x + dx >= p.w || y + dy < 0 || y + dy >= p.h) { continue; }
            sum += src[(y + dy) * p.w + x + dx]; count += 1;
          }
        }
        dst[y * p.w + x] = sum / count;`,
    }),
    '27-point stencil': () => {
      const n = small ? 10 : 200;
      return {
        kernel: kernels.smoothVolume,
        threads: [n, n, n],
        args: { src: input(f32, floats(n ** 3)), dst: output(f32, n ** 3), n: uniform('i32', n) },
        body: `let c = vec3i(id); if (any(c < vec3i(1)) || any(c >= vec3i(p.n - 1))) { return; }
          var sum = 0.0;
          for (var dz = -1; dz <= 1; dz++) { for (var dy = -1; dy <= 1; dy++) { for (var dx = -1; dx <= 1; dx++) {
            sum += src[((c.z + dz) * p.n + c.y + dy) * p.n + c.x + dx];
          } } }
          dst[(c.z * p.n + c.y) * p.n + c.x] = sum / 27;`,
      };
    },
    'Sharpening an image': () => ({
      kernel: kernels.sharpen,
      threads: [w, h],
      args: { src: image([w, h], words(w * h)), dst: image([w, h]), amount: uniform('f32', 0.3) },
      declarations: `fn at(c: vec2i) -> vec4f {
        return textureLoad(src, clamp(c, vec2i(0), vec2i(textureDimensions(src)) - 1), 0);
      }`,
      body: `if (any(id.xy >= textureDimensions(src))) { return; }
        let c = vec2i(id.xy);
        let around = at(c - vec2i(1, 0)) + at(c + vec2i(1, 0)) + at(c - vec2i(0, 1)) + at(c + vec2i(0, 1));
        textureStore(dst, c, at(c) + (at(c) * 4 - around) * p.amount);`,
    }),
    'Halving an image': () => ({
      kernel: kernels.halveImage,
      threads: [w / 2, h / 2],
      args: { src: image([w, h], words(w * h)), dst: image([w / 2, h / 2]) },
      body: `if (any(id.xy >= textureDimensions(dst))) { return; }
        var sum = vec4f(0);
        for (var b = 0u; b < 2; b++) { for (var a = 0u; a < 2; a++) { sum += textureLoad(src, id.xy * 2 + vec2u(a, b), 0); } }
        textureStore(dst, id.xy, sum / 4);`,
    }),
    'Electric field, by finite differences': () => ({
      kernel: kernels.electricField,
      threads: [w, h],
      args: {
        ez: updated(f32, floats(w * h)),
        hx: input(f32, floats(w * h)),
        hy: input(f32, floats(w * h)),
        ...size,
        c: uniform('f32', 0.5),
      },
      body: `let x = i32(id.x); let y = i32(id.y);
        if (x > 0 && y > 0 && x < p.w && y < p.h) {
          let i = y * p.w + x;
          ez[i] += p.c * (hy[i] - hy[i - 1] - hx[i] + hx[i - p.w]);
        }`,
    }),
    'Gathering vectors': () => ({
      kernel: kernels.takeRows,
      threads: [count],
      args: {
        table: input(vec4f, floats(count)),
        picks: input(u32, words(count, count / 4)),
        out: output(vec4f, count),
        scale: uniform('f32', 2),
      },
      body: `${within('out')}
        out[i] = table[picks[i]] * p.scale;`,
    }),
    'Warping by a flow': () => ({
      kernel: kernels.warpByFlow,
      threads: [w, h],
      args: { src: input(f32, floats(w * h)), flow: input(vec2f, floats(2 * w * h)), dst: output(f32, w * h), ...size },
      outliers: 0.001,
      body: `${pixel}
        let at = clamp(vec2i(round(vec2f(id.xy) + 8 * flow[y * p.w + x])), vec2i(0), vec2i(p.w, p.h) - 1);
        dst[y * p.w + x] = src[at.y * p.w + at.x];`,
    }),
    'ELL sparse product, 7 a row': () => ({
      kernel: kernels.ellProduct,
      threads: [count / 4],
      args: {
        values: input(f32, floats(1.75 * count)),
        columns: input(
          u32,
          words(1.75 * count, 200).map((near, k) => (k + near) % (count / 4)),
        ),
        x: input(f32, floats(count / 4)),
        y: output(f32, count / 4),
        perRow: uniform('u32', 7),
      },
      body: `${within('y')}
        let rows = arrayLength(&y);
        var sum = 0.0;
        for (var k = 0u; k < p.perRow; k++) { sum += values[k * rows + i] * x[columns[k * rows + i]]; }
        y[i] = sum;`,
    }),
    'Means of bags of embeddings': () => {
      const [dim, samples, rows] = small ? [16, 32, 50] : [128, 16384, 30000];
      return {
        kernel: kernels.embeddingBag,
        threads: [dim, samples],
        args: {
          table: input(f32, floats(rows * dim)),
          ids: input(u32, words(samples * 10, rows)),
          out: output(f32, samples * dim),
          dim: uniform('u32', dim),
          bag: uniform('u32', 10),
        },
        body: `if (id.x >= p.dim || id.y * p.dim >= arrayLength(&out)) { return; }
          var sum = 0.0;
          for (var k = 0u; k < p.bag; k++) { sum += table[ids[id.y * p.bag + k] * p.dim + id.x]; }
          out[id.y * p.dim + id.x] = sum / f32(p.bag);`,
      };
    },
    '3×3 blur through a tile': () => {
      const n = small ? 32 : 2048;
      return {
        kernel: kernels.blurTile,
        threads: [n, n],
        workgroupSizes: [[16, 16]],
        args: { src: input(f32, floats(n * n)), dst: output(f32, n * n), n: uniform('i32', n) },
        declarations: 'var<workgroup> tile: array<f32, 324>;',
        body: `for (var k = lane.y * 16 + lane.x; k < 324; k += 256) {
            let c = clamp(vec2i(group.xy * 16 + vec2u(k % 18, k / 18)) - 1, vec2i(0), vec2i(p.n - 1));
            tile[k] = src[c.y * p.n + c.x];
          }
          workgroupBarrier();
          var sum = 0.0;
          for (var b = 0u; b < 3; b++) { for (var a = 0u; a < 3; a++) { sum += tile[(lane.y + b) * 18 + lane.x + a]; } }
          dst[id.y * u32(p.n) + id.x] = sum / 9;`,
      };
    },
    'Best of a row, a workgroup a row': () => ({
      kernel: kernels.rowArgmax,
      workgroups: count / 512,
      workgroupSizes: [[128]],
      args: {
        scores: input(f32, floats((1000 * count) / 512)),
        best: output(u32, count / 512),
        columns: uniform('u32', 1000),
      },
      declarations: 'var<workgroup> values: array<f32, 128>; var<workgroup> places: array<u32, 128>;',
      body: `let t = lane.x;
        var top = -1e30; var place = 0u;
        for (var k = t; k < p.columns; k += 128) {
          let score = scores[group.x * p.columns + k];
          if (score > top) { top = score; place = k; }
        }
        values[t] = top; places[t] = place;
        for (var half = 64u; half > 0; half >>= 1) {
          workgroupBarrier();
          if (t < half && values[t + half] > values[t]) { values[t] = values[t + half]; places[t] = places[t + half]; }
        }
        if (t == 0) { best[group.x] = places[0]; }`,
    }),
    'Variances of chunks of 12': () => ({
      kernel: kernels.chunkVariance,
      threads: [count / 4],
      args: { values: input(f32, floats(3 * count)), out: output(f32, count / 4), size: uniform('u32', 12) },
      body: `${within('out')}
        var mean = 0.0; var squares = 0.0;
        for (var k = 0u; k < p.size; k++) {
          let value = values[i * p.size + k]; let change = value - mean;
          mean += change / f32(k + 1); squares += change * (value - mean);
        }
        out[i] = squares / f32(p.size);`,
    }),
    'Running sums of columns': () => ({
      kernel: kernels.runningColumns,
      threads: [width],
      args: {
        src: input(f32, floats(width * height)),
        dst: output(f32, width * height),
        w: uniform('u32', width),
        h: uniform('u32', height),
      },
      body: `if (i >= p.w) { return; }
        var sum = 0.0;
        for (var y = 0u; y < p.h; y++) { sum += src[y * p.w + i]; dst[y * p.w + i] = sum; }`,
    }),
    'Marching through a volume': () => {
      const n = small ? 12 : 128;
      return {
        kernel: kernels.marchVolume,
        threads: [width, height],
        args: {
          density: input(f32, floats(n ** 3)),
          out: output(f32, width * height),
          n: uniform('i32', n),
          w: uniform('i32', width),
          h: uniform('i32', height),
        },
        outliers: 0.02,
        body: `${pixel}
          let stride = normalize(vec3f(vec2f(id.xy) / vec2f(f32(p.w), f32(p.h)) - 0.5, 1)) * (f32(p.n) / 64);
          var at = vec3f(f32(p.n) / 2, f32(p.n) / 2, 0); var light = 1.0;
          for (var k = 0; k < 64 && light > 0.01; k++) {
            let c = vec3i(floor(at));
            if (c.x < 0 || c.y < 0 || any(c >= vec3i(p.n))) { break; }
            light *= 1 - 0.1 * density[(c.z * p.n + c.y) * p.n + c.x];
            at += stride;
          }
          out[y * p.w + x] = light;`,
      };
    },
    'Rays through a grid': () => {
      const n = small ? 16 : 512;
      return {
        kernel: kernels.walkGrid,
        threads: [count / 4],
        args: {
          walls: input(u32, words(n * n, 30).fill(1, (n * n + n) / 2 - 1, (n * n + n) / 2 + 2)),
          rays: input(vec2f, floats(count / 2)),
          steps: output(u32, count / 4),
          n: uniform('i32', n),
        },
        outliers: 0.001,
        body: `${within('steps')}
          let ray = rays[i] - 0.5;
          let stride = select(vec2i(1), vec2i(-1), ray < vec2f(0)); let delta = 1 / (abs(ray) + 1e-6);
          var c = vec2i(p.n >> 1); var next = delta / 2; var count = 0u;
          while (c.x >= 0 && c.y >= 0 && c.x < p.n && c.y < p.n && walls[c.y * p.n + c.x] != 0) {
            if (next.x < next.y) { next.x += delta.x; c.x += stride.x; } else { next.y += delta.y; c.y += stride.y; }
            count++;
          }
          steps[i] = count;`,
      };
    },
    'Marching repeated balls, into an image': () => ({
      kernel: kernels.marchBalls,
      threads: [width, height],
      args: { dst: image([width, height]) },
      outliers: 0.01,
      declarations: 'fn scene(p: vec3f) -> f32 { return min(length(fract(p) - 0.5) - 0.2, p.y + 1); }',
      body: `let size = textureDimensions(dst); if (any(id.xy >= size)) { return; }
        let uv = vec2f(id.xy) / vec2f(size);
        let direction = normalize(vec3f(uv.x - 0.5, 0.5 - uv.y, 1));
        var t = 0.0;
        for (var k = 0; k < 48; k++) {
          let d = scene(direction * t);
          if (d < 0.001 || t > 20) { break; }
          t += d;
        }
        textureStore(dst, id.xy, vec4f(mix(vec3f(1, 0.8, 0.6), vec3f(0.1), min(t / 20, 1)), 1));`,
    }),
    'FNV of 24-byte records': () => ({
      kernel: kernels.fnvRecords,
      threads: [count / 2],
      args: { records: input(u32, words(3 * count)), hashes: output(u32, count / 2), size: uniform('u32', 6) },
      body: `${within('hashes')}
        var hash = 0x811c9dc5u;
        for (var k = 0u; k < p.size; k++) {
          let word = records[i * p.size + k];
          for (var shift = 0u; shift < 32; shift += 8) { hash = (hash ^ ((word >> shift) & 255)) * 16777619; }
        }
        hashes[i] = hash;`,
    }),
    'Asking a Bloom filter': () => ({
      kernel: kernels.bloomQuery,
      threads: [count],
      args: { keys: input(u32, words(count)), bits: input(u32, words(10_000)), found: output(u32, count) },
      declarations: SCRAMBLE,
      body: `${within('found')}
        var hash = keys[i]; var every = true;
        for (var k = 0; k < 3; k++) {
          hash = scramble(hash);
          let bit = hash % (arrayLength(&bits) * 32);
          if (((bits[bit >> 5] >> (bit & 31)) & 1) == 0) { every = false; }
        }
        found[i] = u32(every);`,
    }),
    'MinHash signatures': () => ({
      kernel: kernels.minHash,
      threads: [count / 16],
      args: { items: input(u32, words(2 * count)), signatures: output(u32, count / 4), size: uniform('u32', 32) },
      declarations: SCRAMBLE,
      body: `let sets = arrayLength(&signatures) / 4; if (i >= sets) { return; }
        var least = array(0xffffffffu, 0xffffffffu, 0xffffffffu, 0xffffffffu);
        for (var k = 0u; k < p.size; k++) {
          let item = items[k * sets + i];
          for (var j = 0u; j < 4; j++) { least[j] = min(least[j], scramble(item ^ j)); }
        }
        for (var j = 0u; j < 4; j++) { signatures[i * 4 + j] = least[j]; }`,
    }),
    'Splatting points, by atomics': () => ({
      kernel: kernels.splatPoints,
      threads: [count / 2],
      args: {
        points: input(vec4f, floats(2 * count)),
        nearest: atomic(u32, width * height),
        w: uniform('i32', width),
        h: uniform('i32', height),
      },
      outliers: 0.001,
      body: `${within('points')}
        let point = points[i];
        let at = vec2i(floor(((point.xy - 0.5) / (point.z + 0.5) + 0.5) * vec2f(f32(p.w), f32(p.h))));
        if (at.x >= 0 && at.x < p.w && at.y >= 0 && at.y < p.h) {
          atomicMax(&nearest[at.y * p.w + at.x], u32((1 - point.z) * 256));
        }`,
    }),
    'Sums along edges, by atomics': () => ({
      kernel: kernels.spreadRanks,
      threads: [count],
      args: {
        edges: input(u32, words(2 * count, count / 16)),
        ranks: input(u32, words(count / 16, 1000)),
        sums: atomic(u32, count / 16),
      },
      body: `if (2 * i >= arrayLength(&edges)) { return; }
        let a = edges[2 * i]; let b = edges[2 * i + 1];
        if (a != b) { atomicAdd(&sums[b], ranks[a]); }`,
    }),
    'Breadth-first step': () => {
      const nodes = count / 4;
      const starts = offsets(nodes, 12);
      return {
        kernel: kernels.frontierStep,
        threads: [nodes],
        args: {
          starts: input(u32, starts),
          targets: input(u32, words(starts[nodes], nodes)),
          depth: updated(u32, words(nodes, 6)),
          level: uniform('u32', 2),
        },
        body: `${within('depth')}
          if (depth[i] != p.level) { return; }
          for (var e = starts[i]; e < starts[i + 1]; e++) {
            if (depth[targets[e]] > p.level + 1) { depth[targets[e]] = p.level + 1; }
          }`,
      };
    },
    'Cosines to a query': () => ({
      kernel: kernels.cosineScores,
      threads: [count / 32],
      args: { rows: input(vec4f, floats(3 * count)), query: input(vec4f, floats(96)), scores: output(f32, count / 32) },
      body: `${within('scores')}
        let n = arrayLength(&query);
        var product = 0.0; var norm = 0.0;
        for (var k = 0u; k < n; k++) { let part = rows[i * n + k]; product += dot(part, query[k]); norm += dot(part, part); }
        scores[i] = product / sqrt(norm);`,
    }),
    'Verlet step': () => ({
      kernel: kernels.verlet,
      threads: [count],
      args: {
        now: updated(vec2f, floats(2 * count)),
        before: updated(vec2f, floats(2 * count)),
        dt: uniform('f32', 0.01),
      },
      body: `${within('now')}
        let next = now[i] * 2 - before[i] + vec2f(0, -9.8 * p.dt * p.dt);
        before[i] = now[i];
        now[i] = vec2f(clamp(next.x, 0, 1), max(next.y, 0));`,
    }),
  };
};
