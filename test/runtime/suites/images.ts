import { describe, expect, test } from 'vitest';
import { f32, type Device, type ImageFormat } from 'typekernel';
import { contents, range, withDevice, type Open } from './helpers.js';
import { firstRed, mirror, numberVoxels } from './kernels.kernel.js';

export const FORMATS: [ImageFormat, new (values: number[]) => ArrayLike<number>, (k: number) => number][] = [
  ['rgba8unorm', Uint8Array, (k) => 255 - k],
  ['rgba8snorm', Int8Array, (k) => k - 100],
  ['rgba8uint', Uint8Array, (k) => 255 - k],
  ['rgba8sint', Int8Array, (k) => k - 128],
  ['rgba16uint', Uint16Array, (k) => 65535 - k],
  ['rgba16sint', Int16Array, (k) => k - 32768],
  ['rgba16float', Float32Array, (k) => k / 4 - 9],
  ['rgba32uint', Uint32Array, (k) => 2 ** 32 - 1 - k],
  ['rgba32sint', Int32Array, (k) => k - 2 ** 31],
  ['rgba32float', Float32Array, (k) => k / 3 - 9],
  ['r32uint', Uint32Array, (k) => 2 ** 32 - 1 - k],
  ['r32sint', Int32Array, (k) => k - 2 ** 31],
  ['r32float', Float32Array, (k) => k / 3 - 9],
  ['r8unorm', Uint8Array, (k) => 255 - k],
  ['rg8unorm', Uint8Array, (k) => 255 - k],
  ['r16float', Float32Array, (k) => k / 4 - 9],
  ['rg16float', Float32Array, (k) => k / 4 - 9],
  ['rg32float', Float32Array, (k) => k / 3 - 9],
  ['bgra8unorm', Uint8Array, (k) => 255 - k],
  ['rgba8unorm-srgb', Uint8Array, (k) => 2 * k],
];

export function imageTests(open: Open) {
  describe('images', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));

    test.each(FORMATS)('%s keeps its texels, in two dimensions and in three', async (format, Texels, channel) => {
      const channels = format.search(/\d/);
      const [flat, solid] = [range(5 * 3 * channels, channel), range(5 * 3 * 2 * channels, channel)];
      expect(await gpu.image(format, [5, 3], flat).read()).toEqual(new Texels(flat));
      const volume = gpu.image(format, [5, 3, 2]);
      const blank = volume.read();
      volume.write(solid);
      expect([volume.width, volume.height, volume.depth]).toEqual([5, 3, 2]);
      expect([await blank, await volume.read()]).toEqual([new Texels(solid.map(() => 0)), new Texels(solid)]);
    });

    test('a write waits for the runs before it', async () => {
      const [from, to] = [gpu.image('rgba8unorm', [2, 1], range(8)), gpu.image('rgba8unorm', [2, 1])];
      gpu.run(mirror, { threads: [2, 1] }, from, to);
      from.write(range(8, () => 0));
      expect(await contents(to)).toEqual([4, 5, 6, 7, 0, 1, 2, 3]);
    });

    test('rows run from the top, and layers from the front', async () => {
      const volume = gpu.image('r32float', [2, 2, 2]);
      gpu.run(numberVoxels, { threads: [2, 2, 2] }, volume);
      expect(await contents(volume)).toEqual([0, 1, 10, 11, 100, 101, 110, 111]);
    });

    test('a texture parameter takes any float or normalised format', async () => {
      const out = gpu.buffer(f32, 2);
      gpu.run(firstRed, { threads: 1 }, gpu.image('rgba8unorm', [1, 1], [255, 0, 0, 0]), out);
      gpu.run(firstRed, { threads: 1 }, gpu.image('r32float', [1, 1], [2.5]), out.subarray(1));
      expect(await contents(out)).toEqual([1, 2.5]);
    });

    test('tuning leaves an image as it was', async () => {
      const volume = gpu.image('r32float', [1, 1, 2], [7, 8]);
      await gpu.tune(numberVoxels, { threads: [1, 1, 2] }, volume);
      expect(await contents(volume)).toEqual([7, 8]);
    });
  });
}
