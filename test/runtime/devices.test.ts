import { expect, test } from 'vitest';
import { createDevice, i32 } from 'typekernel';
import { defineKernel } from 'typekernel/compiled';
import { FORMAT_VERSION, type CompiledKernel } from '../../runtime/core/format.js';
import { findBackend } from '../support/backends.js';
import { contents, expectRejection, expectThrow } from './suites/helpers.js';
import { fill } from './suites/kernels.kernel.js';

const hasWebGpu = Boolean(await findBackend('webgpu'));
const compiled = fill as unknown as CompiledKernel;
const noAdapter = { requestAdapter: async () => null } as unknown as GPU;

test.skipIf(!hasWebGpu)('WebGPU comes first', async () => {
  using device = await createDevice();
  expect([device.backend, device.passedOver]).toEqual(['webgpu', []]);
});

test('without an adapter or a canvas the CPU is taken, with the reasons', async () => {
  using device = await createDevice({ gpu: noAdapter });
  const out = device.buffer(i32, 1);
  device.run(fill, { threads: 1 }, out, 3);
  expect(await contents(out)).toEqual([3]);
  expect(device.backend).toBe('cpu');
  expect(device.passedOver).toEqual([
    { backend: 'webgpu', reason: 'There is no adapter' },
    { backend: 'webgl2', reason: expect.stringMatching(/\w/) },
  ]);
});

test('a backend that is asked for alone is not replaced', () =>
  expectRejection(createDevice({ backend: 'webgpu', gpu: noAdapter }), 'unavailable', /webgpu: There is no adapter/));

test.skipIf(!hasWebGpu)('a backend that cannot run one of the kernels is passed over', async () => {
  const refusals = { wgsl: { file: 'a.kernel.ts', line: 3, column: 5, reason: 'it is too clever' } };
  const kernels = [fill, { ...fill, programs: { cpu: compiled.programs.cpu }, refusals }];
  using device = await createDevice({ backend: ['webgpu', 'cpu'], kernels });
  expect(device.passedOver).toEqual([
    { backend: 'webgpu', reason: expect.stringMatching(/a\.kernel\.ts:3:5.*too clever/) },
  ]);
  await expectRejection(createDevice({ backend: 'webgpu', kernels }), 'unsupported', /too clever/);
});

test('checking means the CPU', async () => {
  using device = await createDevice({ check: true });
  expect(device.backend).toBe('cpu');
  expectThrow(() => device.record({} as GPUCommandEncoder), 'unsupported', /Only webgpu/);
  await expectRejection(createDevice({ check: true, backend: 'webgpu' }), 'argument', /check needs the cpu/);
});

test('wrong options are refused, and never fallen back from', async () => {
  await expectRejection(createDevice({ backend: 'constructor' as 'cpu' }), 'argument', /among webgpu, webgl2, cpu/);
  await expectRejection(createDevice({ backend: [] }), 'argument', /among/);
  await expectRejection(createDevice({ backend: ['webgpu', 'cpu'], device: {} as GPUDevice }), 'argument', /GPUDevice/);
});

test('a kernel from a newer release is refused', () => {
  expectThrow(
    () => defineKernel({ ...compiled, format: FORMAT_VERSION + 1 }),
    'version',
    /fill has format 2.*update typekernel/,
  );
});
