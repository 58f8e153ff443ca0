// What the bundle for a GPU host runs: the conformance suite on WebGPU, WebGL2, OpenGL 4.3 and OpenGL ES 3.1.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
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

async function runOn(name: string, cases: readonly NamedCase[], shaders: readonly BuiltKernel[]) {
  if (name === 'webgpu') return onWebGpu(cases);
  if (name === 'webgl2') return onWebGl2(cases);
  const [host, suite] = [new NativeHost(name as Api), new NativeSuite(shaders)];
  await report(`${name}, ${host.describe()}`, cases, (item) => suite.check(host, item));
  host.dispose();
}

/**
 * The arguments narrow the run to `webgpu`, `webgl2`, `glsl430` or `glsl310es`. The driver's compiler takes most of the
 * time, so `--jobs` splits the cases of each over that many processes, which report one by one.
 */
export async function main(cases: readonly NamedCase[], shaders: readonly BuiltKernel[]): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { jobs: { type: 'string', default: '1' }, job: { type: 'string' } },
    allowPositionals: true,
  });
  const jobs = Number(values.jobs);
  if (!Number.isInteger(jobs) || jobs < 1) throw new RangeError('--jobs takes a whole number from 1 up');
  const mine = cases.filter((_, k) => k % jobs === Number(values.job ?? 0));
  for (const name of positionals.length > 0 ? positionals : ['webgpu', 'webgl2', ...APIS]) {
    if (jobs === 1 || values.job) await runOn(name, mine, shaders);
    else {
      const start = (job: number) => fork(process.argv[1], [name, `--jobs=${jobs}`, `--job=${job}`]);
      const ends = await Promise.all(Array.from({ length: jobs }, (_, job) => once(start(job), 'close')));
      if (ends.some(([code]) => code !== 0)) process.exitCode = 1;
    }
  }
}
