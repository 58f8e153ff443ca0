import { f32, mat4x4f, u32, vec4f } from 'typekernel';
import { floats, image, input, output, uniform, words, type Cases } from './case.js';
import * as kernels from './graphics.kernel.js';

export const graphics: Cases = (small) => {
  const [w, h] = small ? [72, 50] : [3840, 2160];
  const size = { w: uniform('i32', w), h: uniform('i32', h) };
  const start = `let x = i32(id.x); let y = i32(id.y);
    if (x >= p.w || y >= p.h) { return; }`;
  return {
    '5×5 convolution': () => ({
      kernel: kernels.convolve,
      threads: [w, h],
      args: { src: input(f32, floats(w * h)), weights: input(f32, floats(25)), dst: output(f32, w * h), ...size },
      body: `${start}
        var sum = 0.0;
        for (var dy = -2; dy <= 2; dy++) {
          for (var dx = -2; dx <= 2; dx++) {
            let sx = clamp(x + dx, 0, p.w - 1);
            let sy = clamp(y + dy, 0, p.h - 1);
            sum += src[sy * p.w + sx] * weights[(dy + 2) * 5 + dx + 2];
          }
        }
        dst[y * p.w + x] = sum;`,
      tuned: {
        workgroupSize: [32, 4],
        threads: [w, Math.ceil(h / 4)],
        body: `let x = i32(id.x); let y = i32(id.y) * 4;
          if (x >= p.w) { return; }
          var sums = array<f32, 4>();
          for (var row = 0; row < 8; row++) {
            for (var dx = 0; dx < 5; dx++) {
              let value = src[clamp(y + row - 2, 0, p.h - 1) * p.w + clamp(x + dx - 2, 0, p.w - 1)];
              for (var k = 0; k < 4; k++) {
                if (row >= k && row < k + 5) { sums[k] += value * weights[(row - k) * 5 + dx]; }
              }
            }
          }
          for (var k = 0; k < 4; k++) { if (y + k < p.h) { dst[(y + k) * p.w + x] = sums[k]; } }`,
      },
    }),
    'Sobel edges of packed pixels': () => ({
      kernel: kernels.sobel,
      threads: [w, h],
      args: { src: input(u32, words(w * h)), dst: output(f32, w * h), ...size },
      declarations: `fn at(x: i32, y: i32) -> f32 {
        return dot(unpack4x8unorm(src[y * p.w + x]).rgb, vec3f(0.3, 0.59, 0.11));
      }`,
      body: `let x = i32(id.x); let y = i32(id.y);
        if (x < 1 || y < 1 || x >= p.w - 1 || y >= p.h - 1) { return; }
        let gx = at(x + 1, y - 1) + 2 * at(x + 1, y) + at(x + 1, y + 1) - at(x - 1, y - 1) - 2 * at(x - 1, y) - at(x - 1, y + 1);
        let gy = at(x - 1, y + 1) + 2 * at(x, y + 1) + at(x + 1, y + 1) - at(x - 1, y - 1) - 2 * at(x, y - 1) - at(x + 1, y - 1);
        dst[y * p.w + x] = sqrt(gx * gx + gy * gy);`,
    }),
    'Box blur of a run-time radius': () => ({
      kernel: kernels.blurRows,
      threads: [w, h],
      args: { src: input(f32, floats(w * h)), dst: output(f32, w * h), ...size, radius: uniform('i32', 8) },
      body: `${start}
        var sum = 0.0;
        for (var d = -p.radius; d <= p.radius; d++) { sum += src[y * p.w + clamp(x + d, 0, p.w - 1)]; }
        dst[y * p.w + x] = sum / f32(2 * p.radius + 1);`,
    }),
    '3×3 blur of an image': () => ({
      kernel: kernels.blurImage,
      threads: [w, h],
      args: { src: image([w, h], words(w * h)), dst: image([w, h]) },
      body: `let size = vec2i(textureDimensions(src));
        let at = vec2i(id.xy);
        if (any(at >= size)) { return; }
        var sum = vec4f();
        for (var dy = -1; dy <= 1; dy++) {
          for (var dx = -1; dx <= 1; dx++) { sum += textureLoad(src, clamp(at + vec2i(dx, dy), vec2i(0), size - 1), 0); }
        }
        textureStore(dst, at, sum / 9);`,
    }),
    'Bilinear resize of a buffer': () => ({
      kernel: kernels.resize,
      threads: [w, h],
      args: {
        src: input(f32, floats((w * h) / 4)),
        dst: output(f32, w * h),
        w: uniform('i32', w / 2),
        h: uniform('i32', h / 2),
        outW: size.w,
        outH: size.h,
      },
      tolerance: 2e-3,
      body: `let x = i32(id.x); let y = i32(id.y);
        if (x >= p.outW || y >= p.outH) { return; }
        let u = f32(x * (p.w - 1)) / f32(p.outW);
        let v = f32(y * (p.h - 1)) / f32(p.outH);
        let i = i32(v) * p.w + i32(u);
        dst[y * p.outW + x] = mix(mix(src[i], src[i + 1], fract(u)), mix(src[i + p.w], src[i + p.w + 1], fract(u)), fract(v));`,
    }),
    'Tone mapping': () => ({
      kernel: kernels.toneMap,
      threads: [w * h],
      args: { hdr: input(vec4f, floats(4 * w * h)), pixels: output(u32, w * h), exposure: uniform('f32', 3) },
      outliers: 0.001,
      body: `if (i >= arrayLength(&pixels)) { return; }
        let colour = hdr[i].rgb * p.exposure;
        pixels[i] = pack4x8unorm(vec4f(pow(colour / (colour + 1), vec3f(1 / 2.2)), 1));`,
    }),
    'Mandelbrot set': () => ({
      kernel: kernels.mandelbrot,
      threads: [w, h],
      args: { counts: output(u32, w * h), ...size, limit: uniform('i32', 256) },
      outliers: 0.01,
      body: `${start}
        let cr = f32(x) / f32(p.w) * 3 - 2;
        let ci = f32(y) / f32(p.h) * 2 - 1;
        var zr = 0.0; var zi = 0.0; var n = 0;
        while (n < p.limit && zr * zr + zi * zi < 4) {
          let next = zr * zr - zi * zi + cr;
          zi = 2 * zr * zi + ci;
          zr = next;
          n++;
        }
        counts[y * p.w + x] = u32(n);`,
    }),
    'Ray marching': () => ({
      kernel: kernels.march,
      threads: [w, h],
      args: { depth: output(f32, w * h), ...size },
      tolerance: 1e-3,
      outliers: 0.01,
      declarations: `fn scene(point: vec3f) -> f32 {
        let cell = fract(point * 0.25) * 4 - 2;
        return min(length(cell) - 0.9, point.y + 1.5);
      }`,
      body: `${start}
        let direction = normalize(vec3f(f32(x) / f32(p.w) - 0.5, f32(y) / f32(p.h) - 0.5, 1));
        var t = 0.0;
        for (var step = 0; step < 96; step++) {
          let distance = scene(direction * t);
          if (distance < 0.001 || t > 40) { break; }
          t += distance;
        }
        depth[y * p.w + x] = t;`,
    }),
    Skinning: () => {
      const count = small ? 1000 : 2_000_000;
      const vertices = floats(12 * count);
      const joints = new Uint32Array(vertices.buffer);
      for (let i = 0; i < count; i++) for (let k = 0; k < 4; k++) joints[12 * i + 8 + k] = ((i >> 4) + 7 * k) % 128;
      return {
        kernel: kernels.skin,
        threads: [count],
        args: {
          vertices: input(kernels.Vertex, vertices),
          bones: input(mat4x4f, floats(16 * 128)),
          skinned: output(vec4f, count),
        },
        declarations: 'struct Vertex { position: vec4f, weights: vec4f, joints: vec4u }',
        body: `if (i >= arrayLength(&vertices)) { return; }
          let vertex = vertices[i];
          var sum = vec4f();
          for (var k = 0; k < 4; k++) { sum += bones[vertex.joints[k]] * vertex.position * vertex.weights[k]; }
          skinned[i] = sum;`,
      };
    },
  };
};
