// What the core asks of a backend. The core has checked every argument and every limit before it calls.
// Calls take effect in the order made, and no argument is kept past the call.
import type { CompiledKernel, Feature, Triple } from './format.js';
import type { Images } from '../images/backend.js';

/** What runs the kernels. */
export type BackendName = 'webgpu' | 'webgl2' | 'cpu';

/** The largest buffers and images that a device takes. */
export interface Limits {
  /** Bytes in one buffer. */
  readonly maxBufferSize: number;
  /** Bytes of one buffer argument. */
  readonly maxBindingSize: number;
  readonly maxImageSize2D: number;
  readonly maxImageSize3D: number;
}

/** Bytes of a backend's buffer. Offset and size are multiples of 4, unless the elements are made of narrower numbers. */
export interface ByteRange<Memory> {
  readonly memory: Memory;
  readonly offset: number;
  readonly size: number;
}

/**
 * `{ workgroups }` arrives as its threads. A count that only the device knows is a range of one or three u32, which is
 * read before the kernel starts: the kernel may write that same memory.
 */
export type Grid<Memory> =
  | { readonly kind: 'threads'; readonly threads: Triple }
  | { readonly kind: 'indirectThreads' | 'indirectWorkgroups'; readonly counts: ByteRange<Memory> };

/** The word that decides whether a run of a loop happens. On WebGPU the run's shader returns if that is zero. */
export interface Gate<Memory> extends ByteRange<Memory> {
  /** On the other backends: whether to leave the run out, once its turn has come. */
  skips?(): boolean;
  /** That of the loop around this one, if `skips` goes by it too. */
  readonly outer?: Gate<Memory>;
}

export interface Dispatch<Memory, Texture> {
  readonly kernel: CompiledKernel;
  /** Never zero threads, unless only the device knows. */
  readonly grid: Grid<Memory>;
  /** By parameter: a range, which may be empty; a texture; or nothing, for a uniform. */
  readonly resources: readonly (ByteRange<Memory> | Texture | undefined)[];
  /**
   * Scratch memory whose first `kernel.uniformSize` bytes are the uniform block, with the uniforms and the buffers'
   * lengths filled in. The launch and the buffers' starts are the backend's to fill in.
   */
  readonly uniforms: Int32Array<ArrayBuffer>;
  readonly gate?: Gate<Memory>;
}

export interface Backend<Memory = unknown, Texture = unknown> {
  readonly name: BackendName;
  readonly limits: Limits;
  /** What kernels may use here. Default: nothing optional. */
  readonly features?: readonly Feature[];
  /** The GPUDevice or WebGL2 context. */
  readonly raw?: unknown;
  /** Throws the typed error that says why this backend cannot run the kernel, if it cannot. Quick when repeated. */
  assertSupports(kernel: CompiledKernel): void;
  /** Does ahead of time whatever a kernel's first run would. */
  prepare(kernel: CompiledKernel): Promise<void>;
  /** May give a quicker way to dispatch the same again, inside a batch, for a caller that leaves `uniforms` as they are. */
  dispatch(dispatch: Dispatch<Memory, Texture>): (() => void) | void;

  /** Zeroed. The size is a multiple of 4, and may be 0. */
  createBuffer(size: number): Memory;
  /** Work that was asked for earlier, reads included, still completes. */
  destroyBuffer(memory: Memory): void;
  write(to: ByteRange<Memory>, bytes: Uint8Array): void;
  /** The bytes as of this call. Rejects if they depend on work that failed. */
  read(from: ByteRange<Memory>): Promise<ArrayBuffer>;
  /** The ranges have one size, and are of two different buffers. */
  copy(from: ByteRange<Memory>, to: ByteRange<Memory>): void;
  clear(range: ByteRange<Memory>): void;
  /** Scratch memory starts a new use. Its contents no longer matter, and neither do the failures that they came from. */
  recycle?(memory: Memory): void;
  /** The GPUBuffer, WebGLBuffer or ArrayBuffer. From now on, work on it is not held back past the call that asks. */
  expose(memory: Memory): unknown;
  /** The whole of the caller's buffer, as exposed memory: the same for the same handle. The core never destroys it. */
  wrap(handle: unknown): ByteRange<Memory>;
  /** Ends one `wrap`, so that the backend can free what it kept beside the caller's buffer. */
  unwrap?(memory: Memory): void;
  /** Runs `work`, and may hold back even the work on exposed memory until it returns. */
  batch?(work: () => void): void;
  /** Runs `work`, whose dispatches, copies and clears go into the caller's encoder. */
  record?(encoder: GPUCommandEncoder, work: () => void): void;

  /** @internal Set by images/load.ts. */
  images(): Images;

  /** Resolves, with the reason, when the device is lost. Stays pending otherwise. */
  readonly lost: Promise<Error>;
  dispose(): void;
}
