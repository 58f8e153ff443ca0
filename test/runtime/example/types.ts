// Never run: tsc must accept each line, or reject it where that is expected.
import { bool, f16, f32, i32, u32, vec3f, vec4f, type AnyBuffer, type Device } from 'typekernel';
import {
  Body,
  fill,
  firstRed,
  mirror,
  numberVoxels,
  Pair,
  plus,
  push,
  tally,
  weigh,
} from '../suites/kernels.kernel.js';

export async function calls(gpu: Device): Promise<unknown[]> {
  const one = { threads: 1 };
  const [ints, floats, words] = [gpu.buffer(i32, 1), gpu.buffer(f32, 1), gpu.buffer(u32, 1)];
  const [picture, volume] = [gpu.image('rgba8unorm', [1, 1]), gpu.image('r32float', [1, 1, 1])];

  gpu.run(tally, { threads: words }, ints, words);
  gpu.run(push, one, gpu.buffer(Body, 1), vec3f(1, 2, 3));
  gpu.run(firstRed, one, picture, floats);
  gpu.run(numberVoxels, one, volume);
  // @ts-expect-error a count of the wrong scalar
  gpu.run(fill, { threads: ints }, ints, 1);
  // @ts-expect-error another struct
  gpu.run(push, one, gpu.buffer(Pair, 1), [0, 0, 0]);
  // @ts-expect-error f16 for f32
  gpu.run(firstRed, one, picture, gpu.buffer(f16, 1));
  // @ts-expect-error a longer vector
  gpu.copy(gpu.buffer(vec3f, 1), gpu.buffer(vec4f, 1));
  // @ts-expect-error a missing field
  gpu.run(weigh, one, { pos: [0, 0, 0], mass: 1 }, floats);
  // @ts-expect-error another format
  gpu.run(mirror, one, picture, gpu.image('rgba16float', [1, 1]));
  // @ts-expect-error another dimension
  gpu.run(numberVoxels, one, gpu.image('r32float', [1, 1]));
  // @ts-expect-error integers cannot be sampled
  gpu.run(firstRed, one, gpu.image('r32uint', [1, 1]), floats);

  await gpu.graph((graph) => {
    const amount = graph.input(() => 1);
    graph.run(
      plus,
      graph.input(() => ({ threads: [1, 2] })),
      graph.input(() => ints),
      graph.transient(i32, 1),
      amount,
    );
    graph.run(
      push,
      one,
      gpu.buffer(Body, 1),
      graph.input(() => [0, 1, 0]),
    );
    const flag = graph.input(() => true);
    // @ts-expect-error an input of the wrong type
    graph.run(fill, one, ints, flag);
    // @ts-expect-error an input means nothing outside a graph
    gpu.run(fill, one, ints, amount);
  });

  const mixed: AnyBuffer[] = [ints, gpu.buffer(Body, 1)];
  const flags: boolean[] = await gpu.buffer(bool, [true]).read();
  const bodies: Body[] = await gpu.buffer(Body, 1).read();
  const bytes: Uint8Array = await picture.read();
  const halves: Float32Array = await gpu.buffer(f16, 1).read();
  return [mixed, flags, bodies, bytes, halves];
}
