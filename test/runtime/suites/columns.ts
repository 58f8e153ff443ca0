import { describe, expect, test } from 'vitest';
import { columns, f32, u32, vec3f, type Device } from 'typekernel';
import { reduce, sort } from 'typekernel/primitives';
import { addIds, age, ageStructs, fillRows, Particle, Particles, reverseRows, Row, Sample } from './columns.kernel.js';
import { contents, expectRejection, expectThrow, range, withDevice, type Open } from './helpers.js';

const particle = (id: number): Particle => ({
  pos: vec3f(id, 1, 2),
  life: 10 * id,
  id,
  alive: id % 2 === 0,
  trail: [{ step: id }, { step: -id - 1 }],
});
const some = (length: number) => range(length).map(particle);
const row = (n: number, a = n) => ({ ...Object.fromEntries([...'abcdefghijkl'].map((name) => [name, n])), a }) as Row;

export function columnTests(open: Open) {
  describe('columns', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));

    test('read and write are those of an array of structs', async () => {
      const particles = gpu.buffer(columns(Particle), some(4));
      particles.write([particle(8), particle(9)], 1);
      const reading = particles.read();
      particles.write([particle(7)]);
      expect(await reading).toEqual([0, 8, 9, 3].map(particle));
      expect(await particles.read(2, 1)).toEqual([particle(9)]);
      expect(await gpu.buffer(particles.type, 2).read()).toEqual(await gpu.buffer(Particle, 2).read());
      expect(await gpu.buffer(Particles, []).read()).toEqual([]);
    });

    test('a column is a plain buffer over one field', async () => {
      const particles = gpu.buffer(Particles, some(3));
      expect(await particles.column('life').read()).toEqual(Float32Array.of(0, 10, 20));
      expect(await particles.column('alive').read()).toEqual([true, false, true]);
      expect(await particles.column('pos').read(1, 1)).toEqual([vec3f(1, 1, 2)]);
      expect(await particles.column('trail').read(2)).toEqual([particle(2).trail]);
      expect(particles.subarray(1).column('pos')).toMatchObject({ byteOffset: 16, byteLength: 32 });
      particles.column('id').write([5, 6, 7]);
      particles.column('id').dispose();
      gpu.run(addIds, { threads: 3 }, particles.column('life'), particles.column('id'));
      expect((await particles.read()).map(({ life }) => life)).toEqual([5, 16, 27]);
    });

    test('primitives take columns', async () => {
      const particles = gpu.buffer(Particles, [3, 1, 2].map(particle));
      const total = gpu.buffer(f32, 1);
      reduce(gpu, particles.column('life'), total);
      sort(gpu, particles.column('life'), { values: particles.column('id') });
      expect(await contents(total)).toEqual([60]);
      expect(await contents(particles.column('id'))).toEqual([1, 2, 3]);
    });

    test('subarrays are run on, copied and cleared', async () => {
      const [particles, other] = [gpu.buffer(Particles, some(5)), gpu.buffer(Particles, 3)];
      gpu.run(age, { threads: 5 }, particles.subarray(1, 3), 1);
      gpu.copy(particles.subarray(2, 4), other.subarray(1));
      gpu.clear(particles.subarray(4));
      expect(await contents(particles.column('life'))).toEqual([0, 9, 19, 30, 0]);
      expect(await other.read()).toEqual([(await particles.read())[4], { ...particle(2), life: 19 }, particle(3)]);
    });

    test('a field of f16 may start and end inside a word', async () => {
      const samples = gpu.buffer(columns(Sample), 4);
      samples.write([{ level: 0.5, count: 1 }], 1);
      expect(await samples.read(1, 2)).toEqual([
        { level: 0.5, count: 1 },
        { level: 0, count: 0 },
      ]);
    });

    test('a kernel may touch more columns than there are bindings, in subarrays too', async () => {
      const [rows, reversed] = [gpu.buffer(columns(Row), 4), gpu.buffer(columns(Row), [row(1), row(2), row(3)])];
      await gpu.prepare(fillRows, reverseRows);
      gpu.run(fillRows, { threads: 2 }, rows.subarray(1), 7);
      gpu.run(reverseRows, { threads: 9 }, rows.subarray(0, 3), reversed.subarray(1));
      gpu.run(reverseRows, { threads: 9 }, rows.subarray(4), reversed.subarray(3));
      await gpu.tune(fillRows, { threads: 4 }, rows, 99);
      expect(await rows.read()).toEqual([row(0), row(7), row(7, 8), row(0)]);
      expect(await reversed.read()).toEqual([row(1), row(7, 8), row(7)]);
    });

    test("work on them goes into a caller's encoder", async () => {
      if (gpu.backend !== 'webgpu') return expectThrow(() => gpu.record({} as never), 'unsupported', /Only webgpu/);
      const [rows, reversed, kept] = range(3).map(() => gpu.buffer(columns(Row), 2));
      const raw = gpu.raw as GPUDevice;
      const encoder = raw.createCommandEncoder();
      const recorder = gpu.record(encoder);
      recorder.run(fillRows, { threads: 2 }, rows, 3);
      recorder.run(reverseRows, { threads: 2 }, rows, reversed);
      recorder.copy(reversed, kept);
      recorder.clear(rows);
      expect(await kept.read()).toEqual([row(0), row(0)]);
      raw.queue.submit([encoder.finish()]);
      expect(await kept.read()).toEqual([row(3, 4), row(3)]);
      expect(await rows.read()).toEqual([row(0), row(0)]);
    });

    test('graphs take them as transients, as inputs and in passes', async () => {
      const outputs = [gpu.buffer(columns(Row), 2), gpu.buffer(columns(Row), 2)];
      let [frame, reads] = [0, 0];
      const seen: number[] = [];
      using graph = await gpu.graph((builder) => {
        const [filled, copied, unused] = range(3).map(() => builder.transient(columns(Row), 2));
        const output = builder.input(() => (reads++, outputs[frame]));
        builder.clear(unused);
        builder.run(
          fillRows,
          { threads: 2 },
          filled,
          builder.input(() => 5 + frame),
        );
        builder.copy(filled, copied);
        builder.run(reverseRows, { threads: 2 }, copied, output);
        builder.pass({ reads: [copied] }, (_, resolve) => void seen.push(resolve(copied).column('a').byteLength));
      });
      for (reads = 0; frame < 2; frame++) graph.run();
      expect(await outputs[0].read()).toEqual([row(5, 6), row(5)]);
      expect(await outputs[1].read()).toEqual([row(6, 7), row(6)]);
      expect({ reads, seen }).toEqual({ reads: 2, seen: [8, 8] });
      expect(graph.dropped).toContain('clear');
    });

    test('a graph refuses to read a column that nothing has written', async () => {
      const to = gpu.buffer(columns(Row), 2);
      const building = gpu.graph((builder) =>
        builder.run(reverseRows, { threads: 2 }, builder.transient(to.type, 2), to),
      );
      await expectRejection(building, 'graph', /from\.a.* a transient that nothing has written/);
    });

    test('a buffer of the other layout is an error that says so', () => {
      const [inColumns, structs]: any[] = [gpu.buffer(Particles, 2), gpu.buffer(Particle, 2)];
      const [one, rows] = [{ threads: 1 }, gpu.buffer(columns(Row), 2) as any];
      const mistakes: [() => unknown, RegExp][] = [
        [
          () => gpu.run(age, one, structs, 1),
          /age: particles must be a buffer of columns.*buffer\(columns\(Particle\)/,
        ],
        [
          () => gpu.run(ageStructs, one, inColumns, 1),
          /ageStructs: particles must be a plain buffer, not one of columns/,
        ],
        [() => gpu.run(age, one, rows, 1), /age: particles must hold columns of \{ pos/],
        [() => (gpu.run as any)(age, one, inColumns), /age: dt is missing/],
        [() => (gpu.run as any)(age, one, inColumns, 1, 2), /age takes 2 arguments, not 3/],
        [() => gpu.run(age, one, inColumns, 'x' as any), /age: dt must be a number/],
        [() => gpu.copy(inColumns, structs), /copy: to must be a buffer of columns/],
        [() => gpu.copy(structs, inColumns), /copy: to must be a plain buffer/],
        [() => gpu.copy(inColumns, gpu.buffer(Particles, 3)), /copy: to must hold 2 elements, not 3/],
        [() => reduce(gpu, inColumns, gpu.buffer(f32, 1)), /must be a plain buffer.*column\(name\)/],
        [() => inColumns.raw, /column\(name\)/],
        [() => inColumns.column('lfie'), /no column "lfie". The columns are pos, life/],
        [() => inColumns.write(some(2), 1), /The data ends at/],
        [() => inColumns.write([{ ...particle(1), life: 'x' }]), /data\[0\].life must be a number/],
        [() => gpu.buffer(Particles, -1), /length must be a whole number/],
        [() => gpu.wrap(Particles as any, structs.raw), /columns/],
        [() => columns(u32 as any), /columns takes a struct type/],
      ];
      for (const [work, message] of mistakes) expectThrow(work, 'argument', message);
    });

    test('shared and disposed memory is refused, and nothing changes', async () => {
      const [rows, other] = [gpu.buffer(columns(Row), [row(1), row(2)]), gpu.buffer(columns(Row), 2)];
      expectThrow(() => gpu.run(reverseRows, { threads: 2 }, rows, rows), 'aliased', /from\.a and to\.a share memory/);
      const column = other.column('l');
      other.dispose();
      expectThrow(() => gpu.run(reverseRows, { threads: 2 }, other, rows), 'disposed', /reverseRows: from\.a/);
      await expectRejection(column.read(), 'disposed', /disposed/);
      await expectRejection(other.read(), 'disposed', /disposed/);
      rows.subarray(1).dispose();
      expect(await rows.read()).toEqual([row(1), row(2)]);
    });
  });
}

/** Never called: TypeScript refuses these. */
export function wrongTypes(gpu: Device) {
  // @ts-expect-error -- a plain buffer is not columns
  gpu.run(age, { threads: 1 }, gpu.buffer(Particle, 1), 1);
  // @ts-expect-error -- nor the reverse
  gpu.run(ageStructs, { threads: 1 }, gpu.buffer(Particles, 1), 1);
  // @ts-expect-error -- columns of another struct
  gpu.run(age, { threads: 1 }, gpu.buffer(columns(Row), 1), 1);
  // @ts-expect-error -- there is no such field
  gpu.buffer(Particles, 1).column('mass');
}
