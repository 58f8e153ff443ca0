// What the compiler's `cpu` target writes and the CPU backend calls. It is part of the stored format.
import type { ImageFormat, SourceLocation, Triple } from '../core/format.js';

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
  /** One line of `logSites[site]`, with a number for each scalar in it. A boolean is 0 or 1. */
  log(site: number, thread: Triple, scalars: readonly number[]): void;
}

/** A place in the source that the checked code reports on. */
export interface CheckSite extends SourceLocation {
  /** For an access: what it does, and to which variable. */
  readonly access?: 'read' | 'write' | 'atomic read' | 'atomic write';
  readonly name?: string;
  /** The variable's index among the parameters, followed by the shared variables. Absent for a thread's own memory. */
  readonly memory?: number;
  /** What follows the name: `.field`, or `[]` for each index. */
  readonly path?: string;
}

/** What checked code calls. Each `site` is an index into `CheckedProgram.sites`. */
export interface Checker {
  /** Starts the next workgroup. Gives its index, counted along x, then y, then z; or -1 after the last. */
  nextWorkgroup(): number;
  /** The local indices, in the order in which the next stretch of code runs them. */
  order(): Int32Array;
  /** The local index of the thread that runs now. */
  thread: number;
  /** An access in range, at a byte offset and size; for an image, at a texel's number, with size 1. */
  touch(site: number, offset: number, size: number): void;
  /** The indices of a place or the coordinates of a texel, and how many there are of each. */
  outOfRange(site: number, indices: readonly number[], lengths: readonly number[]): void;
  /** `waiting` is zero for the threads that reach it. */
  barrier(site: number, memory: 'shared' | 'buffer' | 'image', waiting?: Int32Array): void;
  /** An operation gave `result`, which is not finite. */
  notFinite(site: number, result: number, operands: readonly number[]): void;
  zeroDivisor(site: number): void;
  /** One turn of a loop. Throws past the budget. */
  step(site: number): void;
}

export interface CheckedProgram {
  readonly sites: readonly CheckSite[];
  /** The size in bytes of each shared variable. */
  readonly shared: readonly number[];
  run(run: CpuRun, checker: Checker): void;
}

export interface CpuProgram {
  /** The kernel's own, or else the one that the launch's `workgroups` is worked out with. */
  readonly workgroupSize: Triple;
  run(run: CpuRun): void;
  /** The same kernel, instrumented. Only in builds that ask for it. */
  readonly checked?: CheckedProgram;
}
