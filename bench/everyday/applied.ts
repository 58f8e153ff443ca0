import { f32, i32, u32, vec4f } from 'typekernel';
import * as kernels from './applied.kernel.js';
import { atomic, floats, input, output, uniform, words, type Cases } from './case.js';

export const applied: Cases = (small) => {
  const [w, h] = small ? [40, 30] : [1920, 1080];
  const n = small ? 32 : 1024;
  const count = small ? 1024 : 2 ** 22;
  const size = { w: uniform('i32', w), h: uniform('i32', h) };
  const start = (right: string, bottom = right): string => `let x = i32(id.x); let y = i32(id.y);
    if (x >= p.${right} || y >= p.${bottom}) { return; }`;
  return {
    'Gaussian blur of rows, from σ': () => ({
      kernel: kernels.gaussianRows,
      threads: [w, h],
      args: { src: input(f32, floats(w * h)), dst: output(f32, w * h), ...size, sigma: uniform('f32', 2.5) },
      body: `${start('w', 'h')}
        let radius = i32(ceil(p.sigma * 3));
        var sum = 0.0; var total = 0.0;
        for (var dx = -radius; dx <= radius; dx++) {
          let weight = exp(-f32(dx * dx) / (2 * p.sigma * p.sigma));
          sum += weight * src[y * p.w + min(max(x + dx, 0), p.w - 1)];
          total += weight;
        }
        dst[y * p.w + x] = sum / total;`,
    }),
    'Rotating a picture': () => ({
      kernel: kernels.rotate,
      threads: [w, h],
      args: {
        src: input(u32, words(w * h)),
        dst: output(u32, w * h),
        ...size,
        cos: uniform('f32', Math.cos(0.3)),
        sin: uniform('f32', Math.sin(0.3)),
      },
      outliers: 0.01,
      body: `${start('w', 'h')}
        let centre = vec2f(f32(p.w), f32(p.h)) / 2; let d = vec2f(id.xy) - centre;
        let u = i32(round(p.cos * d.x - p.sin * d.y + centre.x));
        let v = i32(round(p.sin * d.x + p.cos * d.y + centre.y));
        var pixel = 0u;
        if (u >= 0 && u < p.w && v >= 0 && v < p.h) { pixel = src[v * p.w + u]; }
        dst[y * p.w + x] = pixel;`,
    }),
    'Perlin noise, from a table': () => ({
      kernel: kernels.perlin,
      threads: [w, h],
      args: { perm: input(i32, words(512, 256)), out: output(f32, w * h), ...size, scale: uniform('f32', 0.02) },
      declarations: `fn gradient(hash: i32, x: f32, y: f32) -> f32 {
          return select(x, -x, (hash & 1) != 0) + select(y, -y, (hash & 2) != 0);
        }
        fn fade(t: f32) -> f32 { return t * t * t * (t * (t * 6 - 15) + 10); }`,
      body: `${start('w', 'h')}
        let at = vec2f(id.xy) * p.scale; let cell = vec2i(floor(at)) & vec2i(255); let f = at - floor(at);
        let a = perm[cell.x] + cell.y; let b = perm[cell.x + 1] + cell.y;
        let top = mix(gradient(perm[a], f.x, f.y), gradient(perm[b], f.x - 1, f.y), fade(f.x));
        let bottom = mix(gradient(perm[a + 1], f.x, f.y - 1), gradient(perm[b + 1], f.x - 1, f.y - 1), fade(f.x));
        out[y * p.w + x] = mix(top, bottom, fade(f.y));`,
    }),
    'Gamma of packed pixels': () => ({
      kernel: kernels.gamma,
      threads: [count],
      args: { pixels: input(u32, words(count)), out: output(u32, count), power: uniform('f32', 2.2) },
      outliers: 0.02,
      body: `if (i >= arrayLength(&pixels)) { return; }
        let pixel = pixels[i];
        var result = pixel & 0xff000000;
        for (var c = 0u; c < 3; c++) {
          let level = f32((pixel >> (8 * c)) & 255) / 255;
          result |= u32(round(pow(level, p.power) * 255)) << (8 * c);
        }
        out[i] = result;`,
    }),
    'Rays against 64 triangles': () => ({
      kernel: kernels.hitTriangles,
      threads: [w, h],
      args: { corners: input(vec4f, floats(768)), depth: output(f32, w * h), ...size, count: uniform('i32', 64) },
      outliers: 0.01,
      body: `${start('w', 'h')}
        let origin = vec3f(0.5, 0.5, -1);
        let ray = vec3f(f32(x) / f32(p.w) - 0.5, f32(y) / f32(p.h) - 0.5, 1);
        var nearest = 100.0;
        for (var t = 0; t < p.count; t++) {
          let a = corners[3 * t].xyz; let ab = corners[3 * t + 1].xyz - a; let ac = corners[3 * t + 2].xyz - a;
          let across = cross(ray, ac); let det = dot(ab, across);
          if (abs(det) < 1e-6) { continue; }
          let s = origin - a; let u = dot(s, across) / det;
          if (u < 0 || u > 1) { continue; }
          let q = cross(s, ab); let v = dot(ray, q) / det;
          if (v < 0 || u + v > 1) { continue; }
          nearest = min(nearest, dot(ac, q) / det);
        }
        depth[y * p.w + x] = nearest;`,
    }),
    'Particles into a grid': () => ({
      kernel: kernels.countCells,
      threads: [count / 4],
      args: {
        points: input(vec4f, floats(count)),
        cells: output(u32, count / 4),
        counts: atomic(u32, 64 ** 3),
        n: uniform('i32', 64),
      },
      body: `if (i >= arrayLength(&points)) { return; }
        let at = clamp(vec3i(floor(points[i].xyz * f32(p.n))), vec3i(0), vec3i(p.n - 1));
        let cell = (at.z * p.n + at.y) * p.n + at.x;
        cells[i] = u32(cell);
        atomicAdd(&counts[cell], 1);`,
    }),
    'Cloth, 8 springs a point': () => ({
      kernel: kernels.cloth,
      threads: [n, n],
      args: {
        now: input(vec4f, floats(4 * n * n)),
        before: input(vec4f, floats(4 * n * n)),
        next: output(vec4f, n * n),
        n: uniform('i32', n),
        rest: uniform('f32', 0.1),
      },
      body: `${start('n')}
        let at = now[y * p.n + x].xyz;
        var force = vec3f(0, -0.01, 0);
        for (var dy = -1; dy <= 1; dy++) { for (var dx = -1; dx <= 1; dx++) {
          if (dx == 0 && dy == 0) { continue; }
          if (x + dx < 0 || x + dx >= p.n || y + dy < 0 || y + dy >= p.n) { continue; }
          let apart = now[(y + dy) * p.n + x + dx].xyz - at;
          force += apart * (1 - p.rest / length(apart));
        } }
        next[y * p.n + x] = vec4f(at * 2 - before[y * p.n + x].xyz + force * 0.001, 1);`,
    }),
    'Black–Scholes prices': () => ({
      kernel: kernels.blackScholes,
      threads: [count],
      args: {
        spots: input(f32, floats(count)),
        strikes: input(f32, floats(count)),
        years: input(f32, floats(count)),
        calls: output(f32, count),
        rate: uniform('f32', 0.02),
        sigma: uniform('f32', 0.3),
      },
      declarations: `fn normalCdf(x: f32) -> f32 {
        let k = 1 / (1 + 0.2316419 * abs(x));
        let series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
        let tail = 0.39894228 * exp(-0.5 * x * x) * series;
        return select(tail, 1 - tail, x > 0);
      }`,
      body: `if (i >= arrayLength(&calls)) { return; }
        let spot = spots[i] + 1; let strike = strikes[i] + 1; let time = years[i] + 0.1;
        let d1 = (log(spot / strike) + (p.rate + 0.5 * p.sigma * p.sigma) * time) / (p.sigma * sqrt(time));
        let d2 = d1 - p.sigma * sqrt(time);
        calls[i] = spot * normalCdf(d1) - strike * exp(-p.rate * time) * normalCdf(d2);`,
    }),
    'Depthwise convolution': () => {
      const [side, channels] = small ? [10, 4] : [114, 256];
      return {
        kernel: kernels.depthwise,
        threads: [side - 2, side - 2, channels],
        args: {
          src: input(f32, floats(side * side * channels)),
          weights: input(f32, floats(9 * channels)),
          dst: output(f32, (side - 2) ** 2 * channels),
          n: uniform('i32', side),
        },
        body: `let x = i32(id.x); let y = i32(id.y); let z = i32(id.z);
          if (x >= p.n - 2 || y >= p.n - 2) { return; }
          var sum = 0.0;
          for (var ky = 0; ky < 3; ky++) { for (var kx = 0; kx < 3; kx++) {
            sum += src[(z * p.n + y + ky) * p.n + x + kx] * weights[z * 9 + ky * 3 + kx];
          } }
          dst[(z * (p.n - 2) + y) * (p.n - 2) + x] = max(sum, 0);`,
      };
    },
    'Cross-entropy of 20 classes': () => ({
      kernel: kernels.crossEntropy,
      threads: [count / 16],
      args: {
        logits: input(f32, floats(1.25 * count)),
        labels: input(u32, words(count / 16, 20)),
        losses: output(f32, count / 16),
        classes: uniform('u32', 20),
      },
      body: `if (i >= arrayLength(&losses)) { return; }
        let row = i * p.classes;
        var largest = -1e30;
        for (var c = 0u; c < p.classes; c++) { largest = max(largest, logits[row + c]); }
        var sum = 0.0;
        for (var c = 0u; c < p.classes; c++) { sum += exp(logits[row + c] - largest); }
        losses[i] = log(sum) + largest - logits[row + labels[i]];`,
    }),
    GELU: () => ({
      kernel: kernels.gelu,
      threads: [count],
      args: { values: input(f32, floats(count)), out: output(f32, count) },
      body: `if (i >= arrayLength(&values)) { return; }
        let x = values[i];
        out[i] = 0.5 * x * (1 + tanh(0.7978846 * (x + 0.044715 * x * x * x)));`,
    }),
    'Distances between all pairs': () => ({
      kernel: kernels.distances,
      threads: [n, n],
      args: {
        points: input(f32, floats(10 * n)),
        out: output(f32, n * n),
        count: uniform('u32', n),
        dimensions: uniform('u32', 10),
      },
      body: `if (id.x >= p.count || id.y >= p.count) { return; }
        var sum = 0.0;
        for (var d = 0u; d < p.dimensions; d++) {
          let apart = points[id.x * p.dimensions + d] - points[id.y * p.dimensions + d];
          sum += apart * apart;
        }
        out[id.y * p.count + id.x] = sqrt(sum);`,
    }),
    'PageRank step': () => {
      const pages = count / 8;
      const starts = words(pages + 1, 16);
      starts[0] = 0;
      for (let k = 0; k < pages; k++) starts[k + 1] += starts[k];
      return {
        kernel: kernels.pageRank,
        threads: [pages],
        args: {
          starts: input(u32, starts),
          sources: input(u32, words(starts[pages], pages)),
          degrees: input(u32, words(pages, 16)),
          ranks: input(f32, floats(pages)),
          next: output(f32, pages),
        },
        body: `if (i >= arrayLength(&next)) { return; }
          var sum = 0.0;
          for (var e = starts[i]; e < starts[i + 1]; e++) { sum += ranks[sources[e]] / f32(degrees[sources[e]] + 1); }
          next[i] = 0.15 / f32(arrayLength(&ranks)) + 0.85 * sum;`,
      };
    },
    'Finding a pattern': () => ({
      kernel: kernels.findPattern,
      threads: [count],
      args: {
        text: input(u32, words(count, 4)),
        pattern: input(u32, words(small ? 2 : 8, 4)),
        found: output(u32, count),
      },
      body: `if (i + arrayLength(&pattern) > arrayLength(&text)) { return; }
        var matches = true;
        for (var k = 0u; k < arrayLength(&pattern); k++) {
          if (text[i + k] != pattern[k]) { matches = false; break; }
        }
        found[i] = u32(matches);`,
    }),
    'Insertion sort of rows of 8': () => ({
      kernel: kernels.sortRows,
      threads: [count / 8],
      args: { values: input(f32, floats(count)), sorted: output(f32, count) },
      body: `if (i * 8 >= arrayLength(&values)) { return; }
        var row: array<f32, 8>;
        for (var k = 0u; k < 8; k++) { row[k] = values[i * 8 + k]; }
        for (var k = 1; k < 8; k++) {
          let value = row[k];
          var j = k - 1;
          while (j >= 0 && row[j] > value) { row[j + 1] = row[j]; j--; }
          row[j + 1] = value;
        }
        for (var k = 0u; k < 8; k++) { sorted[i * 8 + k] = row[k]; }`,
    }),
    "Polynomial, by Horner's rule": () => ({
      kernel: kernels.polynomial,
      threads: [count],
      args: { xs: input(f32, floats(count)), coefficients: input(f32, floats(12)), ys: output(f32, count) },
      body: `if (i >= arrayLength(&xs)) { return; }
        var y = 0.0;
        for (var k = i32(arrayLength(&coefficients)) - 1; k >= 0; k--) { y = y * xs[i] + coefficients[k]; }
        ys[i] = y;`,
    }),
    'Resampling sound': () => ({
      kernel: kernels.resample,
      threads: [count],
      args: { samples: input(f32, floats(count)), out: output(f32, count), ratio: uniform('f32', 0.75) },
      body: `if (i >= arrayLength(&out)) { return; }
        let position = f32(i) * p.ratio;
        let k = u32(position); let t = fract(position);
        out[i] = samples[k] * (1 - t) + samples[min(k + 1, arrayLength(&samples) - 1)] * t;`,
    }),
    'Primes, by trial division': () => ({
      kernel: kernels.primes,
      threads: [count / 16],
      args: { isPrime: output(u32, count / 16) },
      body: `if (i >= arrayLength(&isPrime)) { return; }
        var prime = i >= 2;
        for (var d = 2u; d * d <= i && prime; d++) { if (i % d == 0) { prime = false; } }
        isPrime[i] = u32(prime);`,
    }),
    'Worley noise': () => ({
      kernel: kernels.worley,
      threads: [w, h],
      args: { out: output(f32, w * h), ...size, cellSize: uniform('f32', 24.5) },
      outliers: 0.01,
      tolerance: 1e-3,
      declarations: `fn jitter(x: i32, y: i32) -> f32 {
        return f32((u32((x * 73856093) ^ (y * 19349663)) >> 8) & 1023) / 1024;
      }`,
      body: `${start('w', 'h')}
        let cell = vec2i(floor(vec2f(id.xy) / p.cellSize));
        var nearest = 1e9;
        for (var dy = -1; dy <= 1; dy++) { for (var dx = -1; dx <= 1; dx++) {
          let c = cell + vec2i(dx, dy);
          let apart = (vec2f(c) + vec2f(jitter(c.x, c.y), jitter(c.y, c.x))) * p.cellSize - vec2f(id.xy);
          nearest = min(nearest, dot(apart, apart));
        } }
        out[y * p.w + x] = sqrt(nearest);`,
    }),
    'RGB to HSV': () => ({
      kernel: kernels.toHsv,
      threads: [w * h],
      args: { colours: input(vec4f, floats(4 * w * h)), out: output(vec4f, w * h) },
      outliers: 0.001,
      body: `if (i >= arrayLength(&colours)) { return; }
        let c = colours[i]; let high = max(max(c.r, c.g), c.b); let range = high - min(min(c.r, c.g), c.b);
        var hue = 0.0;
        if (range > 0) {
          if (high == c.r) { hue = ((c.g - c.b) / range + 6) % 6; }
          else if (high == c.g) { hue = (c.b - c.r) / range + 2; }
          else { hue = (c.r - c.g) / range + 4; }
        }
        out[i] = vec4f(hue * 60, select(0, range / high, high > 0), high, 1);`,
    }),
    'Julia set, smoothly shaded': () => ({
      kernel: kernels.julia,
      threads: [w, h],
      args: { out: output(f32, w * h), ...size, re: uniform('f32', -0.8), im: uniform('f32', 0.156) },
      outliers: 0.1,
      tolerance: 0.01,
      body: `${start('w', 'h')}
        var z = vec2f(f32(3 * x) / f32(p.w) - 1.5, f32(2 * y) / f32(p.h) - 1);
        var steps = 0;
        while (steps < 100 && dot(z, z) < 256) { z = vec2f(z.x * z.x - z.y * z.y + p.re, 2 * z.x * z.y + p.im); steps++; }
        out[y * p.w + x] = select(0, f32(steps) + 1 - log2(log2(dot(z, z))), steps < 100);`,
    }),
    'Quantising to bytes': () => ({
      kernel: kernels.quantise,
      threads: [count / 2],
      args: { values: input(f32, floats(2 * count)), packed: output(u32, count / 2), scale: uniform('f32', 0.007) },
      outliers: 0.001,
      body: `if (i >= arrayLength(&packed)) { return; }
        var word = 0u;
        for (var k = 0u; k < 4; k++) {
          word |= u32(i32(clamp(round(values[4 * i + k] / p.scale), -128, 127)) & 255) << (8 * k);
        }
        packed[i] = word;`,
    }),
    'Edit distances': () => ({
      kernel: kernels.editDistance,
      threads: [count / 4],
      args: {
        words: input(u32, words(2 * count, 4)),
        query: input(u32, words(8, 4)),
        distances: output(u32, count / 4),
      },
      body: `if (i >= arrayLength(&distances)) { return; }
        var row = array(0u, 1, 2, 3, 4, 5, 6, 7, 8);
        for (var k = 1u; k <= 8; k++) {
          var diagonal = row[0];
          row[0] = k;
          for (var j = 1u; j <= 8; j++) {
            let best = min(min(row[j] + 1, row[j - 1] + 1), diagonal + u32(words[i * 8 + k - 1] != query[j - 1]));
            diagonal = row[j];
            row[j] = best;
          }
        }
        distances[i] = row[8];`,
    }),
    'Greatest common divisors': () => ({
      kernel: kernels.greatestDivisors,
      threads: [count / 2],
      args: {
        left: input(i32, words(count / 2, 1e6)),
        right: input(i32, words(count / 2, 1e6)),
        out: output(i32, count / 2),
      },
      body: `if (i >= arrayLength(&out)) { return; }
        var a = left[i]; var b = right[i];
        while (b != 0) { let rest = a % b; a = b; b = rest; }
        out[i] = a;`,
    }),
  };
};
