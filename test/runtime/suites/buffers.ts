import { describe, expect, test } from 'vitest';
import { bool, f16, f32, i32, mat3x3f, u32, vec2u, vec3f, vec3h, type Device } from 'typekernel';
import { contents, expectEach, expectThrow, range, withDevice, type Open } from './helpers.js';
import { add, Body, Everything, fill, neighbours, Pair, plus, push } from './kernels.kernel.js';

export function bufferTests(open: Open) {
  describe('buffers', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));

    test('start zeroed, and read as the typed array of their scalar', async () => {
      expect(await gpu.buffer(f32, 2).read()).toEqual(new Float32Array(2));
      expect(await gpu.buffer(i32, [-1, 2 ** 31 - 1]).read()).toEqual(new Int32Array([-1, 2 ** 31 - 1]));
      expect(await gpu.buffer(u32, new Uint8Array([1, 255])).read()).toEqual(new Uint32Array([1, 255]));
      expect(await gpu.buffer(bool, [true, false]).read()).toEqual([true, false]);
    });

    test('may be empty', async () => {
      const [empty, out] = [gpu.buffer(i32, []), gpu.buffer(i32, 2)];
      gpu.clear(empty);
      gpu.copy(empty, out.subarray(2));
      gpu.run(fill, { threads: 2 }, empty, 7);
      gpu.run(plus, { threads: 2 }, empty, out, 5);
      expect([await contents(empty), await contents(out), await contents(gpu.buffer(Body, 0))]).toEqual([
        [],
        [5, 5],
        [],
      ]);
    });

    test('pad vectors and matrices, given one by one or as a typed array', async () => {
      const points = gpu.buffer(vec3f, new Float32Array([1, 2, 3, 4, 5, 6]));
      expect([...new Float32Array(await points.readBytes())]).toEqual([1, 2, 3, 0, 4, 5, 6, 0]);
      points.write([vec3f(7, 8, 9)], 1);
      expect((await points.read())[1].add(1)).toEqual(vec3f(8, 9, 10));

      const frame = mat3x3f(1, 2, 3, 4, 5, 6, 7, 8, 9);
      const frames = gpu.buffer(mat3x3f, [frame, range(9, (k) => k + 1)]);
      expect([...new Float32Array(await frames.readBytes(), 48)]).toEqual([1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0]);
      expect(await frames.read()).toEqual([frame, frame]);
    });

    test('hold nested structs', async () => {
      const bodies = [1, 2].map((k) => ({ pos: vec3f(k, 2, 3), mass: 0.5, id: 4e9 + k }));
      const value = { flag: true, cell: vec2u(5, 6), frame: mat3x3f(1, 2, 3, 4, 5, 6, 7, 8, 9), bodies, größe: -7 };
      const buffer = gpu.buffer(Everything, [value]);
      expect(Everything.offsets).toEqual({ flag: 0, cell: 8, frame: 16, bodies: 64, größe: 128 });
      const words = new Uint32Array(await buffer.readBytes());
      expect([words.length, words[0], words[3], words[(64 + 32 + 16) / 4], words[32]]).toEqual([
        36,
        1,
        6,
        4e9 + 2,
        -7 >>> 0,
      ]);
      expect(await buffer.read()).toEqual([value]);
    });

    test('take structs of one scalar type as a typed array', async () => {
      const pairs = gpu.buffer(Pair, new Float32Array([1, 2, 3, 4, 5, 6, 7, 8]));
      expect(await pairs.read(1)).toEqual([{ first: 5, second: vec3f(6, 7, 8) }]);
    });

    test('write and read parts', async () => {
      const buffer = gpu.buffer(i32, range(6));
      buffer.write(new Int32Array([9, 8, 7, 6]).subarray(1, 3), 2);
      buffer.writeBytes(new Uint8Array([0, 1, 0, 0]), 20);
      expect([...(await buffer.read(1))]).toEqual([1, 8, 7, 4, 256]);
      expect([...(await buffer.read(2, 1))]).toEqual([8]);
    });

    test('copy and clear', async () => {
      const [from, to] = [
        gpu.buffer(i32, range(6)),
        gpu.buffer(
          i32,
          range(6, () => 9),
        ),
      ];
      gpu.copy(from.subarray(1, 4), to.subarray(2, 5));
      gpu.clear(from.subarray(3, 5));
      expect([await contents(from), await contents(to)]).toEqual([
        [0, 1, 2, 0, 0, 5],
        [9, 9, 1, 2, 3, 9],
      ]);
    });

    test('hold f16, which may start and end inside a word', async () => {
      const model = range(9, (k) => k + 0.5);
      const [halves, other] = [
        gpu.buffer(f16, model),
        gpu.buffer(
          f16,
          range(9, (k) => -k - 1),
        ),
      ];
      halves.write([20, 21], 1);
      gpu.clear(halves.subarray(4, 5));
      gpu.copy(other.subarray(2, 5), halves.subarray(5, 8));
      expect(await halves.read()).toEqual(new Float32Array([0.5, 20, 21, 3.5, 0, -3, -4, -5, 8.5]));
      expect([...(await halves.read(3, 3))]).toEqual([3.5, 0, -3]);
      expect(await gpu.buffer(vec3h, [[1, 2, 3]]).read()).toEqual([vec3h(1, 2, 3)]);
    });

    test.each([1, 3, 63, 64, 65])('a subarray at element %i is all that a kernel sees', async (start) => {
      const [from, to] = [
        gpu.buffer(
          i32,
          range(80, (k) => k + 1),
        ),
        gpu.buffer(
          i32,
          range(80, () => -1),
        ),
      ];
      gpu.run(neighbours, { threads: 5 }, from.subarray(start, start + 3), to.subarray(1).subarray(start, start + 3));
      const seen = [start + 2, (start + 1) * 100 + start + 3, (start + 2) * 100].map((value) => value + 30000);
      expect(await contents(to)).toEqual(range(80, (k) => seen[k - start - 1] ?? -1));
    });

    test('a subarray of structs', async () => {
      const bodies = gpu.buffer(
        Body,
        range(4).map((id) => ({ pos: [id, 0, 0], mass: 1, id })),
      );
      gpu.run(push, { threads: 4 }, bodies.subarray(1, 3), [0, 5, 0]);
      expect((await bodies.read()).map(({ pos, id }) => [pos.x, pos.y, id])).toEqual([
        [0, 0, 0],
        [1, 5, 1],
        [2, 5, 2],
        [3, 0, 3],
      ]);
    });

    test('one buffer may be read twice', async () => {
      const [values, sum] = [gpu.buffer(f32, [1, 2, 3]), gpu.buffer(f32, 2)];
      gpu.run(add, { threads: 2 }, values, values.subarray(1), sum);
      expect(await contents(sum)).toEqual([3, 5]);
    });

    test('a raw handle can be wrapped again, as another type', async () => {
      const floats = gpu.buffer(f32, [1, 2]);
      const bits = gpu.wrap(i32, floats.raw);
      expectThrow(() => gpu.run(plus, { threads: 1 }, bits, gpu.wrap(i32, floats.raw), 0), 'aliased', /from and to/);
      gpu.run(fill, { threads: 1 }, bits, 0x40400000);
      bits.dispose();
      expect(await contents(floats)).toEqual([3, 2]);
    });

    test('a long range of f16 moves by one element', async () => {
      const [from, to] = [
        gpu.buffer(
          f16,
          range(10_001, (k) => k % 2000),
        ),
        gpu.buffer(f16, 10_001),
      ];
      gpu.copy(from.subarray(0, 9999), to.subarray(1, 10_000));
      expectEach(await to.read(), 10_001, (k) => (k > 0 && k < 10_000 ? (k - 1) % 2000 : 0));
    });

    test('disposing a subarray leaves its buffer', async () => {
      const buffer = gpu.buffer(i32, [1, 2]);
      buffer.subarray(1).dispose();
      expect(await contents(buffer)).toEqual([1, 2]);
    });
  });
}
