import { describe, expect, onTestFinished, test } from 'vitest';
import { createDevice, f32, u32 } from 'typekernel';
import { contents, expectThrow, range } from '../../runtime/suites/helpers.js';
import { FORMATS } from '../../runtime/suites/images.js';
import { brighten, redAtLevel } from '../../runtime/suites/images.kernel.js';
import { clutter, stateOf } from './interop.js';
import { release, watchedContext } from './watched-context.js';

async function sharedDevice() {
  const { gl, calls, live } = watchedContext();
  onTestFinished(() => release(gl));
  return { gl, calls, live, gpu: await createDevice({ context: gl }) };
}

function drawTo(gl: WebGL2RenderingContext, texture: WebGLTexture, attachment: GLenum = gl.COLOR_ATTACHMENT0) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
}

function pixelOf(gl: WebGL2RenderingContext): number[] {
  const pixel = new Uint8Array(4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return [...pixel];
}

export function textureTests() {
  describe("the caller's textures", () => {
    test('keep their order with draws, even behind a launch that waits', async () => {
      const { gl, gpu } = await sharedDevice();
      const image = gpu.image('rgba8unorm', [2, 1], range(8));
      drawTo(gl, image.raw);
      expect(pixelOf(gl)).toEqual([0, 1, 2, 3]);
      gl.clearColor(0.2, 0.4, 0, 0);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gpu.run(brighten, { threads: gpu.buffer(u32, [1]) }, image);
      expect(pixelOf(gl)).toEqual([102, 153, 51, 51]);
      const before = contents(image);
      gl.clear(gl.COLOR_BUFFER_BIT);
      expect(await before).toEqual([102, 153, 51, 51, 51, 102, 0, 0]);
    });

    test('describe themselves, depths too, and are never deleted', async () => {
      const { gl, gpu } = await sharedDevice();
      const [color, depth] = [gl.createTexture(), gl.createTexture()];
      gl.bindTexture(gl.TEXTURE_2D, color);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RG16F, 2, 1, 0, gl.RG, gl.FLOAT, Float32Array.of(1, 2, 3, 4));
      gl.bindTexture(gl.TEXTURE_2D, depth);
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH24_STENCIL8, 3, 2);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
      const [colors, depths, out] = [gpu.wrapImage(color), gpu.wrapImage(depth), gpu.buffer(f32, 1)];
      drawTo(gl, depth, gl.DEPTH_STENCIL_ATTACHMENT);
      gl.clearDepth(0.25);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      gpu.run(redAtLevel, { threads: 1 }, depths, 0, out);
      expect([colors.format, await contents(colors)]).toEqual(['rg16float', [1, 2, 3, 4]]);
      expect([depths.format, depths.width, depths.height]).toEqual(['depth24plus-stencil8', 3, 2]);
      expect((await out.read())[0]).toBeCloseTo(0.25, 5);
      expectThrow(() => gpu.clear(depths), 'unsupported', /can only be read/);
      expectThrow(() => gpu.wrapImage(color, { size: [4, 4] }), 'argument', /is 2 × 1 rg16float/);
      gpu.dispose();
      expect([gl.isTexture(color), gl.getError()]).toEqual([true, 0]);
    });

    test('hold every format and arrangement exactly, and leave the context as it was', async () => {
      const { gl, gpu, live } = await sharedDevice();
      clutter(gl);
      const [before, objects] = [stateOf(gl), live.size];
      const shapes = [[[3, 1]], [[3, 1, 2]], [[1, 3], { layers: 2 }], [[4, 4], { cube: true, levels: 2 }]] as const;
      for (const [k, [format, Texels, channel]] of FORMATS.entries()) {
        const [size, options] = shapes[k % shapes.length];
        using image = gpu.image(format, size as [number, number], options ?? {});
        const level = image.level(image.levels - 1);
        const texels = range(level.width * level.height * level.depth * format.search(/\d/), channel);
        level.write(texels);
        expect(image.raw).toBeInstanceOf(WebGLTexture);
        expect(await level.read(), format).toEqual(new Texels(texels));
      }
      expect([...stateOf(gl)].filter(([name, value]) => before.get(name) !== value)).toEqual([]);
      gpu.dispose();
      expect([gl.getError(), live.size <= objects]).toEqual([0, true]);
    });

    test("present draws on the context's canvas, reads nothing back, and leaves its state", async () => {
      const { gl, gpu, calls } = await sharedDevice();
      const image = gpu.image('rgba8unorm', [1, 2], [1, 2, 3, 255, 4, 5, 6, 255]);
      clutter(gl);
      const before = stateOf(gl);
      gpu.present(image, gl.canvas);
      expect([...stateOf(gl)].filter(([name, value]) => before.get(name) !== value)).toEqual([]);
      expect(calls.filter((name) => /readPixels|getBufferSubData/.test(name))).toEqual([]);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
      expect(pixelOf(gl)).toEqual([4, 5, 6, 255]);
      expectThrow(() => gpu.present(image, document.createElement('canvas')), 'argument', /draws on no other/);
    });
  });
}
