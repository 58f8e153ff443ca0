import { createDevice } from 'typekernel';
import { expect, test } from 'vitest';
import { subjects, sweep } from './sweep.js';

test('a sample of the sweep runs, and none of it is wrong', async () => {
  const cpu = await createDevice({ backend: 'cpu' });
  const outcomes = await sweep(
    subjects().filter((_, index) => index % 16 === 0),
    [cpu],
  );
  cpu.dispose();
  expect(outcomes.length).toBeGreaterThan(40);
  expect(outcomes.filter(({ kind }) => kind === 'wrong')).toEqual([]);
  expect(outcomes.filter(({ kind }) => kind === 'right').length).toBeGreaterThanOrEqual(0.9 * outcomes.length);
}, 120_000);
