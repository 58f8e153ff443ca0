import { createDevice, f32, i32, u32, vec2f } from 'typekernel';
import { describe, expect, onTestFinished, test } from 'vitest';
import { contents, expectRejection, expectThrow, range } from '../../runtime/suites/helpers.js';
import { sampleCentre } from '../../runtime/suites/samplers.kernel.js';
import { count, watchedDevice } from './helpers.js';
import {
  addTo,
  fillByStride,
  mirrorGroups,
  placePoints,
  placePointsBackwards,
  reverse,
  rotate,
  scatterThenOwn,
  total,
} from './page.kernel.js';
import { release, watchedContext } from './watched-context.js';

function link(gl: WebGL2RenderingContext, vertex: string, fragment: string): WebGLProgram {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ] as const) {
    const shader = gl.createShader(type)!;
    gl.shaderSource(shader, `#version 300 es\nprecision highp float;${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

const pointProgram = (gl: WebGL2RenderingContext) =>
  link(
    gl,
    'layout(location=0) in vec2 at; void main() { gl_Position = vec4(at, 0, 1); gl_PointSize = 1.0; }',
    'out vec4 color; void main() { color = vec4(1); }',
  );

function filledBuffer(gl: WebGL2RenderingContext, values: number[], handle = gl.createBuffer()) {
  gl.bindBuffer(gl.ARRAY_BUFFER, handle);
  gl.bufferData(gl.ARRAY_BUFFER, new Int32Array(values), gl.DYNAMIC_DRAW);
  return handle;
}

/** Every value that `getParameter` has, and those of each texture unit and indexed binding. */
export function stateOf(gl: WebGL2RenderingContext): Map<string, unknown> {
  const state = new Map<string, unknown>();
  const note = (name: string, value: unknown) =>
    state.set(name, ArrayBuffer.isView(value) || Array.isArray(value) ? String(value) : value);
  const names =
    /BINDING|^UNPACK_|^PACK_|^BLEND($|_)|_TEST$|WRITEMASK$|^(VIEWPORT|SCISSOR_BOX|CURRENT_PROGRAM|ACTIVE_TEXTURE|RASTERIZER_DISCARD|CULL_FACE|DITHER)$/;
  for (const name of Object.keys(WebGL2RenderingContext.prototype)) {
    if (names.test(name) && !/^(MAX_|VERTEX_ATTRIB_|UNIFORM_BLOCK_)/.test(name))
      note(name, gl.getParameter((gl as any)[name]));
  }
  const active = gl.getParameter(gl.ACTIVE_TEXTURE);
  for (const k of range(24)) {
    gl.activeTexture(gl.TEXTURE0 + k);
    note(`texture ${k}`, gl.getParameter(gl.TEXTURE_BINDING_2D));
    note(`volume ${k}`, gl.getParameter(gl.TEXTURE_BINDING_3D));
    note(`sampler ${k}`, gl.getParameter(gl.SAMPLER_BINDING));
    for (const name of [gl.UNIFORM_BUFFER_BINDING, gl.UNIFORM_BUFFER_START, gl.UNIFORM_BUFFER_SIZE]) {
      note(`uniform ${k} ${name}`, gl.getIndexedParameter(name, k));
    }
  }
  gl.activeTexture(active);
  note('capture', gl.getIndexedParameter(gl.TRANSFORM_FEEDBACK_BUFFER_BINDING, 0));
  note('attribute', gl.getVertexAttrib(0, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING));
  return state;
}

/** Sets all the state that could get in our way. */
export function clutter(gl: WebGL2RenderingContext) {
  const bound = (target: number) => {
    const buffer = gl.createBuffer();
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, 1024, gl.STATIC_DRAW);
    return buffer;
  };
  gl.useProgram(pointProgram(gl));
  gl.bindVertexArray(gl.createVertexArray());
  bound(gl.ARRAY_BUFFER);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, gl.createTransformFeedback());
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, bound(gl.TRANSFORM_FEEDBACK_BUFFER));
  for (const k of range(24)) gl.bindBufferRange(gl.UNIFORM_BUFFER, k, bound(gl.UNIFORM_BUFFER), 256, 64);
  const targets = [
    gl.ARRAY_BUFFER,
    gl.COPY_READ_BUFFER,
    gl.COPY_WRITE_BUFFER,
    gl.PIXEL_PACK_BUFFER,
    gl.PIXEL_UNPACK_BUFFER,
  ];
  for (const target of [...targets, gl.UNIFORM_BUFFER, gl.TRANSFORM_FEEDBACK_BUFFER]) bound(target);
  for (const k of range(4)) {
    gl.activeTexture(gl.TEXTURE0 + k);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.bindSampler(k, gl.createSampler());
  }
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  const capabilities = [gl.BLEND, gl.SCISSOR_TEST, gl.DEPTH_TEST, gl.STENCIL_TEST, gl.CULL_FACE, gl.RASTERIZER_DISCARD];
  for (const capability of [...capabilities, gl.SAMPLE_ALPHA_TO_COVERAGE]) gl.enable(capability);
  gl.depthFunc(gl.NEVER);
  gl.stencilFunc(gl.NEVER, 0, 0);
  gl.scissor(1, 1, 0, 0);
  gl.viewport(3, 4, 5, 6);
  gl.colorMask(false, true, false, true);
  gl.blendFuncSeparate(gl.ZERO, gl.SRC_COLOR, gl.DST_ALPHA, gl.ZERO);
  gl.blendEquationSeparate(gl.MIN, gl.FUNC_SUBTRACT);
  const stores = [gl.UNPACK_ALIGNMENT, gl.UNPACK_ROW_LENGTH, gl.UNPACK_SKIP_PIXELS, gl.UNPACK_SKIP_ROWS];
  for (const name of [...stores, gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL]) gl.pixelStorei(name, 8);
}

export function interopTests() {
  describe("the caller's context", () => {
    test.each([
      ['', 2],
      ['OES_texture_float_linear', 1],
    ])('is left as it was by samplers, which upload an image once (without "%s")', async (without, uploads) => {
      const { gl, calls } = watchedContext({ without });
      onTestFinished(() => release(gl));
      clutter(gl);
      for (const name of [gl.UNPACK_IMAGE_HEIGHT, gl.UNPACK_SKIP_IMAGES]) gl.pixelStorei(name, 8);
      gl.activeTexture(gl.TEXTURE15);
      gl.bindTexture(gl.TEXTURE_3D, gl.createTexture());
      gl.bindSampler(15, gl.createSampler());
      gl.activeTexture(gl.TEXTURE2);
      const before = stateOf(gl);
      const device = await createDevice({ context: gl });
      const out = device.buffer(f32, 3);
      const halves = device.image('rgba16float', [1, 1, 2], [2, 0, 0, 0, 4, 0, 0, 0]);
      [halves, device.image('r32float', [1, 1, 2], [1, 2]), halves].forEach((volume, k) =>
        device.run(sampleCentre, { threads: 1 }, volume, out.subarray(k)),
      );
      expect([...(await out.read())]).toEqual([3, 1.5, 3]);
      expect(calls.filter((name) => name === 'texSubImage3D')).toHaveLength(uploads);
      expect([...stateOf(gl)].filter(([name, value]) => before.get(name) !== value)).toEqual([]);
      expect(gl.getError()).toBe(0);
    });

    test.each([
      ['every extension', ''],
      ['one blending for all draw buffers', 'OES_draw_buffers_indexed'],
      ['no clip control', 'EXT_clip_control'],
      ['no float blending', 'EXT_float_blend'],
    ])('with %s, is left as it was found, and nothing in it disturbs a kernel', async (_, without) => {
      const { gl } = watchedContext({ without });
      onTestFinished(() => release(gl));
      clutter(gl);
      const before = stateOf(gl);
      const expectUnchanged = () =>
        expect([...stateOf(gl)].filter(([name, value]) => before.get(name) !== value)).toEqual([]);

      const device = await createDevice({ context: gl });
      expectUnchanged();
      await device.prepare(total);
      const [a, b, sum] = [device.buffer(i32, 64), device.buffer(i32, 64), device.buffer(i32, 1)];
      for (const step of [
        () => device.run(fillByStride, { threads: 8 }, a),
        () => a.read(),
        () => device.run(addTo, { threads: 64 }, a, 1),
        () => device.run(reverse, { threads: 64 }, a, b),
        () => device.run(rotate, { threads: 64 }, b, a),
        () => a.raw,
        () => device.run(total, { threads: 64 }, a, sum),
        () => device.run(mirrorGroups, { threads: 64 }, b),
        () => device.copy(b.subarray(0, 2), a.subarray(2, 4)),
        () => device.clear(a.subarray(4)),
      ]) {
        const result = step();
        expectUnchanged();
        await result;
        expectUnchanged();
      }
      expect([[...(await a.read(0, 5))], await contents(sum)]).toEqual([[1, 64, -63, -61, 0], [32 * 65]]);
      device.dispose();
      expectUnchanged();
      expect([gl.getError(), gl.isContextLost()]).toEqual([gl.NO_ERROR, false]);
    });

    test("keeps a flipped clip origin and each draw buffer's own blending, and scatters as ever", async () => {
      const { device, gl } = await watchedDevice({ side: 64 });
      const [clip, indexed] = [gl.getExtension('EXT_clip_control'), gl.getExtension('OES_draw_buffers_indexed')!];
      clip.clipControlEXT(clip.UPPER_LEFT_EXT, clip.NEGATIVE_ONE_TO_ONE_EXT);
      indexed.colorMaskiOES(1, false, true, false, true);
      indexed.blendFunciOES(1, gl.DST_COLOR, gl.SRC_ALPHA);
      indexed.blendEquationiOES(1, gl.MIN);
      const state = () => [
        ...[clip.CLIP_ORIGIN_EXT, clip.CLIP_DEPTH_MODE_EXT].map((name) => gl.getParameter(name)),
        ...[gl.COLOR_WRITEMASK, gl.BLEND_SRC_RGB, gl.BLEND_EQUATION_RGB].map((name) => gl.getIndexedParameter(name, 1)),
      ];
      const before = state();
      const [from, to] = [device.buffer(i32, range(200)), device.buffer(i32, 200)];
      device.run(rotate, { threads: 200 }, from, to);
      device.run(total, { threads: 4 }, from, to);
      expect(await contents(to)).toEqual([199 + 6, ...range(199)]);
      expect(state()).toEqual(before);
    });

    test.each(['bufferData', 'texStorage2D'] as const)('a failed %s rejects the read', async (name) => {
      const { device, gl } = await watchedDevice();
      const [from, to] = [device.buffer(i32, [1, 2, 3]), device.buffer(i32, 3)];
      const real = gl[name];
      // An allocation that runs out of memory does nothing. Uploads of uniforms, which give data, still work.
      gl[name] = (...args: any[]) => typeof args[1] !== 'number' && Reflect.apply(real, gl, args);
      device.run(reverse, { threads: 3 }, from, to);
      device.run(addTo, { threads: 3 }, to, 1);
      const reading = to.read();
      Object.assign(gl, { [name]: real });
      await expectRejection(reading, 'out-of-memory', /could not allocate 12 bytes/);
      expect(await contents(from)).toEqual([1, 2, 3]);
    });

    test('draws from a buffer as soon as a run returns, with no copy through the CPU', async () => {
      const { device, gl, calls } = await watchedDevice();
      Object.assign(gl.canvas, { width: 2, height: 2 });
      const points = device.buffer(vec2f, 2);
      gl.viewport(0, 0, 2, 2);
      gl.useProgram(pointProgram(gl));
      gl.bindBuffer(gl.ARRAY_BUFFER, points.raw as WebGLBuffer);
      gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
      gl.enableVertexAttribArray(0);
      const litPixels = () => {
        const pixels = new Uint8Array(16);
        gl.clear(gl.COLOR_BUFFER_BIT);
        gl.drawArrays(gl.POINTS, 0, 2);
        gl.readPixels(0, 0, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        return range(4).filter((pixel) => pixels[4 * pixel] === 255);
      };
      device.run(placePoints, { threads: 2 }, points, -0.5);
      expect(litPixels()).toEqual([0, 1]);
      device.run(placePointsBackwards, { threads: 1 }, points, 0.5);
      expect(litPixels()).toEqual([0, 3]);
      expect(count(calls, /getBufferSubData|^bufferSubData/)).toBe(0);
      device.run(placePoints, { threads: device.buffer(u32, [1]) }, points, 0.5);
      expect(litPixels()).toEqual([2, 3]);
    });

    test("wraps the caller's buffer, sees the caller's writes, and leaves it alive", async () => {
      const { device, gl } = await watchedDevice();
      const handle = filledBuffer(gl, [1, 2, 3]);
      const [wrapped, out] = [device.wrap(i32, handle), device.buffer(i32, 3)];
      device.run(reverse, { threads: 3 }, wrapped, out);
      gl.bufferSubData(gl.ARRAY_BUFFER, 0, new Int32Array([9]));
      device.run(reverse, { threads: 3 }, wrapped, out);
      expect(await contents(out)).toEqual([3, 2, 9]);
      expectThrow(() => device.run(reverse, { threads: 3 }, wrapped, device.wrap(i32, handle)), 'aliased', /to/);
      expectThrow(() => device.wrap(i32, new ArrayBuffer(8)), 'argument', /WebGLBuffer/);
      device.dispose();
      expect(gl.isBuffer(handle)).toBe(true);
    });
  });
}

describe('a buffer whose handle is out', () => {
  test('keeps own-index writes that follow a scatter', async () => {
    const { device } = await watchedDevice();
    const numbers = device.buffer(u32, 6);
    void numbers.raw;
    device.run(scatterThenOwn, { threads: 2 }, numbers, device.buffer(u32, 2));
    expect(await contents(numbers)).toEqual([1, 2, 100, 101, 100, 101]);
  });

  test("may stay bound to the caller's transform feedback", async () => {
    const { device, gl } = await watchedDevice();
    const [numbers, reversed] = [device.buffer(i32, [1, 2, 3]), device.buffer(i32, 3)];
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, numbers.raw as WebGLBuffer);
    numbers.write([7]);
    device.run(reverse, { threads: 3 }, numbers, reversed);
    device.run(addTo, { threads: 3 }, numbers, 10);
    expect([await contents(numbers), await contents(reversed)]).toEqual([
      [17, 12, 13],
      [3, 2, 7],
    ]);
    expect(gl.getIndexedParameter(gl.TRANSFORM_FEEDBACK_BUFFER_BINDING, 0)).toBe(numbers.raw);
  });

  test.each(['deleted', 'resized and wrapped again', 'disposed by its owner'])(
    'rejects reads once it is %s',
    async (how) => {
      const { device, gl } = await watchedDevice();
      const [owner, out] = [device.buffer(i32, [1, 2, 3]), device.buffer(i32, 3)];
      const handle = how === 'disposed by its owner' ? (owner.raw as WebGLBuffer) : filledBuffer(gl, [1, 2, 3]);
      const wrapped = device.wrap(i32, handle);
      device.run(reverse, { threads: 3 }, wrapped, out);
      if (how === 'deleted') gl.deleteBuffer(handle);
      else if (how === 'disposed by its owner') owner.dispose();
      else {
        const larger = device.wrap(i32, filledBuffer(gl, [5, 6, 7, 8], handle));
        device.run(reverse, { threads: 3 }, larger, out);
        expect(await contents(out)).toEqual([8, 7, 6]);
      }
      device.run(reverse, { threads: 3 }, wrapped, out);
      for (const buffer of [wrapped, out]) await expectRejection(buffer.read(), 'gpu', /deleted or resized/);
      expect(gl.getError()).toBe(gl.NO_ERROR);
    },
  );

  test('leaves no object behind when its last wrap is disposed', async () => {
    const { device, gl, live } = await watchedDevice();
    const [handle, out] = [filledBuffer(gl, [1, 2, 3]), device.buffer(i32, 3)];
    async function round() {
      const [first, second] = [device.wrap(i32, handle), device.wrap(i32, handle)];
      device.run(addTo, { threads: 3 }, first, 1);
      first.dispose();
      device.run(reverse, { threads: 3 }, second, out);
      second.dispose();
      return contents(out);
    }
    expect(await round()).toEqual([4, 3, 2]);
    const objects = live.size;
    for (const _ of range(3)) {
      const other = filledBuffer(gl, [1, 2, 3]);
      const wrapped = device.wrap(i32, other);
      device.run(reverse, { threads: 3 }, wrapped, out);
      wrapped.dispose();
      gl.deleteBuffer(other);
    }
    expect([await round(), live.size]).toEqual([[5, 4, 3], objects]);
  });

  test('cannot be an index buffer', async () => {
    const { device, gl } = await watchedDevice();
    const indices = gl.createBuffer();
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, 12, gl.STATIC_DRAW);
    expectThrow(() => device.wrap(u32, indices), 'argument', /index buffer/);
    expect(gl.getError()).toBe(0);
  });
});
