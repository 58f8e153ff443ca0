import { describe, expect, test } from 'vitest';
import { createDevice, type Device } from 'typekernel';
import { contents, expectThrow, withDevice } from './suites/helpers.js';

const PIXELS = [255, 0, 0, 255, 0, 128, 0, 255, 0, 0, 255, 255, 9, 8, 7, 255];

const imageData = () => new ImageData(new Uint8ClampedArray(PIXELS), 2, 2);

function canvas() {
  const element = Object.assign(document.createElement('canvas'), { width: 2, height: 2 });
  element.getContext('2d')!.putImageData(imageData(), 0, 0);
  return element;
}

async function element() {
  // Its size on the page is not its own.
  const image = Object.assign(new Image(50, 50), { src: canvas().toDataURL() });
  await image.decode();
  return image;
}

const SOURCES: [string, () => TexImageSource | Promise<TexImageSource>][] = [
  ['ImageData', imageData],
  ['a canvas', canvas],
  ['an ImageBitmap', () => createImageBitmap(imageData())],
  ['an image element', element],
  ['a video frame', () => new VideoFrame(canvas(), { timestamp: 0 })],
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
      if ('close' in source) source.close();
      expect([made.width, await contents(made), await contents(written)]).toEqual([2, PIXELS, PIXELS]);
    });

    test('a picture of another size, or with none yet, is refused', () => {
      expectThrow(() => gpu.image('rgba8unorm', [4, 1]).write(canvas()), 'argument', /2 wide, not 4/);
      expectThrow(() => gpu.image('rgba8unorm', document.createElement('video')), 'argument', /has loaded/);
    });
  });
}
