import { f32, i32, u32, vec2f, vec4f } from 'typekernel';
import { atomic, floats, image, input, offsets, output, uniform, updated, words, type Cases } from './case.js';
import * as kernels from './further.kernel.js';

export const further: Cases = (small) => {
  const [w, h] = small ? [40, 30] : [1920, 1080];
  const n = small ? 32 : 1024;
  const count = small ? 1024 : 2 ** 22;
  const size = { w: uniform('i32', w), h: uniform('i32', h) };
  const pixel = 'let x = i32(id.x); let y = i32(id.y); if (x >= p.w || y >= p.h) { return; }';
  const within = (buffer: string): string => `if (i >= arrayLength(&${buffer})) { return; }`;
  return {
    'Tracing a flow, 16 steps': () => ({
      kernel: kernels.traceFlow,
      threads: [count / 4],
      args: {
        field: input(vec2f, floats(2 * 64 * 64)),
        starts: input(vec2f, floats(count / 2)),
        ends: output(vec2f, count / 4),
        n: uniform('i32', 64),
      },
      outliers: 0.01,
      body: `${within('ends')}
        var at = starts[i] * (f32(p.n) / 2) + f32(p.n) / 4;
        for (var k = 0; k < 16; k++) { at += field[i32(floor(at.y)) * p.n + i32(floor(at.x))] - 0.5; }
        ends[i] = at;`,
    }),
    'Game of Life, with edges': () => ({
      kernel: kernels.livingNeighbours,
      threads: [w, h],
      args: { cells: input(u32, words(w * h, 2)), next: output(u32, w * h), ...size },
      body: `${pixel}
        var living = 0u;
        for (var dy = -1; dy <= 1; dy++) {
          for (var dx = -1; dx <= 1; dx++) {
            if (dx == 0 && dy == 0) { continue; }
            let nx = x + dx; let ny = y + dy;
            if (nx >= 0 && nx < p.w && ny >= 0 && ny < p.h) { living += cells[ny * p.w + nx]; }
          }
        }
        next[y * p.w + x] = u32(living == 3 || (living == 2 && cells[y * p.w + x] == 1));`,
    }),
    'Embossing an image': () => ({
      kernel: kernels.emboss,
      threads: [w, h],
      args: { src: image([w, h], words(w * h)), dst: image([w, h]) },
      declarations: `fn at(c: vec2i) -> vec4f {
        if (any(c < vec2i(0)) || any(c >= vec2i(textureDimensions(src)))) { return vec4f(0); }
        return textureLoad(src, c, 0);
      }`,
      body: `if (any(id.xy >= textureDimensions(dst))) { return; }
        let c = vec2i(id.xy);
        textureStore(dst, c, vec4f((at(c + 1) - at(c - 1)).xyz + 0.5, 1));`,
    }),
    'Spinning points': () => ({
      kernel: kernels.spinPoints,
      threads: [count],
      args: { points: updated(vec2f, floats(2 * count)), speeds: input(f32, floats(count)), dt: uniform('f32', 0.1) },
      tolerance: 1e-3,
      body: `${within('points')}
        let v = points[i]; let angle = speeds[i] * p.dt;
        points[i] = vec2f(v.x * cos(angle) - v.y * sin(angle), v.x * sin(angle) + v.y * cos(angle));`,
    }),
    Chequerboard: () => ({
      kernel: kernels.checkers,
      threads: [w, h],
      args: { out: output(u32, w * h), ...size, side: uniform('f32', 16) },
      body: `${pixel}
        let isDark = (i32(floor(f32(x) / p.side)) + i32(floor(f32(y) / p.side))) % 2 == 0;
        out[y * p.w + x] = select(0xffe0e0e0u, 0xff202020u, isDark);`,
    }),
    'Largest of each segment': () => {
      const starts = offsets(count / 8, 24);
      return {
        kernel: kernels.segmentMaxima,
        threads: [count / 8],
        args: { values: input(f32, floats(starts.at(-1)!)), offsets: input(i32, starts), out: output(f32, count / 8) },
        body: `${within('out')}
          let end = offsets[i + 1];
          var largest = 0.0;
          for (var k = offsets[i]; k < end; k++) { largest = max(largest, values[k]); }
          out[i] = largest;`,
      };
    },
    'Smoothing a mesh': () => {
      const points = count / 8;
      const starts = offsets(points, 10);
      const links = words(starts[points], 500).map((near, k) => Math.floor(k / 4.5 + near) % points);
      return {
        kernel: kernels.smoothMesh,
        threads: [points],
        args: {
          points: input(vec4f, floats(4 * points)),
          starts: input(u32, starts),
          links: input(u32, links),
          out: output(vec4f, points),
        },
        body: `${within('out')}
          var sum = vec3f(0); var count = 0.0;
          for (var k = starts[i]; k < starts[i + 1]; k++) {
            if (links[k] == i) { continue; }
            sum += points[links[k]].xyz; count += 1;
          }
          out[i] = vec4f(select(points[i].xyz, mix(points[i].xyz, sum / count, 0.5), count > 0), 1);`,
      };
    },
    'Depositing charge on four cells': () => ({
      kernel: kernels.depositCharge,
      threads: [count / 4],
      args: { places: input(vec2f, floats(count / 2)), grid: atomic(u32, n * n), n: uniform('i32', n) },
      outliers: 0.2,
      body: `${within('places')}
        let at = places[i] * f32(p.n - 1); let f = at - floor(at); let cell = i32(at.y) * p.n + i32(at.x);
        atomicAdd(&grid[cell], u32((1 - f.x) * (1 - f.y) * 256));
        atomicAdd(&grid[cell + 1], u32(f.x * (1 - f.y) * 256));
        atomicAdd(&grid[cell + p.n], u32((1 - f.x) * f.y * 256));
        atomicAdd(&grid[cell + p.n + 1], u32(f.x * f.y * 256));`,
    }),
    'Grading colours by a table': () => ({
      kernel: kernels.gradeColours,
      threads: [w * h],
      args: {
        colours: input(vec4f, floats(4 * w * h)),
        table: input(vec4f, floats(4 * 4096)),
        out: output(vec4f, w * h),
      },
      outliers: 0.001,
      body: `${within('out')}
        let c = vec3i(round(saturate(colours[i].xyz) * 15));
        out[i] = table[(c.z * 16 + c.y) * 16 + c.x];`,
    }),
    'Sorting blocks of 256': () => ({
      kernel: kernels.sortBlocks,
      workgroups: count / 1024,
      workgroupSizes: [[256]],
      args: { keys: input(u32, words(count / 4)), sorted: output(u32, count / 4) },
      declarations: 'var<workgroup> block: array<u32, 256>;',
      body: `let t = lane.x;
        block[t] = keys[i];
        for (var size = 2u; size <= 256; size *= 2) {
          for (var stride = size >> 1; stride > 0; stride >>= 1) {
            workgroupBarrier();
            let other = t ^ stride;
            if (other > t && (block[t] > block[other]) == ((t & size) == 0)) {
              let own = block[t]; block[t] = block[other]; block[other] = own;
            }
          }
        }
        workgroupBarrier();
        sorted[i] = block[t];`,
    }),
    'Nearest code, counting bits': () => ({
      kernel: kernels.nearestCode,
      threads: [count / 16],
      args: { codes: input(u32, words(count / 16)), book: input(u32, words(16)), best: output(u32, count / 16) },
      body: `${within('best')}
        var least = 33; var found = 0u;
        for (var k = 0u; k < arrayLength(&book); k++) {
          var differing = codes[i] ^ book[k]; var bits = 0;
          while (differing != 0) { differing &= differing - 1; bits++; }
          if (bits < least) { least = bits; found = k; }
        }
        best[i] = found;`,
    }),
    'Soft shadows': () => ({
      kernel: kernels.softShadows,
      threads: [w, h],
      args: { out: output(f32, w * h), ...size, radius: uniform('f32', 0.6) },
      outliers: 0.01,
      body: `${pixel}
        let ground = vec3f(4 * f32(x) / f32(p.w) - 2, 0, 4 * f32(y) / f32(p.h) - 2);
        var light = 1.0;
        for (var t = 0.02; t < 4 && light > 0.001;) {
          let d = length(ground + vec3f(0.48, 0.8, 0.36) * t - vec3f(0, 1, 0)) - p.radius;
          light = min(light, 8 * d / t);
          t += clamp(d, 0.02, 0.2);
        }
        out[y * p.w + x] = max(light, 0);`,
    }),
    'Patches to columns': () => ({
      kernel: kernels.patchesToColumns,
      threads: [9 * n * n],
      args: { src: input(f32, floats(n * n)), out: output(f32, 9 * n * n), w: uniform('i32', n), h: uniform('i32', n) },
      body: `${within('out')}
        let tap = i32(i) % 9; let pixel = i32(i) / 9;
        let x = pixel % p.w + tap % 3 - 1; let y = pixel / p.w + tap / 3 - 1;
        var value = 0.0;
        if (x >= 0 && x < p.w && y >= 0 && y < p.h) { value = src[y * p.w + x]; }
        out[i] = value;`,
    }),
    'Projecting onto 6 axes': () => ({
      kernel: kernels.projectRows,
      threads: [count / 4],
      args: {
        rows: input(vec4f, floats(count)),
        axes: input(vec4f, floats(24)),
        out: output(f32, 1.5 * count),
        count: uniform('u32', 6),
      },
      body: `${within('rows')}
        let row = rows[i];
        for (var k = 0u; k < p.count; k++) { out[i * p.count + k] = max(dot(row, axes[k]), 0); }`,
    }),
    'Softmax of 10, a thread a row': () => ({
      kernel: kernels.rowSoftmax,
      threads: [count / 8],
      args: { scores: input(f32, floats(1.25 * count)), out: output(f32, 1.25 * count), columns: uniform('u32', 10) },
      body: `let start = i * p.columns; if (start >= arrayLength(&out)) { return; }
        var largest = scores[start];
        for (var k = 1u; k < p.columns; k++) { largest = max(largest, scores[start + k]); }
        var sum = 0.0;
        for (var k = 0u; k < p.columns; k++) { sum += exp(scores[start + k] - largest); }
        for (var k = 0u; k < p.columns; k++) { out[start + k] = exp(scores[start + k] - largest) / sum; }`,
    }),
    'Enlarging three times': () => ({
      kernel: kernels.upsample,
      threads: [3 * n, 3 * n],
      args: {
        src: input(f32, floats(n * n)),
        dst: output(f32, 9 * n * n),
        w: uniform('u32', n),
        h: uniform('u32', n),
        factor: uniform('u32', 3),
      },
      body: `if (id.x >= p.w * p.factor || id.y >= p.h * p.factor) { return; }
        dst[id.y * p.w * p.factor + id.x] = src[id.y / p.factor * p.w + id.x / p.factor];`,
    }),
  };
};
