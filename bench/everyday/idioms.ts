import { f32, u32, vec2f, vec4f } from 'typekernel';
import { atomic, floats, input, output, uniform, updated, words, type Cases } from './case.js';
import * as kernels from './idioms.kernel.js';

export const idioms: Cases = (small) => {
  const [w, h] = small ? [40, 30] : [1920, 1080];
  const count = small ? 1024 : 2 ** 22;
  const size = { w: uniform('i32', w), h: uniform('i32', h) };
  const pixel = 'let x = i32(id.x); let y = i32(id.y); if (x >= p.w || y >= p.h) { return; }';
  const within = (buffer: string): string => `if (i >= arrayLength(&${buffer})) { return; }`;
  return {
    'Encoding sRGB': () => ({
      kernel: kernels.encodeSrgb,
      threads: [w * h],
      args: { colours: input(vec4f, floats(4 * w * h)), pixels: output(u32, w * h) },
      outliers: 0.01,
      declarations: `fn toSrgb(linear: f32) -> f32 {
          if (linear <= 0.0031308) { return 12.92 * linear; }
          return 1.055 * pow(linear, 1 / 2.4) - 0.055;
        }
        fn toByte(level: f32) -> u32 { return u32(round(clamp(level, 0, 1) * 255)); }`,
      body: `${within('pixels')}
        let c = colours[i];
        pixels[i] = toByte(toSrgb(c.x)) | (toByte(toSrgb(c.y)) << 8) | (toByte(toSrgb(c.z)) << 16) | (toByte(c.w) << 24);`,
    }),
    'Specular highlights': () => ({
      kernel: kernels.highlights,
      threads: [w, h],
      args: {
        normals: input(vec4f, floats(4 * w * h)),
        out: output(f32, w * h),
        ...size,
        shininess: uniform('f32', 32),
      },
      body: `${pixel}
        let normal = normalize(normals[y * p.w + x].xyz);
        let light = normalize(vec3f(f32(x) / f32(p.w), f32(y) / f32(p.h), 1));
        let halfway = normalize(light + vec3f(0, 0, 1));
        out[y * p.w + x] = max(dot(normal, light), 0) + pow(max(dot(normal, halfway), 0), p.shininess);`,
    }),
    'Pixelating, from a flat index': () => ({
      kernel: kernels.pixelate,
      threads: [w * h],
      args: {
        src: input(u32, words(w * h)),
        dst: output(u32, w * h),
        width: uniform('u32', w),
        block: uniform('u32', 6),
      },
      body: `${within('dst')}
        let x = i % p.width; let y = i / p.width;
        dst[i] = src[y / p.block * p.block * p.width + x / p.block * p.block];`,
    }),
    'Spatial hashing': () => ({
      kernel: kernels.hashCells,
      threads: [count / 2],
      args: {
        points: input(vec4f, floats(2 * count)),
        keys: output(u32, count / 2),
        cellSize: uniform('f32', 10),
        buckets: uniform('u32', 100_003),
      },
      outliers: 0.002,
      body: `${within('keys')}
        let cell = vec3i(floor(points[i].xyz * 1000 / p.cellSize));
        keys[i] = u32((cell.x * 73856093) ^ (cell.y * 19349663) ^ (cell.z * 83492791)) % p.buckets;`,
    }),
    Posterising: () => ({
      kernel: kernels.posterise,
      threads: [count],
      args: { values: input(f32, floats(count)), out: output(f32, count), levels: uniform('f32', 7) },
      outliers: 0.001,
      body: `${within('out')}
        out[i] = round(values[i] * p.levels) / p.levels;`,
    }),
    'Binning floats': () => ({
      kernel: kernels.binValues,
      threads: [count],
      args: {
        values: input(f32, floats(count)),
        bins: atomic(u32, small ? 64 : 2 ** 16),
        low: uniform('f32', 0.25),
        high: uniform('f32', 0.75),
      },
      body: `${within('values')}
        let value = values[i];
        if (value < p.low || value >= p.high) { return; }
        atomicAdd(&bins[u32((value - p.low) / (p.high - p.low) * f32(arrayLength(&bins)))], 1);`,
    }),
    'Histogram in shared memory': () => ({
      kernel: kernels.countInShared,
      workgroups: count / 256,
      workgroupSizes: [[256]],
      args: { keys: input(u32, words(count)), bins: atomic(u32, 256) },
      declarations: 'var<workgroup> local: array<atomic<u32>, 256>;',
      body: `atomicAdd(&local[keys[i] & 255], 1);
        workgroupBarrier();
        atomicAdd(&bins[lane.x], atomicLoad(&local[lane.x]));`,
    }),
    'Smoothing through a tile with a halo': () => ({
      kernel: kernels.smoothInShared,
      workgroups: count / 256,
      workgroupSizes: [[256]],
      args: { signal: input(f32, floats(count)), out: output(f32, count) },
      declarations: 'var<workgroup> tile: array<f32, 264>;',
      body: `tile[lane.x + 4] = signal[i];
        if (lane.x < 4) {
          tile[lane.x] = signal[max(i32(i) - 4, 0)];
          tile[lane.x + 260] = signal[min(i + 256, arrayLength(&signal) - 1)];
        }
        workgroupBarrier();
        var sum = 0.0;
        for (var k = 0u; k < 9; k++) { sum += tile[lane.x + k]; }
        out[i] = sum / 9;`,
    }),
    'Bouncing balls': () => ({
      kernel: kernels.bounceBalls,
      threads: [count / 4],
      args: { balls: updated(kernels.Ball, floats(1.5 * count)), dt: uniform('f32', 0.01) },
      outliers: 0.001,
      declarations: 'struct Ball { position: vec2f, velocity: vec2f, radius: f32, bounces: f32 }',
      body: `${within('balls')}
        var ball = balls[i];
        ball.velocity.y -= 9.8 * p.dt;
        ball.position += ball.velocity * p.dt;
        if (ball.position.y < ball.radius) { ball.position.y = ball.radius; ball.velocity.y *= -0.8; ball.bounces += 1; }
        balls[i] = ball;`,
    }),
    '32 metaballs': () => ({
      kernel: kernels.metaballs,
      threads: [w, h],
      args: { blobs: input(kernels.Blob, floats(128)), field: output(f32, w * h), ...size },
      declarations: 'struct Blob { centre: vec2f, radius: f32, strength: f32 }',
      body: `${pixel}
        var sum = 0.0;
        for (var k = 0u; k < arrayLength(&blobs); k++) {
          let blob = blobs[k];
          sum += blob.strength * max(0, blob.radius - length(vec2f(id.xy) / vec2f(f32(p.w), f32(p.h)) - blob.centre));
        }
        field[y * p.w + x] = sum;`,
    }),
    'Frustum culling': () => ({
      kernel: kernels.cullSpheres,
      threads: [count / 2],
      args: {
        spheres: input(vec4f, floats(2 * count)),
        planes: input(vec4f, floats(24)),
        visible: output(u32, count / 2),
      },
      outliers: 0.001,
      declarations: `fn isInFrustum(sphere: vec4f) -> bool {
        for (var k = 0u; k < arrayLength(&planes); k++) {
          if (dot(planes[k].xyz, sphere.xyz) - planes[k].w < -sphere.w) { return false; }
        }
        return true;
      }`,
      body: `${within('visible')}
        visible[i] = u32(isInFrustum(spheres[i]));`,
    }),
    'Points in a polygon': () => ({
      kernel: kernels.insidePolygon,
      threads: [count / 4],
      args: {
        points: input(vec2f, floats(count / 2)),
        corners: input(vec2f, floats(48)),
        inside: output(u32, count / 4),
      },
      outliers: 0.001,
      body: `${within('inside')}
        let at = points[i];
        var isInside = false;
        var j = arrayLength(&corners) - 1;
        for (var k = 0u; k < arrayLength(&corners); k++) {
          let a = corners[k]; let b = corners[j];
          if ((a.y > at.y) != (b.y > at.y) && at.x < (b.x - a.x) * (at.y - a.y) / (b.y - a.y) + a.x) { isInside = !isInside; }
          j = k;
        }
        inside[i] = u32(isInside);`,
    }),
    'Drawing by weight': () => ({
      kernel: kernels.firstAbove,
      threads: [count],
      args: { weights: input(f32, floats(16)), draws: input(f32, floats(count)), chosen: output(u32, count) },
      outliers: 0.001,
      body: `${within('chosen')}
        var rest = draws[i] * 6;
        for (var k = 0u; k < arrayLength(&weights); k++) {
          rest -= weights[k];
          if (rest < 0) { chosen[i] = k; return; }
        }
        chosen[i] = arrayLength(&weights);`,
    }),
    'Distances on a grid, from a table of steps': () => ({
      kernel: kernels.spreadDistances,
      threads: [w * h],
      args: { now: input(u32, words(w * h, 1000)), next: output(u32, w * h), ...size },
      declarations: 'const STEPS = array(vec2i(1, 0), vec2i(-1, 0), vec2i(0, 1), vec2i(0, -1));',
      body: `${within('next')}
        let at = vec2i(i32(i) % p.w, i32(i) / p.w);
        var best = now[i];
        for (var k = 0; k < 4; k++) {
          let to = at + STEPS[k];
          if (to.x < 0 || to.x >= p.w || to.y < 0 || to.y >= p.h) { continue; }
          best = min(best, now[to.y * p.w + to.x] + 1);
        }
        next[i] = best;`,
    }),
    'Batch norm': () => ({
      kernel: kernels.batchNorm,
      threads: [count],
      args: {
        data: input(f32, floats(count)),
        means: input(f32, floats(48)),
        variances: input(f32, floats(48)),
        out: output(f32, count),
        area: uniform('u32', 196),
      },
      body: `${within('out')}
        let channel = i / p.area % arrayLength(&means);
        out[i] = (data[i] - means[channel]) / sqrt(variances[channel] + 1e-5);`,
    }),
    'Polar coordinates': () => ({
      kernel: kernels.toPolar,
      threads: [count / 2],
      args: { points: input(vec2f, floats(count)), out: output(vec2f, count / 2) },
      body: `${within('out')}
        let point = points[i];
        out[i] = vec2f(length(point), atan2(point.y - 0.5, point.x - 0.5));`,
    }),
    'Wrapping positions with %': () => ({
      kernel: kernels.wrapPositions,
      threads: [count / 2],
      args: {
        positions: updated(vec2f, floats(count)),
        velocities: input(vec2f, floats(count)),
        size: uniform('f32', 3),
      },
      outliers: 0.001,
      body: `${within('positions')}
        positions[i] = (positions[i] + velocities[i] + p.size) % p.size;`,
    }),
    'Morton codes': () => ({
      kernel: kernels.mortonCodes,
      threads: [count / 4],
      args: { points: input(vec4f, floats(count)), codes: output(u32, count / 4) },
      declarations: `fn spread(bits: u32) -> u32 {
        var v = bits & 0x3ff;
        v = (v | (v << 16)) & 0x030000ff;
        v = (v | (v << 8)) & 0x0300f00f;
        v = (v | (v << 4)) & 0x030c30c3;
        return (v | (v << 2)) & 0x09249249;
      }`,
      body: `${within('codes')}
        let cell = vec3u(points[i].xyz * 1024);
        codes[i] = spread(cell.x) | (spread(cell.y) << 1) | (spread(cell.z) << 2);`,
    }),
    'A curve from a table': () => ({
      kernel: kernels.applyCurve,
      threads: [count],
      args: { values: input(f32, floats(count)), curve: input(f32, floats(256)), out: output(f32, count) },
      body: `${within('out')}
        let last = arrayLength(&curve) - 1;
        let at = values[i] * f32(last); let below = u32(at);
        out[i] = mix(curve[below], curve[min(below + 1, last)], fract(at));`,
    }),
    'Lennard-Jones energies': () => {
      const atoms = small ? 64 : 8192;
      return {
        kernel: kernels.lennardJones,
        threads: [atoms],
        args: { points: input(vec4f, floats(4 * atoms)), energies: output(f32, atoms), sigma: uniform('f32', 0.1) },
        tolerance: 1e-3,
        body: `${within('energies')}
          var energy = 0.0;
          for (var j = 0u; j < arrayLength(&points); j++) {
            if (j == i) { continue; }
            let r = length(points[j].xyz - points[i].xyz) + 0.1;
            energy += 4 * (pow(p.sigma / r, 12) - pow(p.sigma / r, 6));
          }
          energies[i] = energy;`,
      };
    },
    'Logistic loss': () => ({
      kernel: kernels.logLoss,
      threads: [count],
      args: { predictions: input(f32, floats(count)), labels: input(u32, words(count, 2)), losses: output(f32, count) },
      body: `${within('losses')}
        let chance = 1 / (1 + exp(-predictions[i]));
        losses[i] = select(-log(1 - chance), -log(chance), labels[i] == 1);`,
    }),
  };
};
