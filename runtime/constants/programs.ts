// Each backend's program for given values of the constants. A shader gains lines that define them.
import { derivedPrograms } from '../core/derived-programs.js';
import type { CompiledKernel, ScalarKind, ShaderVariant, Triple, WgslProgram } from '../core/format.js';
import type { CpuProgram } from '../cpu/program.js';
import type { Phase, Webgl2Program } from '../webgl2/program.js';
import type { Evaluate, LiteralShader } from './format.js';
import { isI32 } from './formula.js';
import { asVariants } from './literals.js';
import { unrollMarked } from './unroll.js';

export interface Definition {
  readonly symbol: string;
  readonly scalar: ScalarKind;
  /** The value's 32 bits. */
  readonly bits: number;
}

function literalOf({ scalar, bits }: Definition): string {
  return scalar === 'bool' ? `${bits !== 0}` : scalar === 'i32' ? `${bits | 0}` : `${bits >>> 0}u`;
}

function glslLine(definition: Definition): string {
  const literal = literalOf(definition);
  return `#define ${definition.symbol} ${definition.scalar === 'f32' ? `uintBitsToFloat(${literal})` : literal}\n`;
}

const wgslLine = (definition: Definition): string => `const ${definition.symbol} = ${literalOf(definition)};\n`;

export const sidesOf = (sides: Triple, size: Evaluate): Triple => [size(sides[0]), size(sides[1]), size(sides[2])];

function wgslFor(program: WgslProgram, size: Evaluate, lines?: string): WgslProgram {
  const filled = <Shader extends ShaderVariant | LiteralShader>(shader: Shader): Shader[] => {
    const workgroupSize = sidesOf(shader.workgroupSize, size);
    // A coarsened variant divides the workgroup, which not every size allows.
    if (!workgroupSize.every(isI32) || !size(shader.when ?? 1)) return [];
    const texts: Partial<ShaderVariant> = shader;
    const [code, specialised, shifted] = [texts.code, texts.specialised, texts.shifted].map(
      (text) => text && lines && unrollMarked(text, size) + lines,
    );
    const threadsPerWorkgroup = sidesOf(shader.threadsPerWorkgroup, size);
    return [{ ...shader, code, specialised, shifted, workgroupSize, threadsPerWorkgroup }];
  };
  const { literals = [], ...rest } = { ...program, variants: program.variants.flatMap(filled) };
  const first = literals.flatMap(filled).flatMap((literal) => asVariants(literal, rest));
  // A variant for a device with more features stays ahead of all that are not.
  return { ...rest, variants: [...first, ...rest.variants].sort((a, b) => +!a.features - +!b.features) };
}

function webgl2For(program: Webgl2Program, size: Evaluate, lines?: string): Webgl2Program {
  const phaseFor = (phase: Phase): Phase => ({
    ...phase,
    streams: phase.streams.map((stream) => (stream.parts ? { ...stream, parts: size(stream.parts) } : stream)),
    passes: lines ? phase.passes.map((pass) => ({ ...pass, code: pass.code.replace('\n', `\n${lines}`) })) : [],
  });
  const plans = program.plans.map((plan) => ({
    ...plan,
    scratch: plan.scratch.map((each) => ({ ...each, words: size(each.words), threads: size(each.threads) })),
    phases: plan.phases.map(phaseFor),
    poll: plan.poll && phaseFor(plan.poll),
  }));
  const fragments = lines ? program.fragments : undefined;
  return { ...program, plans, fragments: fragments && { ...fragments, fragment: `\n${lines}${fragments.fragment}` } };
}

function cpuFor({ load, checked }: CpuProgram, size: Evaluate): CpuProgram {
  return {
    load: () => load(size),
    checked: checked && { ...checked, load: (checker) => checked.load(checker, size) },
  };
}

/** Without definitions there are no shaders, and only what tells whether a backend supports the kernel is left. */
export function programsFor(
  { programs }: CompiledKernel,
  size: Evaluate,
  definitions?: readonly Definition[],
): CompiledKernel['programs'] {
  const withTwin =
    <P extends object>(fill: (program: P) => P) =>
    (program: P): P => {
      const twin = (program as { withSamplers?: P }).withSamplers;
      return { ...fill(program), withSamplers: twin && fill(twin) };
    };
  return derivedPrograms(programs, {
    wgsl: withTwin((each) => wgslFor(each, size, definitions?.map(wgslLine).join(''))),
    webgl2: withTwin((each) => webgl2For(each, size, definitions?.map(glslLine).join(''))),
    cpu: (each) => cpuFor(each, size),
  });
}
