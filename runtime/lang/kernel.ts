import type { StructType } from './data-type.js';

/** A count along one, two or three axes. */
export type Extent = number | readonly [x: number, y: number, z?: number];

/** A compiled kernel, to give to `run`. */
export interface Kernel<Params extends unknown[]> {
  readonly name: string;
  readonly __params: (...args: Params) => void;
}

/** A kernel of any parameters, for lists of mixed ones. */
export interface AnyKernel {
  readonly name: string;
  readonly __params: (...args: never) => void;
}

/**
 * A parameter that `run` takes like any other, and for whose value the shader is specialised. An integer one can size
 * an array or the workgroup.
 */
export type Const<T extends number | boolean> = T & { readonly __const?: true };

type Side = number | string;

/** What `kernel` takes ahead of the body. Each option is a build-time constant. */
export interface KernelOptions {
  /** Required when the kernel can observe its workgroup; otherwise the compiler chooses. A string names a `Const` parameter. */
  workgroupSize?: Side | readonly [x: Side, y: Side, z?: Side];
  /** With `false`, what an index out of range does depends on the target. Default: true. */
  boundsChecks?: boolean;
  /** Lets `Math` use the GPU's own instructions, and `sample` its samplers, which are less accurate. Default: false. */
  fastMath?: boolean;
  /** The elements that a thread's array has room for, if a loop pushes to it. One more throws. Default: 64. */
  arrayCapacity?: number;
  /** Targets that must be able to run this kernel: a refusal by one of them fails the build. */
  targets?: readonly ('wgsl' | 'glsl430' | 'glsl310es' | 'webgl2' | 'cpu')[];
}

const HOW_TO_LOAD =
  'load that file through typekernel/vite, /esbuild, /rollup, /webpack, /loader or /jest, with node --import typekernel/register, or from the output of typekernel build.';

function notCompiled(message: string): never {
  throw Object.assign(new Error(message), { name: 'TypekernelError', code: 'not-compiled' });
}

/** Marks a function that runs once for each thread of a launch. The build replaces the call. */
export function kernel<Params extends unknown[]>(body: (...args: Params) => void): Kernel<Params>;
export function kernel<Params extends unknown[]>(
  options: KernelOptions,
  body: (...args: Params) => void,
): Kernel<Params>;
export function kernel(): never {
  notCompiled(`kernel() was called at run time, but only the build can make a kernel.
If a factory was called, make what varies a Const parameter. It can size arrays and the workgroup, and run takes its value:
  export const scale = kernel({ workgroupSize: 'size' }, (size: Const<i32>, data: f32[]) => { data[globalId.x] *= size; });
  gpu.run(scale, { threads: data.length }, 64, data);
Or call the factory at the top level of a *.kernel.ts file, once for each kernel:
  export const scale64 = makeScale(64);
If the call is there already, ${HOW_TO_LOAD}`);
}

/** The layout of an interface or a union. The build replaces the call. */
export function struct<T>(): StructType<T> {
  notCompiled(
    `struct() ran without having been compiled. Call it at the top level of a *.kernel.ts file, and ${HOW_TO_LOAD}`,
  );
}

/** A function that the host and kernels call as it is, with its code for other shaders. */
export type ShaderFunction<F> = F & {
  /** What a shader calls it: the name of its const. */
  readonly name: string;
  /** The WGSL function, followed by all that it needs. */
  readonly wgsl: string;
  /** The GLSL ES 3.00 function, after all that it needs. */
  readonly glsl: string;
};

/** Compiles a pure function for other people's shaders. The build replaces the call. */
export function shaderFunction<F extends (...args: never) => unknown>(fn: F): ShaderFunction<F>;
export function shaderFunction(): never {
  notCompiled('shaderFunction');
}
