// Every way of running a kernel.
import { createDevice, type DeviceOptions } from 'typekernel';
import type { EmittedKernel } from '../../compiler/pipeline.js';
import type { TargetName } from '../../compiler/targets/target.js';
import type { RuntimeDevice } from '../../runtime/core/device.js';
import { forcedStages } from '../../runtime/webgl2/fragments/index.js';
import type { CompiledKernel } from '../../runtime/core/format.js';
import type { Api } from '../native/egl.js';
import { NativeHost } from '../native/host.js';
import { builtKernels } from '../native/shaders.js';
import { createWebgl2, describeWebgl2 } from '../native/webgl2.js';
import { useSwiftShader } from '../support/backends.js';
import { checkTrial, evaluateKernel, runTrial, trialText, type Trial } from './trial.js';

export interface Session {
  /** The GPU or driver, so that a run on a software one is not taken for hardware. */
  readonly device?: string;
  /** Rejects unless the results are right. Gives false if the kernel has nothing that this runner tests. */
  run(emitted: EmittedKernel, trial: Trial): Promise<void | false>;
  close(): unknown;
}

export interface Runner {
  readonly target: TargetName;
  readonly optimize: boolean;
  open(): Promise<Session>;
}

export function kernelText({ described, outputs }: EmittedKernel): string {
  const programs = [...outputs].map(([name, { program }]) => `${name}: ${program?.code}`);
  return `{ ...${JSON.stringify(described)}, refusals: {}, programs: { ${programs.join(', ')} } }`;
}

function onDevice(options: DeviceOptions, alter = (kernel: CompiledKernel): CompiledKernel | undefined => kernel) {
  return async (): Promise<Session> => {
    useSwiftShader();
    const device = await createDevice(options);
    const adapter = device.backend === 'webgpu' ? (device as any).raw.adapterInfo : undefined;
    return {
      device: adapter && `${adapter.vendor} ${adapter.device}`,
      async run(emitted, trial) {
        const kernel = alter(evaluateKernel(kernelText(emitted)));
        return kernel ? runTrial(device, kernel, trial) : false;
      },
      close: () => device.dispose(),
    };
  };
}

/** A variant with thread coarsening, or with a literal for a Const, which a small launch on a software GPU would never get. */
function coarseVariant(kernel: CompiledKernel): CompiledKernel | undefined {
  const coarse = kernel.programs.wgsl!.variants.filter(
    (v) => String(v.threadsPerWorkgroup) !== String(v.workgroupSize),
  );
  const literals = kernel.programs.wgsl!.literals?.map((each) => ({ ...each, minThreads: 0, hardwareOnly: false }));
  if (coarse.length === 0 && !literals) return undefined;
  // Not every value of a Const allows it.
  const others = kernel.constants ? kernel.programs.wgsl!.variants : [];
  const forced = coarse.map((variant) => {
    const isForOneValue = JSON.stringify(variant.when ?? 1).includes('"=="');
    return { ...variant, minThreads: 0, hardwareOnly: false, when: isForOneValue ? variant.when : 1 };
  });
  const variants = [...forced, ...others];
  return { ...kernel, programs: { wgsl: { ...kernel.programs.wgsl, variants, literals } } };
}

