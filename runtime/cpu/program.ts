// What the compiler's `cpu` target writes and the CPU backend calls. It is part of the stored format.
import type { ImageFormat, Layout, SourceLocation, Triple } from '../core/format.js';
import type { Evaluate } from '../constants/format.js';

/** The bytes of one buffer argument. The offset is a multiple of the size of every scalar in them. */
export interface CpuRange {
  readonly memory: ArrayBuffer;
  readonly offset: number;
  readonly size: number;
}

/** Texels in their format's own bytes, in rows from the top, without padding. */
export interface CpuImage {
  readonly memory: ArrayBuffer;
  readonly format: ImageFormat;
  readonly size: Triple;
}

export interface CpuRun {
  /** The uniform block, with the launch filled in. It is never folded, and every buffer starts at 0. */
  readonly uniforms: Int32Array;
  /** By parameter. */
  readonly resources: readonly (CpuRange | CpuImage | undefined)[];
  /** A power of two from 4 to 128. */
  readonly subgroupSize: number;
  /** For checked code: how many threads a subgroup really has. */
  readonly subgroupThreads?: number;
  /** One line of `logSites[site]`, with a number for each scalar in it. A boolean is 0 or 1. */
  log(site: number, thread: Triple, scalars: readonly number[]): void;
}

/** A place in the source that the checked code reports on. */
export interface CheckSite extends SourceLocation {
  /** For an access: what it does, and to which variable. */
  readonly access?: 'read' | 'write' | 'atomic read' | 'atomic write';
  readonly name?: string;
  /** The variable's index among the parameters, followed by the shared variables. Absent where nothing can race. */
  readonly memory?: number;
  /** What follows the name: a field's name, or null for an index. An image has none. */
  readonly path?: readonly (string | null)[];
}

/** What may be done with an integer that shows whether it has wrapped. */
export const WRAP_USES = ['compared', 'divided', 'made a float', 'converted', 'printed'] as const;

/** What checked code calls. Each `site` is an index into `CheckedProgram.sites`. */
export interface Checker {
  /** Starts the next workgroup, if one is left. A thread that cannot observe its workgroup has one to itself. */
  nextWorkgroup(): boolean;
  /** The id of the workgroup that runs now. */
  readonly workgroup: Int32Array;
  /** The local indices, in the order in which the next stretch of code runs them. */
  order(): Int32Array;
  /** The local index of the thread that runs now. */
  thread: number;
  /** An access in range, at a byte offset and size; for an image, at a texel's number, with size 1. */
  touch(site: number, offset: number, size: number): void;
  /** The indices of a place or the coordinates of a texel, and how many there are of each. */
  outOfRange(site: number, indices: number[], lengths: number[]): void;
  /** `waiting` is zero for the threads that reach it. Without it, all do. */
  barrier(site: number, memory: 'shared' | 'buffer' | 'image', waiting?: Int32Array): void;
  /** An operation gave a NaN or an infinity. */
  notFinite(site: number, result: number, ...operands: (number | boolean)[]): void;
  zeroDivisor(site: number): void;
  /** An integer that has lost `carry` times 2^32 meets a use, by its index in `WRAP_USES`. */
  wrapped(site: number, use: number, value: number, carry: number): void;
  /** A float that is too large to have all the digits of a whole number meets a use that shows them. */
  lostDigits(site: number, value: number): void;
  /** `min`, `max` or `clamp` is given a NaN. */
  orderedNaN(site: number): void;
  /** A bigint of about that size has lost bits that a use may see. */
  hugeBigint(site: number, size: number): void;
  /** One iteration of a loop. It may throw, to end the run. */
  step(site: number): void;
}

export interface CheckedProgram {
  readonly sites: readonly CheckSite[];
  readonly shared: readonly { readonly name: string; readonly layout: Layout }[];
  load(checker: Checker, size?: Evaluate): (run: CpuRun) => void;
}

export interface CpuProgram {
  /** Sets aside the kernel's scratch memory, and gives the function that runs it. A kernel with constants needs `size`. */
  load(size?: Evaluate): (run: CpuRun) => void;
  /** The same kernel, instrumented. A build may leave it out. */
  readonly checked?: CheckedProgram;
}
