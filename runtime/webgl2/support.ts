import { assertWithin } from '../core/errors.js';
import type { CompiledKernel } from '../core/format.js';
import { programOf } from '../core/programs.js';

/** Throws unless this context can run each of the kernel's plans. */
export function assertRuns(gl: WebGL2RenderingContext, kernel: CompiledKernel): void {
  const { plans, uniformWords } = programOf(kernel, 'webgl2');
  const within = (
    what: string,
    value: number,
    limit: 'MAX_UNIFORM_BLOCK_SIZE' | 'MAX_VERTEX_TEXTURE_IMAGE_UNITS',
  ): void => assertWithin(`${what} of ${kernel.name}`, value, limit, gl.getParameter(gl[limit]) ?? Infinity);
  const phases = plans.flatMap((plan) => plan.phases);
  within('The size of the uniforms', 4 * uniformWords, 'MAX_UNIFORM_BLOCK_SIZE');
  const textures = Math.max(0, ...phases.map((phase) => phase.textures.length));
  within('The number of memories gathered from', textures, 'MAX_VERTEX_TEXTURE_IMAGE_UNITS');
}
