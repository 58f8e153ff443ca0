// What the optimising passes cost or gain on a software GPU: each kernel built with and without them.
import { readFileSync } from 'node:fs';
import { createDevice, f32, type AnyBuffer, type Device } from 'typekernel';
import { useSwiftShader } from '../test/support/backends.js';
import { loadKernels } from '../test/support/compile.js';
import { expectEach, randomFloats } from './gpu/data.js';
import type { Row } from './harness.js';
import { tableOf } from './table.js';

type Kernels = Awaited<ReturnType<typeof loadKernels>>;

/** Gives what runs the work once, and the buffer that it writes. */
type Start = (gpu: Device, kernels: Kernels, threads: number) => [run: () => void, output: AnyBuffer];

const WORKS: Record<string, [path: string, start: Start]> = {
  Add: [
    'samples/add/add.kernel.ts',
    (gpu, { add }, threads) => {
      const [a, b, sum] = [1, 2, 3].map((seed) => gpu.buffer(f32, randomFloats(threads, seed)));
      return [() => gpu.run<[number[], number[], number[]]>(add, { threads }, a, b, sum), sum];
    },
  ],
  'Curl-noise particles': [
    'samples/particles/particles.kernel.ts',
    (gpu, { advance, Particle }, threads) => {
      const particles = gpu.buffer(Particle, threads);
      particles.writeBytes(randomFloats(8 * threads, 4));
      return [() => gpu.run<never[]>(advance, { threads }, ...([particles, 7, 1 / 1024] as never[])), particles];
    },
  ],
};

useSwiftShader();
const gpu = await createDevice({ backend: 'webgpu' });
const marker = gpu.buffer(f32, 1);
const rows: Row[] = [];
for (const [name, [path, start]] of Object.entries(WORKS)) {
  const source = readFileSync(path, 'utf8');
  const builds = [
    await loadKernels(source, { targets: ['wgsl'] }),
    await loadKernels(source, { targets: ['wgsl'], optimize: false }),
  ];
  for (const threads of [1_000, 30_000, 500_000, 2 ** 21]) {
    const versions = builds.map((kernels) => start(gpu, kernels, threads));
    for (const [run] of versions) run();
    const [ours, plain] = await Promise.all(
      versions.map(async ([, output]) => new Float32Array(await output.readBytes())),
    );
    expectEach(ours, (i) => plain[i], 1e-5);

    const runs = Math.ceil(100_000 / threads);
    const least = [Infinity, Infinity];
    for (let round = 0; round < 15; round++) {
      for (const [k, [run]] of versions.entries()) {
        const began = performance.now();
        for (let iteration = 0; iteration < runs; iteration++) run();
        await marker.read();
        least[k] = Math.min(least[k], (performance.now() - began) / runs);
      }
    }
    const work = `${name}, ${threads.toLocaleString('en')}`;
    rows.push({ work, milliseconds: least[0], against: 'optimize: false', againstMilliseconds: least[1] });
    for (const [, output] of versions) output.dispose();
  }
}
console.log(`${(gpu.raw as GPUDevice).adapterInfo.description}\n\n${tableOf(rows)}`);
gpu.dispose();
