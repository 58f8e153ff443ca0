import { createDevice, f32 } from 'typekernel';
import { assertValues } from 'typekernel/testing';
import { describe, test } from 'vitest';
import * as k from './memory.kernel.js';

const cell = (n: number) => ({ on: n % 2 === 1, half: n / 4, count: n, at: [n, -n] });
const EMPTY = { on: false, half: 0, count: 0, at: [0, 0] };

describe.each([false, true])('with check: %s', (checked) => {
  const open = () => createDevice({ backend: 'cpu', check: checked && { outOfRange: false } });

  test('a table and a uniform hold structs of every kind of scalar', async () => {
    using device = await open();
    const out = device.buffer(k.Cell, 6);
    device.run(k.lookUp, { threads: 6 }, [cell(3), cell(4)], out);
    await assertValues(out, [...k.TABLE, EMPTY, cell(3), cell(4), EMPTY]);
  });

  test('a large value may be made of its own parts, and stored at an index that it overwrites', async () => {
    using device = await open();
    const side = (first: number) => Array.from({ length: 20 }, (_, at) => cell(first + at));
    const [first, second] = [0, 40].map((n) => ({ left: side(n), right: side(n + 20) }));
    const boards = device.buffer(k.Board, [first, second]);
    device.run(k.swapSides, { threads: 1 }, boards);
    await assertValues(boards, [{ left: second.right, right: second.left }, second]);
  });

  test("shared memory is empty in each workgroup, and a thread's array in each iteration", async () => {
    using device = await open();
    const out = device.buffer(f32, 4);
    device.run(k.startsEmpty, { workgroups: 2 }, out);
    await assertValues(out, Array(4).fill(10 * 1 + (0.5 + 0.5) + 10 * 2 + 0));
  });
});
