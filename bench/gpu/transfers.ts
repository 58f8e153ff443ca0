import { u32, vec3f } from 'typekernel';
import { Particle } from '../../samples/particles/particles.kernel.js';
import type { Bench } from '../harness.js';
import { expectEach, expectSame, randomWords } from './data.js';

export default async function transfers(bench: Bench): Promise<void> {
  await moveWords(bench);
  await moveStructs(bench);
}

async function moveWords(bench: Bench): Promise<void> {
  const { gpu, raw, elements } = bench;
  const words = randomWords(elements, 12);
  const size = words.byteLength;
  const buffer = gpu.buffer(u32, elements);
  const plain = raw.createBuffer({
    size,
    usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
  });
  const staging = raw.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const results: Uint32Array[] = [];
  const times = await bench.timeOnHost({
    write() {
      buffer.write(words);
      return raw.queue.onSubmittedWorkDone();
    },
    rawWrite() {
      raw.queue.writeBuffer(plain, 0, words);
      return raw.queue.onSubmittedWorkDone();
    },
    read: async () => (results[0] = await buffer.read()),
    async rawRead() {
      const encoder = raw.createCommandEncoder();
      encoder.copyBufferToBuffer(plain, 0, staging, 0, size);
      raw.queue.submit([encoder.finish()]);
      await staging.mapAsync(GPUMapMode.READ);
      results[1] = new Uint32Array(staging.getMappedRange().slice(0));
      staging.unmap();
    },
  });
  for (const result of results) expectSame(result, words);
  buffer.dispose();
  for (const each of [plain, staging]) each.destroy();
  bench.report('Upload of 128 MiB', times.write, 'Raw WebGPU', times.rawWrite, 1.2);
  bench.report('Read of 128 MiB', times.read, 'Raw WebGPU', times.rawRead, 1.2);
}

async function moveStructs(bench: Bench): Promise<void> {
  const count = bench.small ? 1_000 : 1_000_000;
  const particles = Array.from({ length: count }, (_, i) => ({
    pos: vec3f(i, 1, 2),
    vel: vec3f(3, -i, 4),
    life: i / 2,
  }));
  const [ours, byHand] = [bench.gpu.buffer(Particle, count), bench.gpu.buffer(Particle, count)];
  const results: Particle[][] = [];
  const times = await bench.timeOnHost(
    {
      pack: () => ours.write(particles),
      packByHand() {
        const floats = new Float32Array(8 * count);
        for (let i = 0, at = 0; i < count; i++, at += 8) {
          const { pos, vel, life } = particles[i];
          floats[at] = pos.x;
          floats[at + 1] = pos.y;
          floats[at + 2] = pos.z;
          floats[at + 4] = vel.x;
          floats[at + 5] = vel.y;
          floats[at + 6] = vel.z;
          floats[at + 7] = life;
        }
        byHand.writeBytes(floats);
      },
      unpack: async () => (results[0] = await ours.read()),
      async unpackByHand() {
        const floats = new Float32Array(await byHand.readBytes());
        const vectorAt = (at: number): vec3f => vec3f(floats[at], floats[at + 1], floats[at + 2]);
        results[1] = particles.map((_, i) => ({
          pos: vectorAt(8 * i),
          vel: vectorAt(8 * i + 4),
          life: floats[8 * i + 7],
        }));
      },
    },
    3,
  );
  const digest = ({ pos, vel, life }: Particle): number =>
    pos.x + 3 * pos.y + 5 * pos.z + 7 * vel.x + 11 * vel.y + 13 * vel.z + 17 * life;
  for (const result of results) expectEach(result.map(digest), (i) => digest(particles[i]));
  for (const buffer of [ours, byHand]) buffer.dispose();
  bench.report('Write of a million structs', times.pack, 'A loop written for that struct', times.packByHand);
  bench.report('Read of a million structs', times.unpack, 'A loop written for that struct', times.unpackByHand);
}
