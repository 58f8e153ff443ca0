import { f32 } from 'typekernel';
import { diffusedAt } from '../../samples/stencil/main.js';
import { diffuse } from '../../samples/stencil/stencil.kernel.js';
import type { Bench } from '../harness.js';
import { fastestWgsl, timeAlike } from './compare.js';
import { expectEach, randomFloats } from './data.js';
import { handWritten } from './hand-written.js';

const RATE = 0.2;
// prettier-ignore
const SHAPES = [[16, 16], [32, 8], [64, 4], [256, 1]];

export default async function spreadHeat(bench: Bench): Promise<void> {
  const { gpu, elements } = bench;
  const width = bench.small ? 256 : 8192;
  const height = elements / width;
  const cells = randomFloats(elements, 9);
  const [heat, next] = [gpu.buffer(f32, cells), gpu.buffer(f32, elements)];
  const byHand = SHAPES.map(([columns, rows]) => {
    const code = `
      @group(0) @binding(0) var<storage> heat: array<f32>;
      @group(0) @binding(1) var<storage, read_write> next: array<f32>;
      @group(0) @binding(2) var<uniform> size: vec2u;
      @group(0) @binding(3) var<uniform> rate: f32;
      @compute @workgroup_size(${columns}, ${rows}) fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x >= size.x || id.y >= size.y) { return; }
        let i = id.y * size.x + id.x;
        if (id.x > 0u && id.y > 0u && id.x < size.x - 1u && id.y < size.y - 1u) {
          next[i] = heat[i] + rate * (heat[i - 1u] + heat[i + 1u] + heat[i - size.x] + heat[i + size.x] - 4.0 * heat[i]);
        } else {
          next[i] = heat[i];
        }
      }`;
    const resources = [heat, next, Uint32Array.of(width, height), Float32Array.of(RATE)];
    return [
      `WGSL, workgroup ${columns} × ${rows}`,
      handWritten(gpu, code, resources, [width / columns, height / rows]),
    ] as const;
  });
  // This step meets every row and every column.
  const check = async (): Promise<void> =>
    expectEach(await next.read(), (i) => diffusedAt(cells, i, width, RATE), 1e-6, 31);
  const times = await timeAlike(
    bench,
    { reset: () => gpu.clear(next), check },
    {
      ours: () => gpu.run(diffuse, { threads: [width, height] }, heat, next, width, height, RATE),
      ...Object.fromEntries(byHand),
    },
  );
  for (const buffer of [heat, next]) buffer.dispose();
  bench.report('5-point stencil, 8192 × 4096', times.ours, ...fastestWgsl(times), 1.03);
}
