import { columns, createDevice } from 'typekernel';
import { expect, test } from 'vitest';
import { fillRows, Row } from '../runtime/suites/columns.kernel.js';

test('the checked CPU names the column and the index, also in a kernel whose shaders merge columns', async () => {
  using device = await createDevice({ check: true });
  const rows = device.buffer(columns(Row), 2);
  device.run(fillRows, { threads: 3 }, rows, 1);
  await expect(rows.read()).rejects.toThrow(/rows\.a\[2\]/);
});
