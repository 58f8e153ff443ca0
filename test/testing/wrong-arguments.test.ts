import { expect, test } from 'vitest';
import { u32, type Device } from 'typekernel';
import { assertValues, compareWithGpu, testOnEachBackend } from 'typekernel/testing';
import { countThreads } from '../runtime/suites/kernels.kernel.js';
import { mishandled } from '../runtime/suites/wrong-arguments.js';

test('the testing helpers refuse a wrong kind of argument', async () => {
  const nothing = () => {};
  const makeArguments = (device: Device) => [device.buffer(u32, 4)];
  expect(
    await mishandled([
      ['compareWithGpu', compareWithGpu, countThreads, { threads: 1 }, makeArguments, {}],
      [
        'testOnEachBackend',
        (declare, body, options) => testOnEachBackend(declare, '', body, options),
        nothing,
        nothing,
        {},
      ],
      ['backends', (backends) => testOnEachBackend(nothing, '', nothing, { backends }), []],
      ['assertValues', (tolerance) => assertValues([1], [1], tolerance), {}],
    ]),
  ).toEqual([]);
});
