// A second way to run a kernel whose threads write only their own elements or texels: each thread is a pixel.
import type { Shader } from '../programs.js';

/** A buffer's element `n` is texel `n` of its planes, whose rows have `2 ** PLANE_SHIFT` texels. Every device allows that. */
export const PLANE_SHIFT = 11;
/** A plane holds four words of each element. Every device can draw to this many at once. */
export const MAX_PLANES = 4;
/** The shader finds a thread's row by a product of floats, which is exact enough for so many. */
export const MAX_ROWS = 524_288;

/** One triangle over the target. */
export const TRIANGLE = `#version 300 es
void main(){gl_Position=vec4(gl_VertexID==1?3:-1,gl_VertexID==2?3:-1,0,1);}`;

/** In its uniform block a buffer's start counts elements, and the batch's first word is the number of threads. */
export interface Fragments extends Shader {
  readonly fragment: string;
  /** Whether the own elements' index is the thread's number in this launch. Default: always. */
  readonly applies?: (uniforms: Int32Array) => boolean;
  /** What `memory0`, `memory1` and so on hold: a parameter, and if that is a buffer, which of its planes. */
  readonly inputs: readonly (readonly [parameter: number, plane?: number])[];
  /** The parameters that it draws to: one image, or buffers with all their planes in order. */
  readonly targets: readonly number[];
  /** It reads its targets' old words, and must be drawn over all of a second set of planes. Otherwise it discards. */
  readonly keeps: boolean;
}
