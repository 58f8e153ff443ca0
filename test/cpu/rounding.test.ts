import { createDevice, f32, vec2f } from 'typekernel';
import { expect, test } from 'vitest';
import { formula, formulas, PARTS, split } from './rounding.kernel.js';

const PAIRS = Array.from({ length: 200 }, (_, k) => [Math.PI + k / 7, Math.E + k / 13].map(Math.fround));

test.each([false, true])("written roundings give JavaScript's answer (check: %s)", async (check) => {
  using device = await createDevice({ backend: 'cpu', check });
  const out = device.buffer(f32, PAIRS.length * PARTS);
  device.run(formulas, { threads: PAIRS.length }, device.buffer(vec2f, PAIRS), out);
  const right = PAIRS.flatMap(([a, b]) => Array.from({ length: PARTS }, (_, part) => Math.fround(formula(part, a, b))));
  expect([...(await out.read())]).toEqual(right);
});

test.each([false, true])('a rounded product splits a float, as f32 arithmetic does (check: %s)', async (check) => {
  using device = await createDevice({ backend: 'cpu', check });
  const [a, out] = [Math.fround(Math.PI), device.buffer(f32, 1)];
  device.run(split, { threads: 1 }, a, out);
  const t = Math.fround(4097 * a);
  expect([...(await out.read())]).toEqual([t - Math.fround(t - a)]);
});
