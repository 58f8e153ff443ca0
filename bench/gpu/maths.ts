// Sines and sampling, with and without `fastMath`, beside the GPU's own instructions.
import { vec4f, type AnyKernel, type Kernel } from 'typekernel';
import { sampled, type Picture } from '../../test/conformance/sampled.js';
import type { Bench, Contender } from '../harness.js';
import { fastestWgsl } from './compare.js';
import { expectEach, randomWords } from './data.js';
import { handWritten } from './hand-written.js';
import { exact, fast } from './maths.kernel.js';

interface Work {
  readonly name: string;
  readonly kernel: keyof typeof exact;
  readonly steps: number;
  readonly picture?: Picture;
  readonly repeats?: boolean;
  /** The term of step `k` for the thread at `uv`, in WGSL and in JavaScript. The result is their mean. */
  readonly wgsl: string;
  readonly term: (u: number, v: number, k: number) => number[];
  readonly atMost: number;
}

// prettier-ignore
const SHAPES = [[8, 8], [16, 8], [16, 16], [32, 8]];

function pictureOf(size: number[]): Picture {
  const texels = size.reduce((a, b) => a * b);
  return { image: 'rgba8unorm', size, data: new Uint8Array(randomWords(texels, 5).buffer) };
}

function allWork(side: number): Work[] {
  const [flat, solid] = [pictureOf([side, side]), pictureOf([side / 8, side / 8, side / 8])];
  const blur = (name: string, kernel: Work['kernel'], steps: number, repeats = false): Work => ({
    name,
    kernel,
    steps,
    repeats,
    picture: flat,
    wgsl: 'textureSampleLevel(picture, linear, uv * (1.0 + f32(k) * 0.002), 0.0)',
    term: (u, v, k) =>
      sampled(flat, [u * (1 + k * 0.002), v * (1 + k * 0.002)], { address: repeats ? 'repeat' : 'clamp' }),
    atMost: 3,
  });
  const march = (name: string, kernel: Work['kernel'], channels: string, picture = solid): Work => ({
    name,
    kernel,
    steps: 32,
    picture,
    wgsl: `textureSampleLevel(picture, linear, at, 0.0).${channels}; at += step`,
    term: (u, v, k) => {
      const texel = sampled(picture, [0.9 * u + (0.1 * k) / 32, 0.9 * v + (0.05 * k) / 32, k / 32]);
      return [...channels].map((channel) => texel['xyzw'.indexOf(channel)]);
    },
    atMost: 3,
  });
  return [
    {
      name: 'Loop of Math.sin and Math.cos',
      kernel: 'waves',
      steps: 64,
      wgsl: 'sin(uv.x * f32(k)) * cos(uv.y + f32(k))',
      term: (u, v, k) => new Array<number>(4).fill(Math.sin(u * k) * Math.cos(v + k)),
      atMost: 4,
    },
    blur('One bilinear sample a thread', 'clampedBlur', 1),
    blur('16 bilinear samples, clamped', 'clampedBlur', 16),
    blur('16 bilinear samples, repeated', 'repeatedBlur', 16, true),
    march('32 trilinear samples, colours', 'colours', 'xyzw'),
    march('32 trilinear samples, one channel', 'density', 'xxxx'),
    march('32 trilinear samples, a texel a thread', 'colours', 'xyzw', pictureOf([side, side, 8])),
  ];
}

function obviousWgsl({ picture, wgsl }: Work, [columns, rows]: number[]): string {
  const textures = `
    @group(0) @binding(2) var picture: texture_${picture?.size.length}d<f32>;
    @group(0) @binding(3) var linear: sampler;`;
  return `
    struct Params { side: u32, steps: i32 }
    @group(0) @binding(0) var<storage, read_write> out: array<vec4f>;
    @group(0) @binding(1) var<uniform> params: Params;
    ${picture ? textures : ''}
    @compute @workgroup_size(${columns}, ${rows}) fn main(@builtin(global_invocation_id) id: vec3u) {
      if (id.x >= params.side || id.y >= params.side) { return; }
      let uv = (vec2f(id.xy) + 0.5) / f32(params.side);
      let step = vec3f(0.1, 0.05, 1.0) / f32(params.steps);
      var at = vec3f(uv * 0.9, 0.0);
      var sum = ${picture ? 'vec4f()' : '0.0'};
      for (var k = 0; k < params.steps; k++) { sum += ${wgsl}; }
      out[id.y * params.side + id.x] = vec4f(sum / f32(params.steps));
    }`;
}

function rawTexture(device: GPUDevice, { size, data }: Picture): GPUTexture {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({
    format: 'rgba8unorm',
    dimension: size.length === 3 ? '3d' : '2d',
    size,
    usage,
  });
  device.queue.writeTexture(
    { texture },
    data as Uint8Array<ArrayBuffer>,
    { bytesPerRow: 4 * size[0], rowsPerImage: size[1] },
    size,
  );
  return texture;
}

export default async function timeMaths(bench: Bench): Promise<void> {
  const { gpu, raw } = bench;
  const side = bench.small ? 64 : 2048;
  const out = gpu.buffer(vec4f, side * side);
  for (const work of allWork(side)) {
    const { picture, steps } = work;
    const right = (index: number): number => {
      const [u, v] = [(index >> 2) % side, Math.floor((index >> 2) / side)].map((at) => (at + 0.5) / side);
      return Array.from({ length: steps }, (_, k) => work.term(u, v, k)[index & 3]).reduce((a, b) => a + b) / steps;
    };
    const checked = (run: Contender['run'], tolerance: number): Contender => ({
      run,
      reset: () => gpu.clear(out),
      check: async () => expectEach(new Float32Array(await out.readBytes()), right, tolerance, 4 * side + 5),
    });
    // The kernels' own coordinates are rounded, which moves a sample of noise by up to the side times 2⁻²³.
    const [close, rough] = picture ? [5e-4, 1e-2] : [1e-5, 1e-3];

    const images = picture ? [gpu.image('rgba8unorm', picture.size as [number, number], picture.data)] : [];
    const ours = (kernel: AnyKernel) => () =>
      gpu.run(kernel as Kernel<never[]>, { threads: [side, side] }, ...([...images, out, steps] as never[]));
    const address = work.repeats ? 'repeat' : 'clamp-to-edge';
    const sampler = raw.createSampler({
      minFilter: 'linear',
      magFilter: 'linear',
      addressModeU: address,
      addressModeV: address,
    });
    const textures = picture ? [rawTexture(raw, picture)] : [];
    const resources = [out, Uint32Array.of(side, steps), ...textures, ...(picture ? [sampler] : [])];
    const byHand = SHAPES.map((shape) => {
      const run = handWritten(gpu, obviousWgsl(work, shape), resources, [side / shape[0], side / shape[1]]);
      return [`WGSL, workgroup ${shape.join(' × ')}`, checked(run, rough)] as const;
    });
    const times = await bench.time({
      exact: checked(ours(exact[work.kernel]), close),
      fast: checked(ours(fast[work.kernel]), rough),
      ...Object.fromEntries(byHand),
    });
    bench.report(work.name, times.exact, ...fastestWgsl(times), work.atMost);
    bench.report(`${work.name}, fastMath`, times.fast, ...fastestWgsl(times), 1.05);
    for (const image of images) image.dispose();
    for (const texture of textures) texture.destroy();
  }
  out.dispose();
}
