import { describe, expect, test } from 'vitest';
import { columns, i16, i8, u16, u8, type Device } from 'typekernel';
import { mapBytes, recolours, Rgb, shades, Unit } from '../../conformance/narrow.kernel.js';
import { expectThrow, range, withDevice, type Open } from './helpers.js';

const BYTES = Uint8Array.from(range(9000, (k) => k * 37 + (k >> 8)));

export function narrowTests(open: Open) {
  describe('8- and 16-bit integers', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));

    test('have no padding, and read as their typed arrays', async () => {
      expect([u8.stride, i16.stride, Rgb.stride, Unit.offsets.colour, Unit.stride]).toEqual([1, 2, 3, 1, 48]);
      expect(await gpu.buffer(u8, Uint8ClampedArray.of(0, 255, 7)).read()).toEqual(Uint8Array.of(0, 255, 7));
      expect(await gpu.buffer(i8, [-128]).read()).toEqual(Int8Array.of(-128));
      expect(await gpu.buffer(u16, 3).read()).toEqual(new Uint16Array(3));
      expect(await gpu.buffer(i16, Int8Array.of(-1, 5)).read()).toEqual(Int16Array.of(-1, 5));
      expectThrow(() => gpu.buffer(u8, [1, 256]), 'argument', /data\[1\].*8-bit integer/);
      expectThrow(
        () => gpu.run(mapBytes, { threads: 1 }, gpu.buffer(i8, 1) as never, gpu.buffer(u8, 1)),
        'argument',
        /of u8, not of i8/,
      );
    });

    test('are written, copied, cleared and read from any byte to any other', async () => {
      const model = new Uint8Array(9000);
      const [source, buffer] = [gpu.buffer(u8, BYTES), gpu.buffer(u8, 9000)];
      gpu.copy(source.subarray(2, 8500), buffer.subarray(301, 8799));
      model.set(BYTES.subarray(2, 8500), 301);
      for (let k = 0; k < 48; k++) {
        const [at, from, length] = [17 * k + (k >> 2), 3 * k, [1, 2, 3, 4, 6, 9, 13][k % 7]];
        const part = BYTES.subarray(from, from + length);
        if (k % 3 === 0) buffer.write(part, at);
        else if (k % 3 === 1) gpu.copy(source.subarray(from, from + length), buffer.subarray(at, at + length));
        else gpu.clear(buffer.subarray(at, at + length));
        model.set(k % 3 === 2 ? new Uint8Array(length) : part, at);
      }
      expect(await buffer.read()).toEqual(model);
      expect(await buffer.read(303, 6)).toEqual(model.slice(303, 309));
    });

    test('a kernel sees just the subarray, wherever in a word it starts and ends', async () => {
      const [source, buffer, model] = [gpu.buffer(u8, BYTES), gpu.buffer(u8, BYTES), BYTES.slice()];
      for (let k = 0; k < 16; k++) {
        const [at, from, length] = [80 * k + (k & 3), k >> 2, 1 + ((5 * k) % 23)];
        gpu.run(mapBytes, { threads: 24 }, source.subarray(from), buffer.subarray(at, at + length));
        model.set(
          BYTES.subarray(from, from + length).map((x) => x * 3 + 1),
          at,
        );
        gpu.run(shades, { threads: [11, 3] }, source.subarray(from), buffer.subarray(at + 29, at + 62), 11, 3);
        model.set(
          BYTES.subarray(from, from + 33).map((x, i) => x + Math.floor(i / 11)),
          at + 29,
        );
        // Between scatters, so that WebGL2 must bring the bytes beside these up to date.
        buffer.write([k], at + 62);
        model[at + 62] = k;
      }
      expect(await buffer.read()).toEqual(model);
    });

    test('in columns and in a graph', async () => {
      const pixels = gpu.buffer(
        columns(Rgb),
        range(5).map((k) => ({ r: (100 * k) & 255, g: 200, b: 1 })),
      );
      const out = gpu.buffer(u8, 7);
      const graph = await gpu.graph((graph) => {
        const middle = graph.transient(u8, 5);
        graph.clear(middle.subarray(0, 1));
        graph.run(recolours, { threads: 3 }, pixels.subarray(1, 4));
        graph.run(mapBytes, { threads: 4 }, pixels.column('r').subarray(1), middle.subarray(1));
        graph.copy(middle, out.subarray(1, 6));
      });
      graph.run();
      expect((await pixels.read()).map(({ r, b }) => [r, b])).toEqual([
        [0, 1],
        [44, -44],
        [144, 112],
        [244, 12],
        [144, 1],
      ]);
      expect([...(await out.read())]).toEqual([0, 0, 133, 177, 221, 177, 0]);
    });
  });
}
