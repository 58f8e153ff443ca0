import { columns, f32 } from 'typekernel';
import type { Bench } from '../harness.js';
import { ageByHand, ageColumns, ageStructs, Spark } from './columns.kernel.js';
import { expectSame, randomFloats } from './data.js';

const DT = 1 / 8;

export default async function updateOneField(bench: Bench): Promise<void> {
  const { gpu } = bench;
  const threads = bench.elements / 4;
  const before = randomFloats(threads, 6);
  const after = before.map((life) => life - DT);
  const [sparks, structs, lives] = [
    gpu.buffer(columns(Spark), threads),
    gpu.buffer(Spark, threads),
    gpu.buffer(f32, threads),
  ];

  const [words, word] = [Spark.stride / 4, Spark.offsets.life / 4];
  const inStructs = new Float32Array(threads * words);
  before.forEach((life, index) => (inStructs[index * words + word] = life));
  const times = await bench.time({
    ours: {
      reset: () => sparks.column('life').write(before),
      run: () => gpu.run(ageColumns, { threads }, sparks, DT),
      check: async () => expectSame(await sparks.column('life').read(), after),
    },
    byHand: {
      reset: () => lives.write(before),
      run: () => gpu.run(ageByHand, { threads }, lives, DT),
      check: async () => expectSame(await lives.read(), after),
    },
    structs: {
      reset: () => structs.writeBytes(inStructs),
      run: () => gpu.run(ageStructs, { threads }, structs, DT),
      async check() {
        const all = new Float32Array(await structs.readBytes());
        expectSame(
          after.map((_, index) => all[index * words + word]),
          after,
        );
      },
    },
  });
  const name = 'One field of 2²³ 64-byte structs, in columns';
  bench.report(name, times.ours, 'That field in an array of its own', times.byHand, 1.1);
  bench.report(name, times.ours, 'An array of structs', times.structs);
  for (const buffer of [sparks, structs, lives]) buffer.dispose();
}
