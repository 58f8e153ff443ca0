// What each of the other implementations runs: in a page of Firefox, or in Deno.
import { createDevice, i32 } from 'typekernel';
import { describe, expect, test } from 'vitest';
import { conformanceTests } from '../conformance/suite.js';
import { primitiveTests } from '../primitives/suite.js';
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
}

/** Reports each test as it ends. */
export async function run(backend: Backend, report: (result: Result) => unknown): Promise<void> {
  const open = () => createDevice({ backend });
  await conformanceTests(backend, await open());
  describe('primitives', () => primitiveTests(open, backend === 'webgl2' ? 'gather' : 'workgroups'));
  if (backend === 'webgpu') webGpuTests();
  for (const [index, name] of testNames().entries()) {
    const start = performance.now();
    const failure = await runTest(index).then(
      () => '',
      (error) => [error, error?.cause].filter(Boolean).join('\n'),
    );
    await report([name, failure, Math.round(performance.now() - start)]);
  }
}
