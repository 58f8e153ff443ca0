import {
  clamp,
  dot,
  fract,
  i32,
  normalize,
  pow,
  vec2i,
  globalId,
  kernel,
  length,
  mix,
  pack4x8unorm,
  struct,
  unpack4x8unorm,
  vec3f,
  vec4f,
  type f32,
  type Image2D,
  type mat4x4f,
  type u32,
  type vec4u,
} from 'typekernel';

export const convolve = kernel((src: readonly f32[], weights: readonly f32[], dst: f32[], w: i32, h: i32) => {
  const x = globalId.x;
  const y = globalId.y;
  if (x >= w || y >= h) return;
  let sum = 0;
  for (let dy = -2; dy <= 2; dy++) {
    for (let dx = -2; dx <= 2; dx++) {
      const sx = Math.min(Math.max(x + dx, 0), w - 1);
      const sy = Math.min(Math.max(y + dy, 0), h - 1);
      sum += src[sy * w + sx] * weights[(dy + 2) * 5 + dx + 2];
    }
  }
  dst[y * w + x] = sum;
});

export const sobel = kernel((src: readonly u32[], dst: f32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) return;
  const at = (dx: i32, dy: i32): f32 => dot(unpack4x8unorm(src[(y + dy) * w + x + dx]).rgb, vec3f(0.3, 0.59, 0.11));
  const gx = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
  const gy = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
  dst[y * w + x] = Math.sqrt(gx * gx + gy * gy);
});

export const blurRows = kernel((src: readonly f32[], dst: f32[], w: i32, h: i32, radius: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  let sum = 0;
  for (let d = -radius; d <= radius; d++) sum += src[y * w + clamp(x + d, 0, w - 1)];
  dst[y * w + x] = sum / (2 * radius + 1);
});

export const blurImage = kernel((src: Image2D<'rgba8unorm'>, dst: Image2D<'rgba8unorm'>) => {
  const at = globalId.xy;
  let sum = vec4f();
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) sum = sum.add(src.load(clamp(at.add(vec2i(dx, dy)), vec2i(0), src.size.sub(1))));
  }
  dst.store(at, sum.div(9));
});

export const resize = kernel((src: readonly f32[], dst: f32[], w: i32, h: i32, outW: i32, outH: i32) => {
  const { x, y } = globalId;
  if (x >= outW || y >= outH) return;
  const u = (x * (w - 1)) / outW;
  const v = (y * (h - 1)) / outH;
  const x0 = Math.floor(u);
  const y0 = Math.floor(v);
  const i = i32(y0) * w + i32(x0);
  dst[y * outW + x] = mix(mix(src[i], src[i + 1], u - x0), mix(src[i + w], src[i + w + 1], u - x0), v - y0);
});

export const toneMap = kernel((hdr: readonly vec4f[], pixels: u32[], exposure: f32) => {
  const colour = hdr[globalId.x].rgb.mul(exposure);
  pixels[globalId.x] = pack4x8unorm(vec4f(pow(colour.div(colour.add(1)), vec3f(1 / 2.2)), 1));
});

export const mandelbrot = kernel((counts: u32[], w: i32, h: i32, limit: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const cr = (x / w) * 3 - 2;
  const ci = (y / h) * 2 - 1;
  let zr = 0;
  let zi = 0;
  let n = 0;
  while (n < limit && zr * zr + zi * zi < 4) {
    const next = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = next;
    n++;
  }
  counts[y * w + x] = n;
});

function scene(p: vec3f): f32 {
  const cell = fract(p.mul(0.25)).mul(4).sub(2);
  return Math.min(length(cell) - 0.9, p.y + 1.5);
}

export const march = kernel((depth: f32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const direction = normalize(vec3f(x / w - 0.5, y / h - 0.5, 1));
  let t = 0;
  for (let step = 0; step < 96; step++) {
    const distance = scene(direction.mul(t));
    if (distance < 0.001 || t > 40) break;
    t += distance;
  }
  depth[y * w + x] = t;
});

export interface Vertex {
  position: vec4f;
  weights: vec4f;
  joints: vec4u;
}
export const Vertex = struct<Vertex>();

export const skin = kernel((vertices: readonly Vertex[], bones: readonly mat4x4f[], skinned: vec4f[]) => {
  const vertex = vertices[globalId.x];
  let sum = vec4f();
  for (let k = 0; k < 4; k++) sum = sum.add(bones[vertex.joints[k]].mul(vertex.position).mul(vertex.weights[k]));
  skinned[globalId.x] = sum;
});
