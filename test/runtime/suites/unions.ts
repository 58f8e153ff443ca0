import { describe, expect, test } from 'vitest';
import { f32, vec2f, type Device } from 'typekernel';
import { areas, Body, Cell, growAll, Op, Outcome, Phase, Shape, Step } from '../../conformance/unions.kernel.js';
import { expectThrow, withDevice, type Open } from './helpers.js';

export function unionTests(open: Open) {
  describe('unions', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));

    test('the host reads the objects and strings that it wrote', async () => {
      const body = { phase: 'gas', parent: null, shape: { kind: 'point' }, drift: vec2f(1, 2), marks: [0, undefined] };
      const contents: [any, unknown[]][] = [
        [Shape, [{ kind: 'box', w: 1, h: 2 }, { kind: 'point' }]],
        [
          Cell,
          [
            { type: 'count', value: -3 },
            { type: 'flow', value: vec2f(1, 2) },
          ],
        ],
        [Step, [{ op: Op.Scale, by: 2, times: 3 }]],
        [
          Outcome,
          [
            { ok: false, why: 'large' },
            { ok: true, value: 1 },
          ],
        ],
        [Phase, ['liquid', 'gas']],
        [Body, [body]],
      ];
      for (const [type, values] of contents) expect(await gpu.buffer(type, values).read()).toStrictEqual(values);
      expect(await gpu.buffer(Shape, 1).read()).toEqual([{ kind: 'box', w: 0, h: 0 }]);
    });

    test('a wrong tag or field is an error that says where', () => {
      const [one, shapes] = [{ threads: 1 }, gpu.buffer(Shape, 1)];
      const body = { phase: 'gas', parent: 1, shape: null, marks: [1, 2] };
      const mistakes: [() => unknown, RegExp][] = [
        // @ts-expect-error -- no such kind
        [() => shapes.write([{ kind: 'ball' }]), /data\[0\]\.kind must be "box", "disc" or "point", not "ball"/],
        // @ts-expect-error -- a field of another variant
        [() => gpu.run(growAll, one, shapes, { kind: 'disc', w: 1 }, 1), /growAll: instead\.radius is missing/],
        // @ts-expect-error -- only null is allowed
        [() => gpu.run(growAll, one, shapes, { kind: 'point' }, undefined), /growAll: by is missing/],
        // @ts-expect-error -- no such string
        [() => gpu.buffer(Phase, ['plasma']), /data\[0\] must be "gas", "liquid" or "solid", not "plasma"/],
        [() => gpu.buffer(Body, [{ ...body, shape: 3 } as any]), /data\[0\]\.shape must be an object with a kind/],
        // @ts-expect-error -- another union
        [() => gpu.run(areas, one, gpu.buffer(Step, 1), gpu.buffer(f32, 1)), /shapes must be a buffer of .*"disc"/],
      ];
      for (const [mistake, message] of mistakes) expectThrow(mistake, 'argument', message);
    });

    test('a graph keeps the value that it was built with, and reads an input anew', async () => {
      const shapes = gpu.buffer(Shape, [{ kind: 'point' }]);
      const instead = { kind: 'disc' as const, radius: 1 };
      let by: number | null = 10;
      using graph = await gpu.graph((g) =>
        g.run(
          growAll,
          { threads: 1 },
          shapes,
          instead,
          g.input(() => by),
        ),
      );
      instead.radius = 100;
      graph.run();
      graph.run();
      by = null;
      graph.run();
      expect(await shapes.read()).toEqual([{ kind: 'disc', radius: 13 }]);
    });
  });
}
