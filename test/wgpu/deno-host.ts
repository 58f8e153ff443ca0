// Runs in Deno, whose WebGPU is wgpu, as Firefox's is.
import { createDevice } from 'typekernel';
import { runCase, type NamedCase } from '../conformance/case.js';

/** Prints a line for each case: `passed`, `lacks` and a feature, or the error. */
export async function main(cases: readonly NamedCase[]): Promise<void> {
  const device = await createDevice({ backend: 'webgpu' });
  for (const item of cases) {
    const lacking = (item.kernel as any).features.find((feature: never) => !device.features.includes(feature));
    const verdict = await runCase(device, item).then(
      () => 'passed',
      (error) => (lacking && error.code === 'unsupported' ? `lacks ${lacking}` : String(error)),
    );
    console.log(JSON.stringify([item.id, verdict]));
  }
  device.dispose();
}
