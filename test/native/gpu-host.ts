// What the bundle for a GPU host runs: the conformance suite on WebGPU, WebGL2, OpenGL 4.3 and OpenGL ES 3.1.
import { createDevice, type Device } from 'typekernel';
import { create } from 'webgpu';
import type { NamedCase } from '../conformance/case.js';
import { verdictOf } from '../conformance/verdict.js';
import type { Api } from './egl.js';
import { APIS, NativeHost, type BuiltKernel } from './host.js';
import { NativeSuite } from './suite.js';
import { createWebgl2, describeWebgl2 } from './webgl2.js';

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

async function onDevice(title: string, device: Device, cases: readonly NamedCase[]) {
  await report(title, cases, async (item) => {
    const { status, reason } = await verdictOf(device, item);
    if (status === 'failed') throw new Error(reason);
    if (status === 'refused') console.log(`refused ${item.id}: ${reason}`);
    return status;
  });
  device.dispose();
}

async function onWebGpu(cases: readonly NamedCase[]) {
  const device = await createDevice({ backend: 'webgpu', gpu: dawn });
  const { vendor, device: card } = (device.raw as GPUDevice).adapterInfo;
  await onDevice(`WebGPU on ${vendor} ${card}`, device, cases);
}

async function onWebGl2(cases: readonly NamedCase[]) {
  const context = createWebgl2();
  await onDevice(`WebGL2 on ${describeWebgl2(context)}`, await createDevice({ context }), cases);
}

/** The arguments narrow the run to `webgpu`, `webgl2`, `glsl430` or `glsl310es`. */
export async function main(cases: readonly NamedCase[], shaders: readonly BuiltKernel[]): Promise<void> {
  const suite = new NativeSuite(shaders);
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['webgpu', 'webgl2', ...APIS]) {
    if (name === 'webgpu') await onWebGpu(cases);
    else if (name === 'webgl2') await onWebGl2(cases);
    else {
      const host = new NativeHost(name as Api);
      await report(`${name}, ${host.describe()}`, cases, (item) => suite.check(host, item));
      host.dispose();
    }
  }
}
