import { f32, u32 } from 'typekernel';
import { floats, input, output, uniform, words, type Case, type Cases } from './case.js';
import * as kernels from './learning.kernel.js';

/** Leaves the result in `partial[0]`. */
const tree = (combined: string): string => `workgroupBarrier();
  for (var half = SIZE / 2u; half > 0; half >>= 1) {
    if (lane.x < half) { partial[lane.x] = ${combined}; }
    workgroupBarrier();
  }`;
export const TREE_SUM = tree('partial[lane.x] + partial[lane.x + half]');
export const PARTIAL = 'var<workgroup> partial: array<f32, SIZE>;';

export const learning: Cases = (small) => {
  const n = small ? 48 : 2048;
  const matrices = (): Case['args'] => ({
    a: input(f32, floats(n * n)),
    b: input(f32, floats(n * n)),
    c: output(f32, n * n),
    n: uniform('u32', n),
  });
  return {
    'Naive matrix product': () => ({
      kernel: kernels.multiply,
      threads: [n, n],
      args: matrices(),
      body: `if (id.y >= p.n || id.x >= p.n) { return; }
        var sum = 0.0;
        for (var k = 0u; k < p.n; k++) { sum += a[id.y * p.n + k] * b[k * p.n + id.x]; }
        c[id.y * p.n + id.x] = sum;`,
      tuned: {
        workgroupSize: [16, 8],
        threads: [n / 4, n / 4],
        body: `let n = p.n; let at = id.xy * 4;
          if (at.x >= n || at.y >= n) { return; }
          var sums = mat4x4f();
          for (var k = 0u; k < n; k++) {
            let j = k * n + at.x;
            let row = vec4f(b[j], b[j + 1], b[j + 2], b[j + 3]);
            for (var r = 0u; r < 4; r++) { sums[r] += a[(at.y + r) * n + k] * row; }
          }
          for (var r = 0u; r < 16; r++) { c[(at.y + r / 4) * n + at.x + r % 4] = sums[r / 4][r % 4]; }`,
      },
    }),
    'Tiled matrix product': () => ({
      kernel: kernels.multiplyTiles,
      threads: [n, n],
      args: matrices(),
      workgroupSizes: [[8, 8], [16, 16], ...(small ? [] : [[32, 32]])],
      declarations: `var<workgroup> tileA: array<f32, SIZE * SIZE>;
        var<workgroup> tileB: array<f32, SIZE * SIZE>;`,
      body: `var sum = 0.0;
        for (var t = 0u; t < p.n; t += SIZE) {
          tileA[lane.y * SIZE + lane.x] = a[id.y * p.n + t + lane.x];
          tileB[lane.y * SIZE + lane.x] = b[(t + lane.y) * p.n + id.x];
          workgroupBarrier();
          for (var k = 0u; k < SIZE; k++) { sum += tileA[lane.y * SIZE + k] * tileB[k * SIZE + lane.x]; }
          workgroupBarrier();
        }
        c[id.y * p.n + id.x] = sum;`,
    }),
    'Matrix times vector, a workgroup a row': () => {
      const side = small ? 300 : 8192;
      return {
        kernel: kernels.timesVector,
        workgroups: side,
        args: {
          matrix: input(f32, floats(side * side)),
          vector: input(f32, floats(side)),
          out: output(f32, side),
          n: uniform('u32', side),
        },
        declarations: PARTIAL,
        body: `var sum = 0.0;
          for (var k = lane.x; k < p.n; k += SIZE) { sum += matrix[group.x * p.n + k] * vector[k]; }
          partial[lane.x] = sum;
          ${TREE_SUM}
          if (lane.x == 0) { out[group.x] = partial[0]; }`,
      };
    },
    'Softmax, a workgroup a row': () => {
      const [rows, width] = small ? [20, 300] : [16_384, 1024];
      return {
        kernel: kernels.softmax,
        workgroups: rows,
        args: { logits: input(f32, floats(rows * width)), out: output(f32, rows * width), n: uniform('u32', width) },
        tolerance: 1e-7,
        declarations: PARTIAL,
        body: `let base = group.x * p.n;
          var most = -1e30;
          for (var k = lane.x; k < p.n; k += SIZE) { most = max(most, logits[base + k]); }
          partial[lane.x] = most;
          ${tree('max(partial[lane.x], partial[lane.x + half])')}
          most = partial[0];
          workgroupBarrier();
          var sum = 0.0;
          for (var k = lane.x; k < p.n; k += SIZE) { sum += exp(logits[base + k] - most); }
          partial[lane.x] = sum;
          ${TREE_SUM}
          sum = partial[0];
          for (var k = lane.x; k < p.n; k += SIZE) { out[base + k] = exp(logits[base + k] - most) / sum; }`,
      };
    },
    'Bias and SiLU': () => {
      const count = 768 * (small ? 5 : 20_000);
      return {
        kernel: kernels.biasSilu,
        threads: [count],
        args: {
          values: input(f32, floats(count)),
          bias: input(f32, floats(768)),
          out: output(f32, count),
          channels: uniform('u32', 768),
        },
        body: `if (i >= arrayLength(&out)) { return; }
          let x = values[i] + bias[i % p.channels];
          out[i] = x / (1 + exp(-x));`,
      };
    },
    '2×2 max pooling': () => {
      const [w, h] = small ? [50, 30] : [3000, 2000];
      return {
        kernel: kernels.maxPool,
        threads: [w, h],
        args: {
          src: input(f32, floats(4 * w * h)),
          dst: output(f32, w * h),
          w: uniform('u32', w),
          h: uniform('u32', h),
        },
        body: `if (id.x >= p.w || id.y >= p.h) { return; }
          let i = 2 * id.y * 2 * p.w + 2 * id.x;
          dst[id.y * p.w + id.x] = max(max(src[i], src[i + 1]), max(src[i + 2 * p.w], src[i + 2 * p.w + 1]));`,
      };
    },
    'Convolution layer, zero padding': () => {
      const [side, channels] = small ? [14, 5] : [224, 32];
      const count = side * side * channels;
      return {
        kernel: kernels.convolveChannels,
        threads: [side, side, channels],
        args: {
          src: input(f32, floats(count)),
          weights: input(f32, floats(9 * channels * channels)),
          dst: output(f32, count),
          n: uniform('i32', side),
          channels: uniform('i32', channels),
        },
        body: `let x = i32(id.x); let y = i32(id.y); let z = i32(id.z);
          if (x >= p.n || y >= p.n || z >= p.channels) { return; }
          var sum = 0.0;
          for (var c = 0; c < p.channels; c++) {
            for (var ky = 0; ky < 3; ky++) {
              for (var kx = 0; kx < 3; kx++) {
                let sx = x + kx - 1;
                let sy = y + ky - 1;
                if (sx >= 0 && sx < p.n && sy >= 0 && sy < p.n) {
                  sum += src[(c * p.n + sy) * p.n + sx] * weights[((z * p.channels + c) * 3 + ky) * 3 + kx];
                }
              }
            }
          }
          dst[(z * p.n + y) * p.n + x] = max(sum, 0);`,
      };
    },
    'Embedding look-up': () => {
      const [tokens, vocabulary, width] = small ? [30, 100, 96] : [20_000, 30_000, 768];
      return {
        kernel: kernels.embed,
        threads: [tokens * width],
        args: {
          tokens: input(u32, words(tokens, vocabulary)),
          table: input(f32, floats(vocabulary * width)),
          out: output(f32, tokens * width),
          width: uniform('u32', width),
        },
        body: `if (i >= arrayLength(&out)) { return; }
          out[i] = table[tokens[i / p.width] * p.width + i % p.width];`,
      };
    },
    'Nearest of 64 centres': () => {
      const count = small ? 1000 : 2_000_000;
      return {
        kernel: kernels.nearestCentre,
        threads: [count],
        args: {
          points: input(f32, floats(4 * count)),
          centres: input(f32, floats(256)),
          labels: output(u32, count),
          count: uniform('u32', 64),
        },
        outliers: 1e-4,
        body: `if (i >= arrayLength(&labels)) { return; }
          var best = 0u;
          var least = 1e30;
          for (var c = 0u; c < p.count; c++) {
            var distance = 0.0;
            for (var d = 0u; d < 4; d++) {
              let gap = points[i * 4 + d] - centres[c * 4 + d];
              distance += gap * gap;
            }
            if (distance < least) { least = distance; best = c; }
          }
          labels[i] = best;`,
      };
    },
  };
};
