import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { f32, i32, u32, vec3f, type Buffer, type Device, type ErrorCode } from 'typekernel';
import { contents, expectRejection, expectThrow, withDevice, type Open } from './helpers.js';
import { add, Body, fill, mirror, Pair, plus, push, tinyGroups, weigh } from './kernels.kernel.js';

export function errorTests(open: Open) {
  describe('errors', () => {
    // These calls are wrong on purpose, and most of them tsc would catch.
    let gpu: any;
    let other: Device;
    let out: Buffer<i32>;
    withDevice(open, (device) => (gpu = device));
    beforeAll(async () => {
      other = await open();
      out = gpu.buffer(i32, [1, 2, 3]);
    });
    afterAll(() => other.dispose());

    const one = { threads: 1 };
    const ints = () => gpu.buffer(i32, 3);
    const picture = () => gpu.image('rgba8unorm', [1, 1]);
    const disposed = (resource: any) => (resource.dispose(), resource);
    const twice = (resource: unknown) => [resource, resource];

    const mistakes: [string, () => unknown, ErrorCode, RegExp][] = [
      ['no kernel', () => gpu.run(() => {}, one, out), 'argument', /must be a kernel/],
      ['a missing buffer', () => gpu.run(add, one, gpu.buffer(f32, 1)), 'argument', /^add: b is missing/],
      ['an extra argument', () => gpu.run(fill, one, out, 1, 2), 'argument', /takes 2 arguments, not 3/],
      ['an array for a buffer', () => gpu.run(plus, one, [1], out, 1), 'argument', /^plus: from must be a buffer/],
      [
        'the wrong scalar',
        () => gpu.run(plus, one, gpu.buffer(u32, 1), out, 1),
        'argument',
        /from .* of i32, not of u32/,
      ],
      [
        'the wrong struct',
        () => gpu.run(push, one, gpu.buffer(Pair, 1), [0, 0, 0]),
        'argument',
        /bodies .* not of \{ first/,
      ],
      ['a disposed buffer', () => gpu.run(plus, one, disposed(ints()), out, 1), 'disposed', /^plus: from is disposed/],
      ['a foreign buffer', () => gpu.run(plus, one, other.buffer(i32, 1), out, 1), 'foreign', /^plus: from belongs/],
      ['one buffer twice', () => gpu.run(plus, one, out, out, 1), 'aliased', /from and to share memory/],
      [
        'ranges of one buffer that overlap',
        () => gpu.run(plus, one, out.subarray(0, 2), out.subarray(1), 1),
        'aliased',
        /from and to/,
      ],
      ['a mistake in a run of no threads', () => gpu.run(plus, { threads: 0 }, out, out, 1), 'aliased', /from and to/],
      [
        'a fraction for an integer',
        () => gpu.run(fill, one, out, 1.5),
        'argument',
        /^fill: value must be a 32-bit integer, not 1.5/,
      ],
      ['a string for a number', () => gpu.run(fill, one, out, '1'), 'argument', /value must be .* not "1"/],
      [
        'a missing field',
        () => gpu.run(weigh, one, { pos: [0, 0, 0], id: 1 }, gpu.buffer(f32, 1)),
        'argument',
        /^weigh: body.mass is missing/,
      ],
      [
        'a short vector',
        () => gpu.run(push, one, gpu.buffer(Body, 1), [0, 0]),
        'argument',
        /^push: by\[2\] is missing/,
      ],
      [
        'a long vector',
        () => gpu.run(push, one, gpu.buffer(Body, 1), [0, 0, 0, 0]),
        'argument',
        /by must be vec3<f32>, not 4 values/,
      ],

      ['no launch', () => gpu.run(fill, undefined, out, 1), 'launch', /one of threads, workgroups and indirect/],
      ['two launches', () => gpu.run(fill, { threads: 1, workgroups: 1 }, out, 1), 'launch', /one of/],
      ['a fraction of a thread', () => gpu.run(fill, { threads: 1.5 }, out, 1), 'launch', /whole numbers, not 1.5/],
      ['negative threads', () => gpu.run(fill, { threads: [1, -1] }, out, 1), 'launch', /whole numbers/],
      ['four axes', () => gpu.run(fill, { threads: [1, 1, 1, 1] }, out, 1), 'launch', /up to three/],
      ['workgroups of no stated size', () => gpu.run(fill, { workgroups: 1 }, out, 1), 'launch', /workgroupSize/],
      ['a count that is no u32', () => gpu.run(fill, { threads: ints() }, out, 1), 'launch', /1 u32/],
      [
        'too few counts',
        () => gpu.run(tinyGroups, { indirect: gpu.buffer(u32, 3), offset: 1 }, gpu.buffer(u32, 1)),
        'launch',
        /3 u32 from element 1/,
      ],
      [
        'a disposed count',
        () => gpu.run(fill, { threads: disposed(gpu.buffer(u32, 1)) }, out, 1),
        'disposed',
        /^fill: threads is disposed/,
      ],
      ['too many threads', () => gpu.run(fill, { threads: 2 ** 31 }, out, 1), 'limit', /maxThreads/],

      ['no type', () => gpu.buffer('f32', 1), 'argument', /data type/],
      ['no data', () => gpu.buffer(f32), 'argument', /must be an array/],
      ['a negative length', () => gpu.buffer(f32, -1), 'argument', /length must be a whole number/],
      ['a huge buffer', () => gpu.buffer(f32, 2 ** 45), 'limit', /maxBufferSize/],
      [
        'a missing field in data',
        () =>
          gpu.buffer(Body, [
            { pos: [0, 0, 0], mass: 1, id: 1 },
            { pos: [0, 0, 0], id: 1 },
          ]),
        'argument',
        /^data\[1\].mass is missing/,
      ],
      ['numbers left over', () => gpu.buffer(vec3f, new Float32Array(4)), 'argument', /4 numbers/],
      ['a typed array for mixed scalars', () => gpu.buffer(Body, new Float32Array(5)), 'argument', /typed array/],
      ['a bad element late in a write', () => out.write([7, 7, NaN]), 'argument', /^data\[2\] must be/],
      ['floats for integers', () => out.write(new Float32Array([7, 0.5])), 'argument', /^data\[1\] must be/],
      ['a write past the end', () => out.write([7, 7], 2), 'argument', /ends at byte 16, and the buffer at 12/],
      ['a write past a subarray', () => out.subarray(0, 1).write([7, 7]), 'argument', /ends at byte 8/],
      ['part of a scalar', () => out.writeBytes(new Uint8Array(3)), 'argument', /multiple of 4/],
      ['a subarray past the end', () => out.subarray(1, 4), 'argument', /end must be a whole number from 0 to 3/],
      [
        'a copy of another length',
        () => gpu.copy(gpu.buffer(i32, 2), out),
        'argument',
        /must hold 2 of i32, not 3 of i32/,
      ],
      ['a copy of another type', () => gpu.copy(gpu.buffer(f32, 3), out), 'argument', /3 of f32/],
      ['a copy onto itself', () => gpu.copy(out.subarray(0, 2), out.subarray(1)), 'aliased', /share memory/],
      ['a foreign clear', () => other.clear(out), 'foreign', /another device/],

      ['an unknown format', () => gpu.image('rgb8unorm', [1, 1]), 'argument', /not an image format/],
      ['an empty image', () => gpu.image('r32float', [0, 1]), 'argument', /above 0/],
      ['a huge image', () => gpu.image('r32float', [2 ** 31, 1]), 'limit', /maxImageSize2D/],
      ['too few texels', () => gpu.image('rgba8unorm', [2, 1], [1, 2, 3, 4]), 'argument', /8 numbers, not 4/],
      ['fractions for bytes', () => gpu.image('rgba8unorm', [1, 1], [1, 0.5, 0, 1]), 'argument', /texels\[1\] is 0.5/],
      [
        'another format',
        () => gpu.run(mirror, one, gpu.image('r32float', [1, 1]), picture()),
        'argument',
        /from must be a 2D rgba8unorm/,
      ],
      [
        'another dimension',
        () => gpu.run(mirror, one, picture(), gpu.image('rgba8unorm', [1, 1, 1])),
        'argument',
        /to must be a 2D/,
      ],
      ['one image twice', () => gpu.run(mirror, one, ...twice(picture())), 'aliased', /from and to/],
      ['a disposed image', () => gpu.run(mirror, one, disposed(picture()), picture()), 'disposed', /from is disposed/],
    ];

    test.each(mistakes)('%s is refused, and changes no data', async (_, mistake, code, message) => {
      expectThrow(mistake, code, message);
      expect(await contents(out)).toEqual([1, 2, 3]);
    });

    test('a bad read rejects', async () => {
      await expectRejection(out.read(2, 2), 'argument', /count must be a whole number from 0 to 1/);
      await expectRejection(disposed(ints()).read(), 'disposed', /disposed/);
    });

    test('a disposed device takes its buffers along', async () => {
      const device = await open();
      const buffer = device.buffer(i32, 1);
      const view = buffer.subarray(0);
      device.dispose();
      expectThrow(() => device.buffer(i32, 1), 'disposed', /device is disposed/);
      expectThrow(() => device.run(fill, one, buffer, 1), 'disposed', /device is disposed/);
      await expectRejection(view.read(), 'disposed', /disposed/);
    });

    test('a kernel that was refused names its line and the reason', () => {
      const refusal = { file: 'a.kernel.ts', line: 3, column: 5, reason: 'it is too clever' };
      const refused = { ...fill, programs: {}, refusals: { wgsl: refusal, webgl2: refusal, cpu: refusal } };
      expect([gpu.supports(fill), gpu.supports(refused)]).toEqual([true, false]);
      expectThrow(() => gpu.run(refused, one, out, 1), 'unsupported', /a\.kernel\.ts:3:5.*too clever/);
    });
  });
}
