import { describe, expect, test } from 'vitest';
import { createDevice, type Device } from 'typekernel';
import { contents, expectThrow, range, withDevice } from './suites/helpers.js';
import { brighten } from './suites/images.kernel.js';

const PIXELS = [255, 0, 0, 255, 0, 128, 0, 255, 0, 0, 255, 255, 9, 8, 7, 255];
const TRANSLUCENT = [200, 100, 50, 3, 200, 100, 50, 128, 10, 20, 30, 255, 90, 80, 70, 0];
/** No colour is above its alpha, so these might be premultiplied. */
const DARK = [3, 2, 1, 3, 100, 50, 25, 128, 10, 20, 30, 255, 0, 0, 0, 0];

const swapped = (pixels: number[]) => pixels.map((_, k) => pixels[k % 2 ? k : k ^ 2]);

const frameOf = (format: VideoPixelFormat, bytes: number[], more = {}) =>
  new VideoFrame(new Uint8Array(bytes), { format, codedWidth: 2, codedHeight: 2, timestamp: 0, ...more });

/** What the canvas shows. */
function shown(source: HTMLCanvasElement | OffscreenCanvas) {
  const context = new OffscreenCanvas(source.width, source.height).getContext('2d')!;
  context.drawImage(source, 0, 0);
  return [...context.getImageData(0, 0, source.width, source.height).data];
}

const farthest = (a: number[], b: number[]) => Math.max(...b.map((value, k) => Math.abs(a[k] - value)));

const imageData = (pixels = PIXELS) => new ImageData(new Uint8ClampedArray(pixels), 2, 2);

function canvas() {
  const element = Object.assign(document.createElement('canvas'), { width: 2, height: 2 });
  element.getContext('2d')!.putImageData(imageData(), 0, 0);
  return element;
}

const loaded = async (attributes: Partial<HTMLImageElement>) => {
  const image = Object.assign(new Image(), attributes);
  await image.decode();
  return image;
};

// Its size on the page is not its own.
const element = () => loaded({ src: canvas().toDataURL(), width: 50, height: 50 });

const SOURCES: [string, () => TexImageSource | Promise<TexImageSource>][] = [
  ['ImageData', imageData],
  ['a canvas', canvas],
  ['an ImageBitmap', () => createImageBitmap(imageData())],
  ['an image element', element],
  ['a video frame', () => new VideoFrame(canvas(), { timestamp: 0 })],
  [
    'a frame whose fourth bytes are unused',
    () =>
      frameOf(
        'RGBX',
        PIXELS.map((byte, k) => (k % 4 === 3 ? k : byte)),
      ),
  ],
  [
    'ImageData of floats',
    () =>
      new ImageData(
        (globalThis as any).Float16Array.from(PIXELS, (byte: number) => byte / 255),
        2,
        2,
        { pixelFormat: 'rgba-float16' } as ImageDataSettings,
      ),
  ],
];

