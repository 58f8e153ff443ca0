import { readdirSync, readFileSync } from 'node:fs';
import { createDevice, i32, u32 } from 'typekernel';
import * as compiled from 'typekernel/compiled';
import { describe, expect, test } from 'vitest';
import { compile } from '../../compiler/index.js';
import { FORMAT_VERSION } from '../../runtime/core/format.js';
import reflection1 from '../fixtures/compiled/reflection-1.json' with { type: 'json' };
import { halved } from '../fixtures/features/functions.js';
import { findBackend } from '../support/backends.js';
import { testInBrowser } from '../support/browser/suite.js';
import { STORED, storedFormatTests } from './stored-formats.js';

test('every format has a fixture', () => {
  const formats = Object.values(STORED).map(({ move }) => move.format);
  expect(formats).toEqual(Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1));
});

test('a stored module calls each function that generated modules import', () => {
  const stored = ['test/fixtures/compiled', 'test/fixtures/features']
    .flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`))
    .flatMap((path) => (path.endsWith('.js') ? readFileSync(path, 'utf8') : []))
    .join();
  expect(Object.keys(compiled).filter((name) => !stored.includes(`compiled$.${name}(`))).toEqual([]);
});

test('a stored shader function still has its code, and can be called', () => {
  expect([halved(3), halved.name]).toEqual([1.5, 'halved']);
  expect(halved.wgsl + halved.glsl).toMatch(/^fn halved\([^]*\nfloat halved\(/);
});

test('a kernel of a newer format is refused, with the cure', () => {
  const newer = { ...STORED[1].move, format: FORMAT_VERSION + 1 };
  expect(() => compiled.defineKernel(newer)).toThrow(expect.objectContaining({ code: 'version' }));
  expect(() => compiled.defineKernel(newer)).toThrow(/move.*up(date|grade)/i);
});

test.each(Object.keys(STORED))('the checked code of format %s still finds a race', async (format) => {
  const device = await createDevice({ backend: 'cpu', check: true });
  const values = device.buffer(i32, 1);
  const run = async () => (device.run<any>(STORED[Number(format)].racy, { threads: 2 }, values), values.read());
  await expect(run()).rejects.toThrow(/race[^]*source\.kernel\.ts:\d+/i);
});

test('a host that was written for reflection version 1 finds all that it reads', async () => {
  const { files } = await compile({ root: 'test/fixtures/compiled' });
  const { version, parameters, uniformSize, targets } = reflection1;
  const { glsl430, glsl310es, wgsl } = targets;
  expect(JSON.parse(files['source/move.json'])).toMatchObject({
    version,
    parameters,
    uniformSize,
    targets: { glsl430, glsl310es, wgsl: { entryPoint: wgsl.entryPoint, group: wgsl.group, bindings: wgsl.bindings } },
  });
});

storedFormatTests('cpu', (options) => createDevice({ ...options, backend: 'cpu' }));

const webgpu = await findBackend('webgpu');
describe.skipIf(!webgpu)('with Dawn', () => storedFormatTests('webgpu', webgpu!));

test.skipIf(!webgpu)('a tuning profile of format 1 opens whole', async () => {
  const tuneOn = (device: any) =>
    device.tune(STORED[1].count, { threads: 4 }, device.buffer(u32, 4), device.buffer(u32, 3));
  using first = await webgpu!();
  const choice = { kernel: 'old', hash: 12345, threads: 1000, variant: 1, milliseconds: [0.5, 0.25, null] };
  using device = await webgpu!({ profile: { format: 1, adapter: (await tuneOn(first)).adapter, choices: [choice] } });
  expect((await tuneOn(device)).choices).toContainEqual(choice);
});

await testInBrowser(`
  import { createDevice } from 'typekernel';
  import { storedFormatTests } from './test/tools/stored-formats.ts';
  storedFormatTests('webgl2', (options) => createDevice({ ...options, backend: 'webgl2' }));`);