/** Narrow buffers as subarrays that start anywhere in a word, between elements that must stay as they are. */
async function inSubarrays(): Promise<Session> {
  useSwiftShader();
  const device: any = await createDevice({ backend: 'webgpu' });
  return {
    async run(emitted, trial) {
      const salt = emitted.described.uniformSize / 16 + trial.threads[0];
      const starts = trial.args.map((arg: any, k) => (/^[ui](8|16)$/.test(arg.element) ? 1 + ((salt + k * k) % 4) : 0));
      if (!starts.some(Boolean) || trial.bounds || trial.throwing) return false;
      const framed = (data: any, k: number) => (starts[k] ? [...Array(starts[k]).fill(85), ...data, 85, 85, 85] : data);
      const args = trial.args.map((arg: any, k) => (starts[k] ? { ...arg, data: framed(arg.data, k) } : arg));
      const expect = Object.fromEntries(Object.entries(trial.expect).map(([k, data]) => [k, framed(data, Number(k))]));
      const inner = (arg: any, k: number) => (starts[k] ? arg.subarray(starts[k], arg.length - 3) : arg);
      const framing = {
        buffer: device.buffer.bind(device),
        run: (kernel: unknown, launch: unknown, ...all: unknown[]) => device.run(kernel, launch, ...all.map(inner)),
      };
      const kernel = evaluateKernel(kernelText(emitted));
      await runTrial(framing as any, (salt % 3 && coarseVariant(kernel)) || kernel, { ...trial, args, expect });
    },
    close: () => device.dispose(),
  };
}

/** A checked device rejects every read after its first finding, so each kernel gets a new one. */
async function onCheckedCpu(): Promise<Session> {
  // The programs go out of range on purpose, but have no races.
  const open = onDevice({ backend: 'cpu', check: { outOfRange: false }, log() {} });
  return { run: async (emitted, trial) => (await open()).run(emitted, trial), close() {} };
}

function onNative(api: Api) {
  return async (): Promise<Session> => {
    const host = new NativeHost(api);
    return {
      device: host.describe(),
      async run(emitted, trial) {
        const [built] = builtKernels([emitted]);
        const kernel = { ...emitted.described, programs: {}, refusals: {} };
        await checkTrial(kernel, trial, async (item) => host.run(built, item));
      },
      close: () => host.dispose(),
    };
  };
}

function onNativeWebgl2(stage: 'vertex' | 'fragment') {
  return async (): Promise<Session> => {
    const context = createWebgl2();
    const device = await createDevice({ context });
    forcedStages.set((device as unknown as RuntimeDevice).heap.backend, stage);
    return {
      device: describeWebgl2(context),
      async run(emitted, trial) {
        const kernel = evaluateKernel(kernelText(emitted));
        return stage === 'vertex' || kernel.programs.webgl2!.fragments ? runTrial(device, kernel, trial) : false;
      },
      close: () => device.dispose(),
    };
  };
}

async function inBrowser(): Promise<Session> {
  // On demand, so that the bundle of bundle.ts needs no browser.
  const { bundle, openModule } = await import('../support/browser/page.js');
  const page = await openModule(await bundle('test/random/webgl2.page.ts'));
  return {
    async run(emitted, trial) {
      await page.call('run', kernelText(emitted), trialText(trial));
      if (page.problems.length > 0) throw new Error(page.problems.splice(0).join('\n'));
    },
    close: () => page.close(),
  };
}

export const RUNNERS = {
  cpu: { target: 'cpu', optimize: true, open: onDevice({ backend: 'cpu' }) },
  checked: { target: 'cpu', optimize: true, open: onCheckedCpu },
  webgpu: { target: 'wgsl', optimize: true, open: onDevice({ backend: 'webgpu' }) },
  coarse: { target: 'wgsl', optimize: true, open: onDevice({ backend: 'webgpu' }, coarseVariant) },
  subarrays: { target: 'wgsl', optimize: true, open: inSubarrays },
  unoptimized: { target: 'wgsl', optimize: false, open: onDevice({ backend: 'webgpu' }) },
  gl430: { target: 'glsl430', optimize: true, open: onNative('glsl430') },
  es310: { target: 'glsl310es', optimize: true, open: onNative('glsl310es') },
  webgl2: { target: 'webgl2', optimize: true, open: inBrowser },
  es300: { target: 'webgl2', optimize: true, open: onNativeWebgl2('vertex') },
  fragments: { target: 'webgl2', optimize: true, open: onNativeWebgl2('fragment') },
} satisfies Record<string, Runner>;

export type RunnerName = keyof typeof RUNNERS;
