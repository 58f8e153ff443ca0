import { f32, u32 } from 'typekernel';
import { atomic, floats, input, output, uniform, updated, words, type Cases } from './case.js';
import * as kernels from './data.kernel.js';
import { PARTIAL, TREE_SUM } from './learning.js';

export const data: Cases = (small) => {
  const count = small ? 2 ** 12 : 2 ** 24;
  return {
    'CSR sparse product, 16 a row': () => {
      const rows = count / 16;
      return {
        kernel: kernels.sparseProduct,
        threads: [rows],
        args: {
          starts: input(
            u32,
            new Uint32Array(rows + 1).map((_, row) => 16 * row),
          ),
          columns: input(u32, words(count, rows)),
          values: input(f32, floats(count)),
          vector: input(f32, floats(rows)),
          out: output(f32, rows),
        },
        body: `if (i >= arrayLength(&out)) { return; }
          var sum = 0.0;
          for (var k = starts[i]; k < starts[i + 1]; k++) { sum += values[k] * vector[columns[k]]; }
          out[i] = sum;`,
      };
    },
    Transpose: () => {
      const [w, h] = small ? [70, 45] : [4096, 4096];
      return {
        kernel: kernels.transposeMatrix,
        threads: [w, h],
        args: { src: input(f32, floats(w * h)), dst: output(f32, w * h), w: uniform('u32', w), h: uniform('u32', h) },
        body: 'if (id.x < p.w && id.y < p.h) { dst[id.x * p.h + id.y] = src[id.y * p.w + id.x]; }',
        tuned: {
          workgroupSize: [32, 8],
          threads: [w, Math.ceil(h / 32) * 8],
          declarations: 'var<workgroup> tile: array<array<f32, 33>, 32>;',
          body: `let corner = group.xy * 32;
            for (var k = 0u; k < 4; k++) {
              let row = lane.y + 8 * k;
              tile[row][lane.x] = src[(corner.y + row) * p.w + corner.x + lane.x];
            }
            workgroupBarrier();
            for (var k = 0u; k < 4; k++) {
              let at = corner + vec2u(lane.y + 8 * k, lane.x);
              if (at.x < p.w && at.y < p.h) { dst[at.x * p.h + at.y] = tile[lane.x][lane.y + 8 * k]; }
            }`,
        },
      };
    },
    'Sums of blocks of 256': () => {
      const blocks = small ? 16 : 60_000;
      return {
        kernel: kernels.blockSums,
        workgroups: blocks,
        args: { values: input(f32, floats(256 * blocks)), sums: output(f32, blocks) },
        workgroupSizes: [[256]],
        declarations: PARTIAL,
        body: `partial[lane.x] = values[id.x];
          ${TREE_SUM}
          if (lane.x == 0) { sums[group.x] = partial[0]; }`,
        tuned: {
          workgroupSize: [32],
          threads: [32 * blocks],
          declarations: PARTIAL,
          body: `var sum = 0.0;
            for (var k = 0u; k < 8; k++) { sum += values[group.x * 256 + k * 32 + lane.x]; }
            partial[lane.x] = sum;
            ${TREE_SUM}
            if (lane.x == 0) { sums[group.x] = partial[0]; }`,
        },
      };
    },
    'Scans of blocks of 256': () => {
      const blocks = small ? 16 : 60_000;
      return {
        kernel: kernels.blockScan,
        workgroups: blocks,
        args: { values: input(u32, words(256 * blocks)), out: output(u32, 256 * blocks) },
        workgroupSizes: [[256]],
        declarations: 'var<workgroup> sums: array<u32, SIZE>;',
        body: `sums[lane.x] = values[id.x];
          for (var gap = 1u; gap < SIZE; gap *= 2) {
            workgroupBarrier();
            var before = 0u;
            if (lane.x >= gap) { before = sums[lane.x - gap]; }
            workgroupBarrier();
            sums[lane.x] += before;
          }
          out[id.x] = sums[lane.x];`,
      };
    },
    'Histogram of 256 bins': () => ({
      kernel: kernels.countValues,
      threads: [count],
      args: { values: input(f32, floats(count)), bins: atomic(u32, 256) },
      body: `if (i >= arrayLength(&values)) { return; }
        atomicAdd(&bins[u32(values[i] * f32(arrayLength(&bins)))], 1);`,
      tuned: {
        workgroupSize: [256],
        threads: [count / 16],
        declarations: 'var<workgroup> counts: array<atomic<u32>, 256>;',
        body: `for (var k = 0u; k < 16; k++) { atomicAdd(&counts[u32(values[(group.x * 16 + k) * 256 + lane.x] * 256)], 1); }
          workgroupBarrier();
          atomicAdd(&bins[lane.x], atomicLoad(&counts[lane.x]));`,
      },
    }),
    Hashing: () => ({
      kernel: kernels.hashKeys,
      threads: [count],
      args: { keys: input(u32, words(count)), hashes: output(u32, count), seed: uniform('u32', 7) },
      body: `if (i >= arrayLength(&keys)) { return; }
        var h = keys[i] ^ p.seed;
        h = (h ^ (h >> 16)) * 0x85ebca6b;
        h = (h ^ (h >> 13)) * 0xc2b2ae35;
        hashes[i] = h ^ (h >> 16);`,
    }),
    'Binary search': () => ({
      kernel: kernels.lowerBound,
      threads: [count / 4],
      args: {
        sorted: input(u32, words(count / 16).sort()),
        queries: input(u32, words(count / 4)),
        found: output(u32, count / 4),
      },
      body: `if (i >= arrayLength(&queries)) { return; }
        let query = queries[i];
        var low = 0u;
        var high = arrayLength(&sorted);
        while (low < high) {
          let middle = (low + high) >> 1;
          if (sorted[middle] < query) { low = middle + 1; } else { high = middle; }
        }
        found[i] = low;`,
    }),
    'Bitonic sort step': () => ({
      kernel: kernels.bitonicStep,
      threads: [count],
      args: { keys: updated(u32, words(count)), block: uniform('u32', 1024), gap: uniform('u32', 64) },
      body: `let partner = i ^ p.gap;
        if (i >= arrayLength(&keys) || partner <= i) { return; }
        let a = keys[i];
        let b = keys[partner];
        if ((a > b) == ((i & p.block) == 0)) { keys[i] = b; keys[partner] = a; }`,
    }),
    'FIR filter of 33 taps': () => ({
      kernel: kernels.filterSignal,
      threads: [count / 2],
      args: { signal: input(f32, floats(count / 2 + 32)), taps: input(f32, floats(33)), out: output(f32, count / 2) },
      body: `if (i >= arrayLength(&out)) { return; }
        var sum = 0.0;
        for (var k = 0u; k < arrayLength(&taps); k++) { sum += signal[i + k] * taps[k]; }
        out[i] = sum;`,
    }),
    'Means of columns': () => {
      const [rows, columns] = small ? [30, 100] : [1000, 30_000];
      return {
        kernel: kernels.columnMeans,
        threads: [columns],
        args: { table: input(f32, floats(rows * columns)), means: output(f32, columns), rows: uniform('u32', rows) },
        body: `let columns = arrayLength(&means);
          if (i >= columns) { return; }
          var sum = 0.0;
          for (var row = 0u; row < p.rows; row++) { sum += table[row * columns + i]; }
          means[i] = sum / f32(p.rows);`,
      };
    },
  };
};
