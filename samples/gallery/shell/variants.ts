// The shaders that a kernel has for a target, and which of them a launch gets.
import type { BuiltKernel, TargetName } from 'typekernel/compiler';
import type { LANGUAGES } from './code-view.js';

export type ShaderTarget = Exclude<TargetName, 'cpu'>;
export type KernelFiles = Pick<BuiltKernel, 'name' | 'reflection' | 'files'>;

export const SHADER_TARGETS: Record<ShaderTarget, string> = {
  wgsl: 'WGSL',
  glsl430: 'GLSL 4.30',
  glsl310es: 'ES 3.10',
  webgl2: 'WebGL2',
};

export interface Launch {
  readonly threads: number;
  /** Without one, the launch is on a GPU with usual limits. */
  readonly device?: GPUDevice;
}

export interface Variant {
  readonly name: string;
  readonly text: string;
  readonly language: keyof typeof LANGUAGES;
  readonly suits: boolean;
}

/** An entry of the reflection data's `targets.wgsl.variants`. */
interface WgslVariant {
  readonly file: string;
  readonly workgroupSize: readonly number[];
  readonly minThreads?: number;
  readonly hardwareOnly?: boolean;
}

function suits({ workgroupSize: [x, y, z], minThreads = 0, hardwareOnly }: WgslVariant, launch: Launch): boolean {
  const { threads, device } = launch;
  if (threads < minThreads || (hardwareOnly && device?.adapterInfo?.isFallbackAdapter)) return false;
  return !device || x * y * z <= device.limits.maxComputeInvocationsPerWorkgroup;
}

/** The first that `suits` is the one that runs. A target that refuses the kernel has one, which says why. */
export function variantsOf({ reflection, files }: KernelFiles, target: ShaderTarget, launch: Launch): Variant[] {
  const refusal = reflection.refusals[target];
  if (refusal) {
    const text = `Refused at line ${refusal.line}, with ${refusal.code}.\n${refusal.reason}\n${refusal.fix}`;
    return [{ name: 'refused', text, language: 'text', suits: false }];
  }
  const { files: names, variants } = reflection.targets[target] ?? { files: [] };
  if (target === 'wgsl') {
    return names.map((name) => {
      const variant = (variants as WgslVariant[]).find(({ file }) => file === name);
      return { name, text: files[name], language: 'wgsl', suits: !!variant && suits(variant, launch) };
    });
  }
  // A plan of WebGL2's may have several passes, all of which run.
  const plans = [false, true].map((wanted) => names.filter((name) => name.includes('.fallback.') === wanted));
  return plans.flatMap((passes, index) => {
    const text = passes.map((name) => (passes.length > 1 ? `// ${name}\n` : '') + files[name]).join('\n');
    return passes.length > 0 ? { name: passes[0], text, language: 'glsl', suits: index === 0 } : [];
  });
}
