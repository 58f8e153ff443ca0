// The compiled kernel: all that the runtime knows of a kernel, and what users store. The compiler writes it.
import type { CpuProgram } from '../cpu/program.js';
import type { Webgl2Program } from '../webgl2/program.js';
import type { Codec } from './codec.js';
import type { Backend, Dispatch } from './backend.js';
import type { Constants, Formula, LiteralShader } from '../constants/format.js';

/** Raised when the format changes in a way that an older runtime would misread. */
export const FORMAT_VERSION = 1;

export type Triple = readonly [number, number, number];
/** The scalars that code computes in. */
export type ScalarKind = 'f32' | 'f16' | 'i32' | 'u32' | 'bool';
/** Integers that only memory holds. Code computes with them as i32. */
export type NarrowKind = 'u8' | 'i8' | 'u16' | 'i16';
/** Scalars of eight bytes, low word first. A shader holds one as two u32. */
export type WideKind = 'i64' | 'u64' | 'f64';
export type StoredKind = ScalarKind | NarrowKind | WideKind;

/** The formats that a kernel can load and store, by WebGPU's names. */
export type ImageFormat =
  | 'rgba8unorm'
  | 'rgba8snorm'
  | 'rgba8uint'
  | 'rgba8sint'
  | 'rgba16uint'
  | 'rgba16sint'
  | 'rgba16float'
  | 'rgba32uint'
  | 'rgba32sint'
  | 'rgba32float'
  | 'r32uint'
  | 'r32sint'
  | 'r32float'
  | 'r8unorm'
  | 'rg8unorm'
  | 'r16float'
  | 'rg16float'
  | 'rg32float'
  | 'bgra8unorm'
  | 'rgba8unorm-srgb'
  | 'bgra8unorm-srgb';

/** A renderer's depth textures, which a kernel reads as a `Texture2D`. */
export type DepthFormat = 'depth16unorm' | 'depth24plus' | 'depth24plus-stencil8' | 'depth32float';
export type AnyImageFormat = ImageFormat | DepthFormat;

export interface SourceLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/**
 * Where a type's numbers lie in memory, by WGSL's storage rules, which equal std430. All sizes are in bytes.
 * An atomic has the layout of its scalar, and a boolean is four bytes that hold 0 or 1.
 */
export type Layout = { readonly size: number; readonly align: number } & (
  | { readonly kind: 'scalar'; readonly scalar: StoredKind }
  | { readonly kind: 'vector'; readonly scalar: ScalarKind; readonly length: number }
  | {
      readonly kind: 'matrix';
      readonly scalar: ScalarKind;
      readonly columns: number;
      readonly rows: number;
      readonly stride: number;
    }
  | { readonly kind: 'array'; readonly element: Layout; readonly length: number; readonly stride: number }
  | {
      readonly kind: 'struct';
      readonly name: string;
      readonly fields: readonly FieldLayout[];
      /** Of an optional value or a union of strings: what each value of the first field, a u32, stands for. */
      readonly cases?: readonly CaseLayout[];
      /** Of a tagged union, whose first field is its tag. */
      readonly variants?: readonly VariantLayout[];
      /** Not stored: the runtime adds it to those two kinds. */
      readonly codec?: Codec;
      /** Not stored: in a log, the runtime adds it to the words of a 64-bit number. */
      readonly print?: (next: (kind: 'u32') => number) => string;
    }
);

/** `value` stands for the struct's second field. */
export type CaseLayout =
  { readonly kind: 'undefined' | 'null' | 'value' } | { readonly kind: 'string'; readonly text: string };

export interface VariantLayout {
  readonly tag: string | number | boolean;
  /** Its other fields: each one's name in the source, and its position among the struct's fields. */
  readonly fields: readonly { readonly name: string; readonly field: number }[];
}

export interface FieldLayout {
  readonly name: string;
  readonly offset: number;
  readonly layout: Layout;
}

/** What the source does with a buffer or image. An atomic update reads and writes. */
export type Access = 'none' | 'read' | 'write' | 'read-write';

export const isWritten = (access: Access): boolean => access === 'write' || access === 'read-write';

