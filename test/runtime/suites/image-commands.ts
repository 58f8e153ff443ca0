import { describe, expect, test } from 'vitest';
import { f32, u32, vec3f, vec4f, type Device } from 'typekernel';
import { contents, expectThrow, range, withDevice, type Open } from './helpers.js';
import { brighten, fromLastLevel, halve, redAtLevel } from './images.kernel.js';
import { mirror } from './kernels.kernel.js';

export function imageCommandTests(open: Open) {
  describe('images', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));
    const one = { threads: 1 };

    test.each([
      ['r8unorm', 1],
      ['rg16float', 2],
      ['rgba32float', 4],
    ] as const)('regions of %s are read, written, copied and cleared', async (format, channels) => {
      const spread = (texels: number[]) => texels.flatMap((value) => range(channels, () => value));
      const [a, b] = [gpu.image(format, [3, 3, 2], spread(range(18))), gpu.image(format, [3, 2], { layers: 2 })];
      const before = contents(a.region([1, 1], [2, 2, 2]).region([1, 0], [1, 2, 2]));
      a.region([0, 1, 1], [2, 2]).write(spread([50, 51, 52, 53]));
      gpu.copy(a.region([1, 1], [2, 2, 2]), b.region([0, 0], [2, 2, 2]));
      gpu.clear(b.region([0, 1], [3, 1]));
      expect(await before).toEqual(spread([5, 8, 14, 17]));
      expect(await contents(b)).toEqual(spread([4, 5, 0, 0, 0, 0, 51, 14, 0, 53, 17, 0]));
      expect(await contents(b.region([3, 0], [0, 2]))).toEqual([]);
    });

    test.each([3, 16])('%i texels wide copy to and from buffers, at any offset', async (width) => {
      const data = range(4 * width * 2);
      const [floats, image] = [gpu.buffer(f32, [-1, ...data]), gpu.image('rgba32float', [width, 2])];
      const [vectors, column] = [gpu.buffer(vec4f, width * 2), gpu.buffer(f32, 9)];
      gpu.copy(floats.subarray(1), image);
      gpu.copy(image, vectors);
      gpu.copy(image.region([1, 0], [1, 2]), column.subarray(1));
      expect([...new Float32Array(await vectors.readBytes())]).toEqual(data);
      expect(await contents(column)).toEqual([0, 4, 5, 6, 7, ...range(4, (k) => 4 * width + 4 + k)]);

      const [bytes, words] = [gpu.image('r8unorm', [3, 2], range(6)), gpu.buffer(u32, [0, 0xffffffff])];
      gpu.copy(bytes, words);
      expect(await contents(words)).toEqual([0x03020100, 0xffff0504]);
    });

    test('mip levels are means of the areas that they cover, in linear light', async () => {
      const odd = gpu.image('r32float', [5, 2], { levels: 'all' });
      odd.write([0, 10, 20, 30, 40, 10, 20, 30, 40, 50]);
      const layers = gpu.image('rgba8unorm-srgb', [2, 1], { layers: 2, levels: 2 });
      layers.write([0, 0, 0, 0, 197, 197, 0, 102, ...range(8, () => 77)]);
      const solid = gpu.image('r16float', [2, 1, 4], { levels: 'all' });
      solid.write(range(8));
      for (const image of [odd, layers, solid]) gpu.generateMipmaps(image);
      const rounded = async (image: Parameters<typeof contents>[0]) =>
        (await contents(image)).map((x) => +x.toFixed(3));
      expect([odd.levels, await rounded(odd.level(1)), await rounded(odd.level(2))]).toEqual([3, [13, 37], [25]]);
      expect(await contents(layers.level(1))).toEqual([144, 144, 0, 51, 77, 77, 77, 77]);
      expect([await contents(solid.level(1)), await contents(solid.level(2))]).toEqual([[1.5, 5.5], [3.5]]);
    });

    test('a kernel fills one level from another, and later runs see each change', async () => {
      const [image, twin] = range(2).map(() => gpu.image('r32float', [4, 1], { levels: 3 }));
      const out = gpu.buffer(f32, 4);
      image.write([1, 2, 3, 4]);
      gpu.run(redAtLevel, one, image, 2, out);
      for (const level of [1, 2]) gpu.run(halve, { threads: 2 }, image.level(level - 1), image.level(level));
      gpu.run(redAtLevel, one, image, 1.5, out.subarray(1));
      gpu.copy(image, twin);
      gpu.clear(image);
      gpu.run(redAtLevel, one, twin, 2, out.subarray(2));
      gpu.run(redAtLevel, one, image, 2, out.subarray(3));
      expect(await contents(out)).toEqual([0, 151, 201, 0]);
      expectThrow(() => gpu.run(fromLastLevel, one, image, image.level(1)), 'aliased', /from holds the level that to/);
      const level = image.level(1);
      image.dispose();
      expectThrow(() => level.write([0, 0]), 'disposed', /is disposed/);
    });

    test('wrapping `raw` gives the same texels, which outlast the wrapper', async () => {
      const image = gpu.image('rgba8unorm', [2, 1], range(8));
      const wrapped = gpu.wrapImage(image.raw, { format: 'rgba8unorm', size: [2, 1] });
      gpu.run(brighten, one, wrapped);
      expectThrow(() => gpu.run(mirror, one, image, wrapped), 'aliased', /share memory/);
      wrapped.dispose();
      expect(await contents(image)).toEqual([51, 52, 53, 54, 4, 5, 6, 7]);
      expectThrow(() => gpu.wrapImage(image.raw, { size: [1, 2] }), 'argument', /is 2 × 1 rgba8unorm, not 1 × 2/);
    });

    test('a graph has transient images, which share memory, and takes images as inputs', async () => {
      let source = gpu.image('rgba8unorm', [2, 1], range(8));
      const [out, mean] = [gpu.image('rgba8unorm', [2, 1]), gpu.buffer(u32, 1)];
      using graph = await gpu.graph((g) => {
        const [a, b, c, unused] = range(4).map(() => g.transient('rgba8unorm', [2, 1]));
        const pyramid = g.transient('rgba8unorm', [2, 1], { levels: 2 });
        g.copy(
          g.input(() => source),
          a,
        );
        g.run(mirror, { threads: 2 }, a, b);
        g.run(brighten, { threads: 2 }, b);
        g.clear(c);
        g.clear(unused);
        g.copy(b.region([0, 0], [1, 1]), c.region([1, 0], [1, 1]));
        g.copy(c, out);
        g.copy(b, pyramid);
        g.generateMipmaps(pyramid);
        g.copy(pyramid.level(1), mean);
        expectThrow(() => g.copy(g.transient('rgba8unorm', [2, 1]), out), 'graph', /nothing has written/);
        expectThrow(() => a.raw, 'foreign', /only inside its graph/);
      });
      expect([graph.dropped, graph.memory]).toEqual([['clear'], { logical: 36, physical: 28 }]);
      expect(await contents(out)).toEqual(range(8, () => 0));
      graph.run();
      source = gpu.image(
        'rgba8unorm',
        [2, 1],
        range(8, (k) => 10 * k),
      );
      const first = contents(out);
      graph.run();
      expect([await first, await contents(out)]).toEqual([
        [0, 0, 0, 0, 55, 56, 57, 58],
        [0, 0, 0, 0, 91, 101, 111, 121],
      ]);
      expect([...new Uint8Array(await mean.readBytes())]).toEqual([71, 81, 91, 101]);
    });

    test('what does not fit is refused, with the reason', () => {
      const any: any = gpu;
      const [image, floats] = [gpu.image('rgba8unorm', [2, 2]), gpu.image('rgba32float', [1, 1])];
      const refusals: [() => unknown, RegExp][] = [
        [() => image.region([1, 1], [2, 1]), /does not fit in \[2,2,1\]/],
        [() => image.region([-1, 0], [1, 1]), /origin must be a whole number/],
        [() => image.level(1), /level must be a whole number from 0 to 0/],
        [() => any.copy(image, floats), /to must be 2 × 2 rgba8unorm, not 1 × 1 rgba32float/],
        [() => gpu.copy(image, gpu.buffer(u32, 5)), /must hold 16 bytes/],
        [() => gpu.copy(gpu.buffer(f32, 4), image), /must hold integers.*converts nothing/],
        [() => gpu.copy(gpu.buffer(vec3f, 1), floats), /with no padding/],
        [() => any.copy(image, [1]), /an image or a plain buffer/],
        [() => gpu.generateMipmaps(image), /has one level/],
        [() => gpu.image('r8unorm', [4, 4], { levels: 4 }), /from 1 to 3/],
        [() => gpu.image('r8unorm', [4, 2], { cube: true }), /6 square layers/],
        [() => any.image('r8unorm', [4, 4], { mipmaps: true }), /levels, layers, cube/],
        [
          () => any.run(redAtLevel, one, gpu.image('r8unorm', [1, 1], { layers: 1 }), 0, gpu.buffer(f32, 1)),
          /2D float/,
        ],
        [() => any.present(gpu.image('r32uint', [1, 1]), {}), /2D float or norm image/],
        [() => any.present(image, 'canvas'), /must be a canvas/],
        [() => gpu.wrapImage({}), /GPUTexture|WebGLTexture|ArrayBuffer/],
      ];
      for (const [call, message] of refusals) expectThrow(call, 'argument', message);
      expectThrow(() => gpu.copy(image, image), 'aliased', /share memory/);
    });
  });
}
