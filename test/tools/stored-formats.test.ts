import { createDevice, i32 } from 'typekernel';
import { defineKernel } from 'typekernel/compiled';
import { describe, expect, test } from 'vitest';
import { FORMAT_VERSION } from '../../runtime/core/format.js';
import { findBackend } from '../support/backends.js';
import { testInBrowser } from '../support/browser/suite.js';
import { STORED, storedFormatTests } from './stored-formats.js';

test('every format has a fixture', () => {
  const formats = Object.values(STORED).map(({ move }) => move.format);
  expect(formats).toEqual(Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1));
});

test('a kernel of a newer format is refused, with the cure', () => {
  const newer = { ...STORED[1].move, format: FORMAT_VERSION + 1 };
  expect(() => defineKernel(newer)).toThrow(expect.objectContaining({ code: 'version' }));
  expect(() => defineKernel(newer)).toThrow(/move.*up(date|grade)/i);
});

test.each(Object.keys(STORED))('the checked code of format %s still finds a race', async (format) => {
  const device = await createDevice({ backend: 'cpu', check: true });
  const values = device.buffer(i32, 1);
  const run = async () => (device.run<any>(STORED[Number(format)].racy, { threads: 2 }, values), values.read());
  await expect(run()).rejects.toThrow(/race[^]*source\.kernel\.ts:\d+/i);
});

storedFormatTests('cpu', () => createDevice({ backend: 'cpu' }));

const webgpu = await findBackend('webgpu');
describe.skipIf(!webgpu)('with Dawn', () => storedFormatTests('webgpu', webgpu!));

await testInBrowser(`
  import { createDevice } from 'typekernel';
  import { storedFormatTests } from './test/tools/stored-formats.ts';
  storedFormatTests('webgl2', () => createDevice({ backend: 'webgl2' }));`);
