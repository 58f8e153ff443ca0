// What the bundle for a GPU host runs: the conformance suite on WebGPU, OpenGL 4.3 and OpenGL ES 3.1.
import { createDevice } from 'typekernel';
import { create } from 'webgpu';
import { runCase, type NamedCase } from '../conformance/case.js';
import type { Api } from './egl.js';
import { APIS, NativeHost, type BuiltKernel } from './host.js';
import { NativeSuite } from './suite.js';

// Dawn hides f16 on NVIDIA unless it is asked. It must stay referenced while a device lives.
const dawn = create(['enable-dawn-features=vulkan_enable_f16_on_nvidia']);

type Verdict = 'passed' | 'refused';

async function report(
  title: string,
  cases: readonly NamedCase[],
  check: (item: NamedCase) => Verdict | Promise<Verdict>,
) {
  const counts = { passed: 0, refused: 0, failed: 0 };
  for (const item of cases) {
    try {
      counts[await check(item)]++;
    } catch (error) {
      counts.failed++;
      process.exitCode = 1;
      console.log(`FAILED ${item.id}: ${String(error).slice(0, 400)}`);
    }
  }
  console.log(`${title}: ${counts.passed} passed, ${counts.refused} refused, ${counts.failed} failed`);
}

async function onWebGpu(cases: readonly NamedCase[]) {
  const device: any = await createDevice({ backend: 'webgpu', gpu: dawn });
  const { vendor, device: card } = device.raw.adapterInfo;
  await report(`WebGPU on ${vendor} ${card}`, cases, async (item) => {
    const lacking = (item.kernel as any).features.filter((feature: string) => !device.features.includes(feature));
    if (lacking.length === 0) return runCase(device, item).then(() => 'passed');
    console.log(`refused ${item.id}: the device has no ${lacking}`);
    return 'refused';
  });
  device.dispose();
}

/** The arguments narrow the run to `webgpu`, `glsl430` or `glsl310es`. */
export async function main(cases: readonly NamedCase[], shaders: readonly BuiltKernel[]): Promise<void> {
  const suite = new NativeSuite(shaders);
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['webgpu', ...APIS]) {
    if (name === 'webgpu') await onWebGpu(cases);
    else {
      const host = new NativeHost(name as Api);
      await report(`${name}, ${host.describe()}`, cases, (item) => suite.check(host, item));
      host.dispose();
    }
  }
}
