import { vec4f } from 'typekernel';
import { accelerationOf } from '../../samples/nbody/main.js';
import { accelerate } from '../../samples/nbody/nbody.kernel.js';
import type { Bench } from '../harness.js';
import { timeAlike } from './compare.js';
import { expectEach, randomFloats } from './data.js';
import { handWritten, linearLaunch } from './hand-written.js';

const SOFTENING = 0.01;

export default async function attractBodies(bench: Bench): Promise<void> {
  const { gpu } = bench;
  const threads = bench.small ? 512 : 2 ** 17;
  const numbers = randomFloats(4 * threads, 8).map((value, at) => (at % 4 === 3 ? value / threads : value));
  const [bodies, accelerations] = [gpu.buffer(vec4f, numbers), gpu.buffer(vec4f, threads)];
  const { head, workgroups } = linearLaunch(threads, 256);
  const code = `
    @group(0) @binding(0) var<storage> bodies: array<vec4f>;
    @group(0) @binding(1) var<storage, read_write> accelerations: array<vec4f>;
    @group(0) @binding(2) var<uniform> softening: f32;
    var<workgroup> tile: array<vec4f, 256>;
    ${head}
      let point = bodies[i].xyz;
      var sum = vec3f();
      for (var start = 0u; start < arrayLength(&bodies); start += 256u) {
        tile[local] = bodies[start + local];
        workgroupBarrier();
        for (var k = 0u; k < 256u; k++) {
          let body = tile[k];
          let offset = body.xyz - point;
          let closeness = inverseSqrt(dot(offset, offset) + softening);
          sum += offset * (body.w * closeness * closeness * closeness);
        }
        workgroupBarrier();
      }
      accelerations[i] = vec4f(sum, 0.0);
    }`;
  const right = (at: number): number => accelerationOf(numbers, at >> 2, at & 3, SOFTENING);
  const check = async (): Promise<void> =>
    expectEach(new Float32Array(await accelerations.readBytes()), right, 1e-3, threads / 32 + 1);
  const times = await timeAlike(
    bench,
    { reset: () => gpu.clear(accelerations), check },
    {
      ours: () => gpu.run(accelerate, { threads }, bodies, accelerations, SOFTENING),
      wgsl: handWritten(gpu, code, [bodies, accelerations, Float32Array.of(SOFTENING)], workgroups),
    },
  );
  for (const buffer of [bodies, accelerations]) buffer.dispose();
  bench.report('Tiled N-body, 2¹⁷', times.ours, 'WGSL, workgroup 256', times.wgsl, 1.03);
}
