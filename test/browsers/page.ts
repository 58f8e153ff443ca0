// What each of the other implementations runs: in a page of Firefox, or in Deno.
import { createDevice, i32, type Device } from 'typekernel';
import { afterAll, describe, expect, test } from 'vitest';
import { conformanceTests } from '../conformance/suite.js';
import { furtherTests } from '../primitives/further.js';
import { primitiveTests } from '../primitives/suite.js';
import { withDevice } from '../runtime/suites/helpers.js';
import { fill } from '../runtime/suites/kernels.kernel.js';
import { runTest, testNames } from '../support/browser/vitest-in-page.js';

export type Backend = 'webgpu' | 'webgl2';
export type Result = [name: string, failure: string, milliseconds: number];

function webGpuTests(): void {
  const withCode = (code: string) => {
    const [variant] = (fill as any).programs.wgsl.variants;
    return { ...fill, programs: { wgsl: { variants: [{ ...variant, code }] } } };
  };

  test("a shader that is rejected fails with the compiler's message", async () => {
    using device = await createDevice({ backend: 'webgpu' });
    const broken = withCode('@compute @workgroup_size(1) fn main() { let x = nowhereDeclared; }');
    await expect(device.prepare(broken)).rejects.toThrow(/nowhereDeclared/);
  });

  test('tuning and graphs get times, and a profile names the GPU', async () => {
    using device = await createDevice({ backend: 'webgpu' });
    // In Deno, a device must keep its adapter from being collected.
    await new Promise((resolve) => setTimeout(resolve)).then(() => globalThis.gc?.());
    const out = device.buffer(i32, 100_000);
    const { adapter, choices } = await device.tune(fill, { threads: out.length }, out, 1);
    expect(adapter).not.toBe('');
    expect(choices[0].milliseconds[choices[0].variant]).toBeGreaterThan(0);
    using graph = await device.graph((builder) => {
      builder.clear(out);
      builder.run(fill, { threads: out.length }, out, 2);
    });
    expect((await graph.time()).milliseconds[1]).toBeGreaterThan(0);
  });

  afterAll(() => navigator.userAgent.includes('Firefox') && hurryReads());
}

/** Firefox looks for finished work at each submit, and otherwise only every 100 ms, which would be most of the suites' time. */
function hurryReads(): void {
  const [{ submit }, { mapAsync }] = [GPUQueue.prototype, GPUBuffer.prototype];
  let poll: () => unknown;
  GPUQueue.prototype.submit = function (commands) {
    poll = submit.bind(this, []);
    return submit.call(this, commands);
  };
  GPUBuffer.prototype.mapAsync = function (...args) {
    const timer = setInterval(poll, 4);
    return mapAsync.apply(this, args).finally(() => clearInterval(timer));
  };
}

/** Reports each test as it ends. */
export async function run(backend: Backend, report: (result: Result) => unknown): Promise<void> {
  const open = () => createDevice({ backend });
  if (backend === 'webgpu') describe('at its own pace', webGpuTests);
  await conformanceTests(backend, await open());
  describe('primitives', () => primitiveTests(open, backend === 'webgl2' ? 'gather' : 'workgroups'));
  describe('further primitives', () => {
    let device: Device;
    withDevice(open, (opened) => (device = opened));
    furtherTests(() => device, 1);
  });
  for (const [index, name] of testNames().entries()) {
    const start = performance.now();
    const failure = await runTest(index).then(
      () => '',
      (error) => [error, error?.cause].filter(Boolean).join('\n'),
    );
    await report([name, failure, Math.round(performance.now() - start)]);
  }
}
