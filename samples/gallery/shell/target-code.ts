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

/** A kernel's shaders for one target, or why it has none. */
export function targetCode(
  { reflection, files }: KernelFiles,
  target: ShaderTarget,
): [text: string, language: keyof typeof LANGUAGES] {
  const refusal = reflection.refusals[target];
  if (refusal)
    return [`Refused at line ${refusal.line}, with ${refusal.code}.\n${refusal.reason}\n${refusal.fix}`, 'text'];
  const names = reflection.targets[target]?.files ?? [];
  const texts = names.map((name) => (names.length > 1 ? `// ${name}\n${files[name]}` : files[name]));
  return [texts.join('\n'), target === 'wgsl' ? 'wgsl' : 'glsl'];
}
