// Features that each change a kernel's parameters, together in one kernel.
import { columns, createDevice, f32 } from 'typekernel';
import { expect, test } from 'vitest';
import { findBackend } from '../support/backends.js';
import { loadKernels } from '../support/compile.js';

const { Body, step } = await loadKernels(`
import { globalId, kernel, struct, vec2f, type Columns, type f32, type Texture2D } from 'typekernel';
export interface Body { mass: f32; drag: f32 | null }
export const Body = struct<Body>();
const ROOTS = Array.from({ length: 3000 }, (_, k) => k / 2);
export const step = kernel({ fastMath: true }, (world: { bodies: Columns<Body>; gain: f32 }, field: Texture2D, out: f32[]) => {
  const body = world.bodies[globalId.x];
  if (body.mass < 0) throw new RangeError('negative mass');
  out[globalId.x] = ROOTS[body.mass | 0] * world.gain + (body.drag ?? 7) + field.sample(vec2f(0.5)).x;
});`);

const backends = (await findBackend('webgpu')) ? (['cpu', 'webgpu'] as const) : (['cpu'] as const);

test.each(backends)(
  'columns in an object, a union, a long table, a sampler and a throw work together on %s',
  async (backend) => {
    const device = await createDevice({ backend });
    const field = device.image('rgba8unorm', [1, 1], [255, 0, 0, 255]);
    const run = (mass: number) => {
      const bodies = device.buffer(columns(Body), [
        { mass, drag: null },
        { mass: 2999, drag: 0.5 },
      ]);
      const out = device.buffer(f32, 2);
      device.run(step, { threads: 2 }, { bodies, gain: 2 }, field, out);
      return out.read();
    };
    expect([...(await run(4))]).toEqual([4 + 7 + 1, 2999 + 0.5 + 1]);
    await expect(run(-1)).rejects.toMatchObject({ code: 'thrown' });
    device.dispose();
  },
);
