// Images that a WebGPU renderer shares.
import { describe, expect, test } from 'vitest';
import { f32, type Device } from 'typekernel';
import { findBackend } from '../support/backends.js';
import { contents, expectThrow, withDevice } from './suites/helpers.js';
import { brighten, redAtLevel } from './suites/images.kernel.js';
import { mirror } from './suites/kernels.kernel.js';

const [COPY_SRC, TEXTURE_BINDING, RENDER_ATTACHMENT] = [0x1, 0x4, 0x10];
const one = { threads: 1 };

for (const name of ['webgpu', 'webgpu-compatibility'] as const) {
  const open = await findBackend(name);
  describe.skipIf(!open)(name, () => {
    let [gpu, raw] = [] as unknown as [Device, GPUDevice];
    withDevice(open!, (device) => ([gpu, raw] = [device, device.raw as GPUDevice]));

    function paint(encoder: GPUCommandEncoder, texture: GPUTexture, clearValue: number[]) {
      const view = texture.createView();
      encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store', clearValue }] }).end();
      return encoder;
    }

    test("work on `raw` keeps its order with the caller's, in an encoder and in a graph too", async () => {
      const [image, first] = [gpu.image('rgba8unorm', [1, 1]), gpu.image('rgba8unorm', [1, 1])];
      const texture = image.raw as GPUTexture;
      gpu.run(brighten, one, image);
      const encoder = raw.createCommandEncoder();
      gpu.record(encoder).copy(image, first);
      paint(encoder, texture, [0.4, 0, 0, 0]);
      gpu.record(encoder).run(brighten, one, image);
      expect(await contents(first)).toEqual([0, 0, 0, 0]);
      raw.queue.submit([encoder.finish()]);
      expect([await contents(first), await contents(image)]).toEqual([
        [51, 51, 51, 51],
        [153, 51, 51, 51],
      ]);

      using graph = await gpu.graph((g) => {
        const target = g.transient('rgba8unorm', [1, 1]);
        g.pass({ writes: [target] }, (into, resolve) => paint(into!, resolve(target).raw as GPUTexture, [0, 1, 0, 1]));
        g.run(mirror, one, target, image);
      });
      graph.run();
      expect(await contents(image)).toEqual([0, 255, 0, 255]);
    });

    test('a render target with no storage usage can be stored to, and is never destroyed', async () => {
      const usage = COPY_SRC | TEXTURE_BINDING | RENDER_ATTACHMENT;
      const texture = raw.createTexture({ format: 'rgba8unorm', size: [2, 1], usage });
      const image = gpu.wrapImage(texture);
      raw.queue.submit([paint(raw.createCommandEncoder(), texture, [0.2, 0, 0, 0]).finish()]);
      gpu.run(brighten, one, image);
      expectThrow(() => gpu.clear(image), 'argument', /lacks the usage COPY_DST/);
      image.dispose();
      expect(await contents(gpu.wrapImage(texture))).toEqual([102, 51, 51, 51, 51, 0, 0, 0]);
    });

    test.each(['depth16unorm', 'depth24plus', 'depth32float'] as const)('%s is read as floats', async (format) => {
      const texture = raw.createTexture({ format, size: [1, 1], usage: TEXTURE_BINDING | RENDER_ATTACHMENT });
      const encoder = raw.createCommandEncoder();
      const depth = { depthLoadOp: 'clear', depthStoreOp: 'store', depthClearValue: 0.25 } as const;
      encoder
        .beginRenderPass({ colorAttachments: [], depthStencilAttachment: { view: texture.createView(), ...depth } })
        .end();
      raw.queue.submit([encoder.finish()]);
      const [image, out] = [gpu.wrapImage(texture), gpu.buffer(f32, 1)];
      gpu.run(redAtLevel, one, image, 0, out);
      for (const source of [out, image]) expect((await contents(source))[0]).toBeCloseTo(0.25, 4);
    });
  });
}
