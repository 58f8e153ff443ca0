// Each shader of a loop's body first looks at the loop's gate, and returns if that is closed. Indirect dispatches could
// do the same, but WebGPU validates each with a dispatch of its own, which costs far more.
import { derivedPrograms } from '../core/derived-programs.js';
import { GATE_NAME, type CompiledKernel, type ShaderVariant } from '../core/format.js';
import { memoize } from '../core/layout.js';

const ENTRY_POINT = /@compute[^{]*\{/;

/**
 * The kernel for runs that have a `gate`. It is derived and not compiled, so that other programs download nothing for it,
 * and any stored kernel can be in a loop. The gate is a uniform: barriers may follow it, and it takes no storage buffer.
 */
export const gatedKernel = memoize((kernel: CompiledKernel): CompiledKernel => {
  const declaration = `@group(0) @binding(${kernel.parameters.length + 2}) var<uniform> ${GATE_NAME}: u32;`;
  const gated = (code: string): string =>
    `${code.replace(ENTRY_POINT, `$&if (${GATE_NAME} == 0u) { return; }`)}\n${declaration}`;
  const gatedVariant = ({ code, specialised, shifted, ...rest }: ShaderVariant): ShaderVariant => ({
    ...rest,
    code: gated(code),
    specialised: specialised && gated(specialised),
    shifted: shifted && gated(shifted),
  });
  const programs = derivedPrograms(kernel.programs, {
    wgsl: (program) => ({ ...program, variants: program.variants.map(gatedVariant) }),
    webgl2: (same) => same,
    cpu: (same) => same,
  });
  return { ...kernel, programs, ungated: kernel };
});
