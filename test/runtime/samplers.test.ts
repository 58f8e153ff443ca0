// Which way WebGPU takes for `sample`. The conformance topic `fast-math` has the results of both.
import { f32 } from 'typekernel';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findBackend } from '../support/backends.js';
import { compileSource } from '../support/compile.js';
import { spyOn } from './spy.js';
import { contents } from './suites/helpers.js';
import { pair } from './suites/samplers.js';
import { sampleMiddle } from './suites/samplers.kernel.js';

const open = (await findBackend('webgpu'))!;

describe.skipIf(!open)('WebGPU', () => {
  test('makes one sampler, and no pipeline after prepare', async () => {
    const gpu = await open();
    onTestFinished(() => gpu.dispose());
    const [image, out] = [pair(gpu, 2, 4), gpu.buffer(f32, 1)];
    await gpu.prepare(sampleMiddle);
    const spy = spyOn(gpu.raw as GPUDevice);
    for (let run = 0; run < 3; run++) gpu.run(sampleMiddle, { threads: 1 }, image, out);
    const { createSampler, createBindGroup, createComputePipeline } = spy.take();
    expect([createSampler, createBindGroup, createComputePipeline]).toEqual([1, 1, undefined]);
    expect(await contents(out)).toEqual([3]);
  });

  test('computes from loads where the device cannot filter the format', async () => {
    const dawn = (await import('webgpu')).create([]);
    const device = await (await dawn.requestAdapter())!.requestDevice();
    const gpu = await open({ device });
    // Dawn crashes if it is collected while one of its devices lives.
    onTestFinished(() => void [gpu.dispose(), device.destroy(), dawn]);
    const spy = spyOn(device);
    const out = gpu.buffer(f32, 1);
    gpu.run(sampleMiddle, { threads: 1 }, gpu.image('r32float', [2, 1], [1, 2]), out);
    expect([await contents(out), spy.take().createSampler]).toEqual([[1.5], undefined]);
  });
});

test('the reflection describes both shaders, and only with fastMath', async () => {
  const body = `(out: vec4f[], t: Texture2D) => { out[0] = t.sample(out[1].xy, { address: 'repeat' }).mul(Math.sin(out[1].z)); }`;
  const { files, reflection } = await compileSource(
    `import { kernel, type Texture2D, type vec4f } from 'typekernel';
    export const fast = kernel({ fastMath: true }, ${body}), exact = kernel(${body});`,
    { targets: ['wgsl', 'glsl310es'] },
  );
  expect(JSON.stringify(reflection.exact)).not.toMatch(/fastMath|sampler/i);
  expect(reflection.fast.fastMath).toBe(true);
  expect(reflection.fast.targets.glsl310es!.withSamplers).toMatchObject({
    files: ['fast.samplers.310es.comp'],
    samplers: [{ texture: 1, filter: 'linear', address: 'repeat' }],
    bindings: [{ kind: 'buffer' }, { parameter: 1, kind: 'texture', binding: 0, glFilter: 0x2601, glWrap: 0x2901 }],
  });
  expect(reflection.fast.targets.wgsl!.withSamplers).toMatchObject({
    bindings: [{}, {}, { binding: 2, kind: 'image' }, { binding: 3, kind: 'sampler' }],
  });
  expect(files['fast.samplers.wgsl']).toMatch(/textureSampleLevel\([^]*\bsin\(/);
  expect(files['fast.wgsl']).not.toContain('sampler');
});