for (const backend of ['webgpu', 'webgl2', 'cpu'] as const) {
  describe(`pictures on ${backend}`, () => {
    let gpu: Device;
    withDevice(
      () => createDevice({ backend }),
      (device) => (gpu = device),
    );

    test.each(SOURCES)('%s', async (_, make) => {
      const source = await make();
      const [made, written] = [gpu.image('rgba8unorm', source), gpu.image('rgba8unorm', [2, 2])];
      written.write(source);
      const [curved, blueFirst] = [gpu.image('rgba8unorm-srgb', source), gpu.image('bgra8unorm', source)];
      if ('close' in source) source.close();
      expect([made.width, await contents(made), await contents(written)]).toEqual([2, PIXELS, PIXELS]);
      expect([await contents(curved), await contents(blueFirst)]).toEqual([PIXELS, swapped(PIXELS)]);
    });

    test('colours are not multiplied by alpha', async () => {
      const bitmap = (premultiplyAlpha: PremultiplyAlpha) =>
        createImageBitmap(imageData(TRANSLUCENT), { premultiplyAlpha });
      expect(await contents(gpu.image('rgba8unorm', await bitmap('none')))).toEqual(TRANSLUCENT);
      const rounded = await contents(gpu.image('rgba8unorm', await bitmap('premultiply')));
      expect(farthest(rounded.slice(4), TRANSLUCENT.slice(4, 12))).toBeLessThanOrEqual(1);
    });

    const read = async (frame: VideoFrame) => {
      const image = gpu.image('rgba8unorm', frame);
      frame.close();
      return contents(image);
    };

    test("a frame's translucent pixels keep their colours", async () => {
      for (const pixels of [TRANSLUCENT, DARK]) {
        const bitmap = await createImageBitmap(imageData(pixels), { premultiplyAlpha: 'none' });
        expect(await read(frameOf('RGBA', pixels))).toEqual(pixels);
        expect(await read(frameOf('BGRA', swapped(pixels)))).toEqual(pixels);
        expect(await read(new VideoFrame(bitmap, { timestamp: 0 }))).toEqual(pixels);
      }
      const visibleRect = { x: 1, y: 0, width: 1, height: 2 };
      expect(await read(frameOf('RGBA', TRANSLUCENT, { visibleRect }))).toEqual([200, 100, 50, 128, 90, 80, 70, 0]);

      const [planes, alphas] = [
        [126, 126, 126, 126, 100, 160],
        [3, 128, 255, 0],
      ];
      const opaque = await read(frameOf('I420', planes));
      const texels = await read(frameOf('I420A', [...planes, ...alphas]));
      expect(texels.filter((_, k) => k % 4 === 3)).toEqual(alphas);
      // The browser's conversions of YUV differ among themselves.
      expect(
        farthest(
          texels.map((byte, k) => (k % 4 === 3 ? 255 : byte)),
          opaque,
        ),
      ).toBeLessThanOrEqual(3);
    });

    test('frames that follow each other share the WebGL context that reads them', async () => {
      const { prototype } = OffscreenCanvas;
      const { getContext } = prototype;
      let opened = 0;
      prototype.getContext = function (this: OffscreenCanvas, kind: any, options: any): any {
        if (kind === 'webgl2') opened++;
        return getContext.call(this, kind, options);
      };
      const reads = range(20).map(() => read(frameOf('RGBA', DARK)));
      prototype.getContext = getContext;
      expect(await Promise.all(reads)).toEqual(reads.map(() => DARK));
      expect(opened).toBeLessThanOrEqual(1);
    });

    test('a frame of a premultiplied picture is not multiplied again', async () => {
      const context = new OffscreenCanvas(2, 2).getContext('2d', { willReadFrequently: true })!;
      context.putImageData(imageData(TRANSLUCENT), 0, 0);
      const image = await loaded({ src: URL.createObjectURL(await context.canvas.convertToBlob()) });
      for (const source of [context.canvas, image, await createImageBitmap(image)])
        expect(await read(new VideoFrame(source, { timestamp: 0 }))).toEqual(shown(context.canvas));
    });

    test.each(['viewBox="0 0 4 1"', '', 'width="20"', 'width="20" height="10"'])(
      'an SVG with <svg %s>',
      async (size) => {
        const shapes = '<rect width="100%" height="100%" fill="red"/><rect width="50%" height="100%" fill="blue"/>';
        const text = `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${shapes}</svg>`;
        const src = URL.createObjectURL(new Blob([text], { type: 'image/svg+xml' }));
        for (const svg of [await loaded({ src }), await loaded({ src, width: 7, height: 9 })]) {
          const { naturalWidth: width, naturalHeight: height } = svg;
          const row = range(width).flatMap((x) => (x < width / 2 ? [0, 0, 255, 255] : [255, 0, 0, 255]));
          expect(await contents(gpu.image('rgba8unorm', svg).region([0, height - 1], [width, 1]))).toEqual(row);
        }
      },
    );

    test('an image element keeps its colours at any size on the page, and is whole at any density', async () => {
      const straight = new OffscreenCanvas(2, 2);
      const bitmap = await createImageBitmap(imageData(TRANSLUCENT), { premultiplyAlpha: 'none' });
      straight.getContext('bitmaprenderer')!.transferFromImageBitmap(bitmap);
      const src = URL.createObjectURL(await straight.convertToBlob());
      expect(await contents(gpu.image('rgba8unorm', await loaded({ src, width: 9 })))).toEqual(TRANSLUCENT);
      const dense = gpu.image('rgba8unorm', await loaded({ srcset: `${canvas().toDataURL()} 2x` }));
      expect(farthest(await contents(dense), [66, 34, 66, 255])).toBeLessThanOrEqual(1);
    });

    test('a playing video gives its current frame', async () => {
      const source = Object.assign(document.createElement('canvas'), { width: 16, height: 16 });
      const paint = () => Object.assign(source.getContext('2d')!, { fillStyle: '#5a5a5a' }).fillRect(0, 0, 16, 16);
      paint();
      const video = Object.assign(document.createElement('video'), { muted: true, srcObject: source.captureStream() });
      paint();
      await video.play();
      const gray = range(4 * 16 * 16, (k) => (k % 4 === 3 ? 255 : 0x5a));
      expect(farthest(await contents(gpu.image('rgba8unorm', video)), gray)).toBeLessThanOrEqual(2);
    });

    test('a frame has its display size, whatever its pixel format', async () => {
      const gray = frameOf('NV12', [126, 126, 126, 126, 128, 128], { displayWidth: 4, displayHeight: 2 });
      const texels = await contents(gpu.image('rgba8unorm', gray));
      gray.close();
      expect(
        farthest(
          texels,
          range(32, (k) => (k % 4 === 3 ? 255 : 128)),
        ),
      ).toBeLessThanOrEqual(1);
      expectThrow(() => gpu.image('rgba8unorm', gray), 'argument', /is not closed/);
    });

    test('a picture fills a region, a face or a slice, in order with kernels', async () => {
      const wide = gpu.image('rgba8unorm', [3, 2]);
      gpu.run(brighten, { threads: [3, 2] }, wide);
      wide.region([1, 0], [2, 2]).write(canvas());
      gpu.run(brighten, { threads: 1 }, wide);
      expect(await contents(wide)).toEqual([
        102,
        102,
        102,
        102,
        ...PIXELS.slice(0, 8),
        51,
        51,
        51,
        51,
        ...PIXELS.slice(8),
      ]);
      for (const image of [gpu.image('rgba8unorm', [2, 2], { cube: true }), gpu.image('rgba8unorm', [2, 2, 6])]) {
        for (const face of range(6)) image.region([0, 0, face], [2, 2]).write(canvas());
        image.region([0, 0, 3], [2, 2]).write(range(16));
        expect(await contents(image)).toEqual(range(6).flatMap((face) => (face === 3 ? range(16) : PIXELS)));
      }
      for (const blank of [
        new OffscreenCanvas(3, 2),
        Object.assign(document.createElement('canvas'), { width: 3, height: 2 }),
      ]) {
        wide.write(range(24));
        wide.region([0, 0], [2, 2]).write(canvas());
        wide.write(blank);
        expect(await contents(wide)).toEqual(range(24, () => 0));
      }
    });

    test('present shows each format on any canvas, from the top', () => {
      const [fresh, flat, offscreen] = [document.createElement('canvas'), canvas(), new OffscreenCanvas(1, 1)];
      flat.getContext('2d')!.scale(3, 3);
      const images = [
        gpu.image('rgba8unorm', [2, 2], PIXELS),
        gpu.image('rgba8unorm-srgb', [2, 2], PIXELS),
        gpu.image('bgra8unorm', imageData()),
        gpu.image('bgra8unorm-srgb', imageData()),
        gpu.image(
          'rgba32float',
          [2, 2],
          PIXELS.map((byte) => (byte === 255 ? 9 : byte / 255)),
        ),
      ];
      for (const target of [fresh, flat, offscreen]) {
        for (const image of images) {
          gpu.present(image, target);
          expect(shown(target)).toEqual(PIXELS);
        }
        gpu.present(gpu.image('rgba8unorm', [1, 1], [200, 100, 50, 128]), target);
        expect([target.width, farthest(shown(target), [200, 100, 50, 128]) <= 1]).toEqual([1, true]);
      }
      const taken = document.createElement('canvas');
      taken.getContext('bitmaprenderer');
      expectThrow(() => gpu.present(images[0], taken), 'argument', /another renderer's context/);
    });

    test('a picture of another size, or with none yet, is refused', () => {
      expectThrow(() => gpu.image('rgba8unorm', [4, 1]).write(canvas()), 'argument', /2 wide, not 4/);
      expectThrow(() => gpu.image('rgba8unorm', document.createElement('video')), 'argument', /has loaded/);
      expectThrow(() => gpu.image('rgba8unorm', new Image()), 'argument', /has loaded/);
      expectThrow(() => gpu.image('rgba8unorm', new Blob() as never), 'argument', /createImageBitmap/);
      if (backend !== 'cpu')
        expectThrow(() => gpu.image('rgba8unorm', gpu.image('r8unorm', [1, 1]).raw as never), 'argument', /wrapImage/);
    });
  });
}