/**
 * Every run has one block of uniform bytes. It starts with the launch, at these offsets; `threads` and `workgroups` are
 * three i32 each. `folded` is a u32: when it is not zero, the dispatch's own shape means nothing, and its workgroups,
 * counted along x, then y, then z, stand for those of `workgroups` counted the same way. Those left over do nothing.
 */
export const LAUNCH_OFFSETS = { threads: 0, folded: 12, workgroups: 16 } as const;
export const LAUNCH_SIZE = 28;

/** Kernels see lengths and ids as i32. */
export const MAX_COUNT = 2 ** 31 - 1;
/** Leaves room to round up to whole workgroups. */
export const MAX_THREADS = MAX_COUNT + 1 - 2 ** 16;

export interface BufferParameter {
  readonly kind: 'buffer';
  readonly name: string;
  readonly element: Layout;
  readonly stride: number;
  readonly access: Access;
  /** Where the uniform block holds the buffer's number of elements, as an i32. */
  readonly lengthOffset: number;
  /** Where the uniform block holds the index, within the bound memory, of the buffer's first element, as an i32. */
  readonly startOffset: number;
  /** Only of a long constant table: its bytes, as u32 words. Such parameters follow those of the source. */
  readonly contents?: readonly number[];
}

export interface ImageParameter {
  readonly kind: 'image';
  readonly name: string;
  readonly dimensions: 2 | 3;
  /** Only if the third dimension counts layers. A cube is six of them. */
  readonly layers?: 'array' | 'cube';
  /** `sampled` takes any float or normalised format. */
  readonly format: ImageFormat | 'sampled';
  readonly access: Access;
  /** Only if the kernel reads through mip levels: where the uniform block holds their number, as an i32. */
  readonly levelsOffset?: number;
  /** Only if WGSL has the image as a buffer of its texels: where the uniform block holds its size, as three i32. */
  readonly sizeOffset?: number;
}

export interface UniformParameter {
  readonly kind: 'uniform';
  readonly name: string;
  readonly layout: Layout;
  /** Where the value lies in the uniform block. A struct, array or matrix has whole 16-byte rows to itself. */
  readonly offset: number;
}

export type Parameter = BufferParameter | ImageParameter | UniformParameter;

/** A `Columns<T>` of the source. In `parameters` it is a buffer for each field, named `name.field`, from `first` on. */
export interface ColumnsParameter {
  readonly name: string;
  readonly element: Extract<Layout, { kind: 'struct' }>;
  readonly first: number;
}

/**
 * Columns that shaders reach through one more buffer, for want of bindings. Their own access is then `none`, and they
 * still give their lengths. The CPU's program reaches them in place. All numbers here are positions in `parameters`.
 */
export interface MergedColumns {
  readonly parameter: number;
  /** `start` is a uniform i32: the index in the merged buffer at which the column starts. */
  readonly columns: readonly { readonly parameter: number; readonly start: number; readonly access: Access }[];
}

export interface ThrowSite extends SourceLocation {
  readonly message: string;
}

/** The flag is a buffer of one u32, which starts as zero. A thread that throws stores its site's index there, plus 1. */
export interface Throws {
  /** The flag's position in `parameters`: after those of the source, and any tables. */
  readonly parameter: number;
  readonly sites: readonly ThrowSite[];
}

/** A parameter of the source. Each member is a parameter of its own, reached by a path of fields, which may be empty. */
export interface SourceParameter {
  readonly name: string;
  readonly members: readonly (readonly string[])[];
}

export type Feature = 'f16' | 'subgroups';

/** One `console.log` or `console.assert`: text, and the layouts of the values between. */
export interface LogSite extends SourceLocation {
  readonly level: 'log' | 'assert';
  readonly parts: readonly (string | Layout)[];
}

/** Lines that one run may log. The rest are counted. */
export const MAX_LOG_LINES = 1000;

/** No WGSL has this name, nor the binding after that of the log, so that a loop can give them to its gate. */
export const GATE_NAME = 'typekernel_gate';

