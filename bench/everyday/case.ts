// How an everyday kernel is described: its arguments, and the WGSL that it is timed against.
import type { AnyKernel, DataType } from 'typekernel';
import { randomFloats, randomWords } from '../gpu/data.js';

export type Words = Uint32Array<ArrayBuffer> | Float32Array<ArrayBuffer>;

export type Argument =
  | { readonly kind: 'uniform'; readonly scalar: 'f32' | 'i32' | 'u32'; readonly value: number }
  | { readonly kind: 'image'; readonly size: readonly [number, number]; readonly contents?: Words }
  | {
      readonly kind: 'input' | 'output' | 'atomic';
      readonly type: DataType<unknown>;
      /** At the start of a run. A number stands for that many zeroed elements. */
      readonly contents: Words | number;
    };

/**
 * WGSL, without its bindings. Uniforms are members of `p`. `id`, `lane` and `group` are the global, local and workgroup
 * ids, `i` is the thread's number in a launch of one dimension, and `SIZE` is the workgroup's width.
 */
export interface Shader {
  readonly declarations?: string;
  readonly body: string;
}

export interface TunedShader extends Shader {
  readonly workgroupSize: readonly number[];
  readonly threads: readonly number[];
}

export type CaseLaunch = { readonly threads: readonly number[] } | { readonly workgroups: number };

export type Case = Shader &
  CaseLaunch & {
    readonly kernel: AnyKernel;
    /** In the order of the kernel's parameters. */
    readonly args: Readonly<Record<string, Argument>>;
    /** Where the algorithm allows only these. */
    readonly workgroupSizes?: readonly (readonly number[])[];
    /** For a kernel that mostly takes sines: the same with `fastMath`. */
    readonly withFastMath?: AnyKernel;
    readonly tuned?: TunedShader;
    /** For floats, as a part of max(1, |value|). The default is 10⁻⁴. */
    readonly tolerance?: number;
    /** The part of the results that may differ, since rounding decides a branch or a last bit. */
    readonly outliers?: number;
  };

/** By name. A case makes its data only when it is called. */
export type Cases = (small: boolean) => Readonly<Record<string, () => Case>>;

export const uniform = (scalar: 'f32' | 'i32' | 'u32', value: number): Argument => ({ kind: 'uniform', scalar, value });
export const input = (type: DataType<unknown>, contents: Words): Argument => ({ kind: 'input', type, contents });
export const updated = (type: DataType<unknown>, contents: Words): Argument => ({ kind: 'output', type, contents });
export const output = (type: DataType<unknown>, length: number): Argument => ({
  kind: 'output',
  type,
  contents: length,
});
export const atomic = (type: DataType<unknown>, length: number): Argument => ({
  kind: 'atomic',
  type,
  contents: length,
});
/** Of `rgba8unorm`. One without contents is written. */
export const image = (size: readonly [number, number], contents?: Words): Argument => ({
  kind: 'image',
  size,
  contents,
});

let seed = 100;
export const floats = (count: number): Float32Array<ArrayBuffer> => randomFloats(count, seed++);
export function words(count: number, below = 2 ** 32): Uint32Array<ArrayBuffer> {
  const made = randomWords(count, seed++);
  for (let i = 0; i < count; i++) made[i] = (made[i] / 2 ** 32) * below;
  return made;
}

/** Where each of that many lists starts, and the last one ends. Their lengths are random, and `below` that. */
export function offsets(lists: number, below: number): Uint32Array<ArrayBuffer> {
  const starts = words(lists + 1, below);
  starts[0] = 0;
  for (let list = 0; list < lists; list++) starts[list + 1] += starts[list];
  return starts;
}
