import {
  clamp,
  dot,
  globalId,
  kernel,
  length,
  localId,
  mix,
  shared,
  vec2f,
  vec2i,
  vec3f,
  vec4f,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type f32,
  type i32,
  type Image2D,
  type Texture2D,
  type u32,
} from 'typekernel';

export const traceFlow = kernel((field: readonly vec2f[], starts: readonly vec2f[], ends: vec2f[], n: i32) => {
  let p = starts[globalId.x].mul(n / 2).add(n / 4);
  for (let step = 0; step < 16; step++) p = p.add(field[Math.floor(p.y) * n + Math.floor(p.x)].sub(0.5));
  ends[globalId.x] = p;
});

export const livingNeighbours = kernel((cells: readonly u32[], next: u32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  let living = 0;
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) {
      if (dx === 0 && dy === 0) continue;
      const [nx, ny] = [x + dx, y + dy];
      if (nx >= 0 && nx < w && ny >= 0 && ny < h) living += cells[ny * w + nx];
    }
  }
  next[y * w + x] = living === 3 || (living === 2 && cells[y * w + x] === 1) ? 1 : 0;
});

export const emboss = kernel((src: Texture2D, dst: Image2D<'rgba8unorm'>) => {
  const at = globalId.xy;
  const slope = src.load(at.add(vec2i(1, 1))).sub(src.load(at.sub(vec2i(1, 1))));
  dst.store(at, vec4f(slope.xyz.add(0.5), 1));
});

export const spinPoints = kernel((points: vec2f[], speeds: readonly f32[], dt: f32) => {
  const { x, y } = points[globalId.x];
  const angle = speeds[globalId.x] * dt;
  points[globalId.x] = vec2f(x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle));
});

export const checkers = kernel((out: u32[], w: i32, h: i32, size: f32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const isDark = (Math.floor(x / size) + Math.floor(y / size)) % 2 === 0;
  out[y * w + x] = isDark ? 0xff202020 : 0xffe0e0e0;
});

export const segmentMaxima = kernel((values: readonly f32[], offsets: readonly i32[], out: f32[]) => {
  const start = offsets[globalId.x];
  const end = offsets[globalId.x + 1];
  let largest = 0;
  for (let k = start; k < end; k++) largest = Math.max(largest, values[k]);
  out[globalId.x] = largest;
});

export const smoothMesh = kernel(
  (points: readonly vec4f[], starts: readonly u32[], links: readonly u32[], out: vec4f[]) => {
    const i = globalId.x;
    let sum = vec3f(0);
    let count = 0;
    for (let k = starts[i]; k < starts[i + 1]; k++) {
      if (links[k] === i) continue;
      sum = sum.add(points[links[k]].xyz);
      count++;
    }
    out[i] = vec4f(count > 0 ? mix(points[i].xyz, sum.div(count), 0.5) : points[i].xyz, 1);
  },
);

export const depositCharge = kernel((places: readonly vec2f[], grid: Atomic<u32>[], n: i32) => {
  const p = places[globalId.x].mul(n - 1);
  const [x, y] = [Math.floor(p.x), Math.floor(p.y)];
  const [fx, fy] = [p.x - x, p.y - y];
  grid[y * n + x].add(Math.floor((1 - fx) * (1 - fy) * 256));
  grid[y * n + x + 1].add(Math.floor(fx * (1 - fy) * 256));
  grid[(y + 1) * n + x].add(Math.floor((1 - fx) * fy * 256));
  grid[(y + 1) * n + x + 1].add(Math.floor(fx * fy * 256));
});

export const gradeColours = kernel((colours: readonly vec4f[], table: readonly vec4f[], out: vec4f[]) => {
  const c = colours[globalId.x];
  const cell = (level: f32): i32 => Math.round(clamp(level, 0, 1) * 15);
  out[globalId.x] = table[(cell(c.z) * 16 + cell(c.y)) * 16 + cell(c.x)];
});

export const sortBlocks = kernel({ workgroupSize: 256 }, (keys: readonly u32[], sorted: u32[]) => {
  const block = shared<u32>(256);
  const t = localId.x;
  block[t] = keys[globalId.x];
  for (let size = 2; size <= 256; size *= 2) {
    for (let stride = size >> 1; stride > 0; stride >>= 1) {
      workgroupBarrier();
      const other = t ^ stride;
      if (other > t && block[t] > block[other] === ((t & size) === 0))
        [block[t], block[other]] = [block[other], block[t]];
    }
  }
  workgroupBarrier();
  sorted[workgroupId.x * 256 + t] = block[t];
});

export const nearestCode = kernel((codes: readonly u32[], book: readonly u32[], best: u32[]) => {
  let least = 33;
  let found = 0;
  for (let k = 0; k < book.length; k++) {
    let differing = (codes[globalId.x] ^ book[k]) >>> 0;
    let bits = 0;
    while (differing !== 0) {
      differing = (differing & (differing - 1)) >>> 0;
      bits++;
    }
    if (bits < least) {
      least = bits;
      found = k;
    }
  }
  best[globalId.x] = found;
});

export const softShadows = kernel((out: f32[], w: i32, h: i32, radius: f32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const ground = vec3f((4 * x) / w - 2, 0, (4 * y) / h - 2);
  let light = 1;
  for (let t = 0.02; t < 4 && light > 0.001;) {
    const distance = length(ground.add(vec3f(0.48, 0.8, 0.36).mul(t)).sub(vec3f(0, 1, 0))) - radius;
    light = Math.min(light, (8 * distance) / t);
    t += clamp(distance, 0.02, 0.2);
  }
  out[y * w + x] = Math.max(light, 0);
});

export const patchesToColumns = kernel((src: readonly f32[], out: f32[], w: i32, h: i32) => {
  const i = globalId.x;
  const tap = i % 9;
  const pixel = Math.floor(i / 9);
  const x = (pixel % w) + (tap % 3) - 1;
  const y = Math.floor(pixel / w) + Math.floor(tap / 3) - 1;
  out[i] = x >= 0 && x < w && y >= 0 && y < h ? src[y * w + x] : 0;
});

export const projectRows = kernel((rows: readonly vec4f[], axes: readonly vec4f[], out: f32[], count: i32) => {
  const row = rows[globalId.x];
  for (let k = 0; k < count; k++) out[globalId.x * count + k] = Math.max(dot(row, axes[k]), 0);
});

export const rowSoftmax = kernel((scores: readonly f32[], out: f32[], columns: i32) => {
  const start = globalId.x * columns;
  let largest = scores[start];
  for (let k = 1; k < columns; k++) largest = Math.max(largest, scores[start + k]);
  let sum = 0;
  for (let k = 0; k < columns; k++) sum += Math.exp(scores[start + k] - largest);
  for (let k = 0; k < columns; k++) out[start + k] = Math.exp(scores[start + k] - largest) / sum;
});

export const upsample = kernel((src: readonly f32[], dst: f32[], w: i32, h: i32, factor: i32) => {
  const { x, y } = globalId;
  if (x >= w * factor || y >= h * factor) return;
  dst[y * w * factor + x] = src[Math.floor(y / factor) * w + Math.floor(x / factor)];
});