export interface ShaderVariant {
  /** The one entry point is `main`. */
  readonly code: string;
  /** The same shader with fewer checks, for a run that the program's `isUsual` accepts and whose buffers start at 0. */
  readonly specialised?: string;
  /** Likewise, where some buffer starts elsewhere. */
  readonly shifted?: string;
  /** In place of the program's, if those two have a dispatch of their own. When it accepts, it has changed `workgroups`. */
  readonly isUsual?: WgslProgram['isUsual'];
  readonly workgroupSize: Triple;
  /** The launch's threads that one workgroup covers. `workgroups` is `threads` divided by this, rounded up. */
  readonly threadsPerWorkgroup: Triple;
  /** A launch of fewer threads does not get this variant by default. */
  readonly minThreads?: number;
  /** Only in a kernel with constants: it is for the values for which this is not 0. */
  readonly when?: Formula;
  /** A GPU that is emulated in software does not get this variant by default. */
  readonly hardwareOnly?: boolean;
  /** All that it needs of the device, if that is more than the kernel's own features. */
  readonly features?: readonly Feature[];
}

/**
 * All bindings are in group 0. The uniform block is binding 0; parameter `k` is binding `k + 1`, unless it is a uniform
 * or its access is `none`. A buffer that is only read is read-only storage; an image that is only read is a texture.
 * A kernel with log sites has one more storage buffer, at `parameters.length + 1`: a u32 count of the words asked for, a
 * u32 count of dropped lines, then records, each a site's index, the thread's three ids and a word for every scalar.
 */
export interface WgslProgram {
  /** All give the same results. The first that fits the device and the launch is the default. */
  readonly variants: readonly ShaderVariant[];
  /**
   * Takes a run's whole uniform block, and tells its variant by the second argument. The third has an entry for each
   * parameter, in which a texture's has its size as `extent`.
   */
  readonly isUsual?: (
    uniforms: Int32Array,
    threadsPerWorkgroup: Triple,
    resources: readonly unknown[],
    workgroups?: Triple,
  ) => boolean;
  /** Only in a kernel with constants, until it is specialised. Those that apply then go ahead of the variants. */
  readonly literals?: readonly LiteralShader[];
}

export interface Refusal extends SourceLocation {
  readonly reason: string;
}

/** What holds for a kernel on every target. */
export interface KernelInterface {
  readonly format: number;
  readonly name: string;
  readonly source: SourceLocation;
  readonly parameters: readonly Parameter[];
  /** Only if one of the source's parameters is an object of buffers. */
  readonly signature?: readonly SourceParameter[];
  /** These two only if there are any. What `merges` adds to `parameters` comes last there. */
  readonly columns?: readonly ColumnsParameter[];
  readonly merges?: readonly MergedColumns[];
  /** Only if the kernel can throw. */
  readonly throws?: Throws;
  /** Only if a parameter is a `Const`. */
  readonly constants?: Constants;
  /** A multiple of 16. */
  readonly uniformSize: number;
  /** Only if the source gives one. */
  readonly workgroupSize?: Triple;
  /** Whether `{ threads }` is rounded up to whole workgroups. `threadCount` is not. */
  readonly wholeWorkgroups: boolean;
  /** Only if the source asks for it. */
  readonly fastMath?: true;
  readonly sharedSize: number;
  readonly features: readonly Feature[];
  readonly logSites: readonly LogSite[];
}

/** A part of a module's constant, as a kernel has it. */
export interface CapturedConstant {
  readonly name: string;
  readonly source: SourceLocation;
  readonly value: unknown;
  /** What the host has there now. */
  live(): unknown;
}

/** A target that was built has a program or a refusal; one that was left out has neither. */
export interface CompiledKernel extends KernelInterface {
  readonly programs: { readonly wgsl?: WgslProgram; readonly webgl2?: Webgl2Program; readonly cpu?: CpuProgram };
  readonly refusals: { readonly [target: string]: Refusal | undefined };
  /** Never stored: samplers/ adds these. `reroute` gives the same run of the twin, if the backend can do that. */
  twin?(): CompiledKernel | undefined;
  reroute?(dispatch: Dispatch<unknown, unknown>, backend: Backend): Dispatch<unknown, unknown> | undefined;
  /** Never stored: the kernel that webgpu/gated.ts has derived this one from. */
  readonly ungated?: CompiledKernel;
  /** For a checked device. A build may leave it out. */
  readonly captured?: readonly CapturedConstant[];
}
