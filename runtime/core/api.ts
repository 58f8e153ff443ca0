// The host's API.
import type { AnyColumnsBuffer, ColumnsBuffer, ColumnsOf, ColumnsType } from '../columns/api.js';
import type { Graph, GraphBuilder } from '../graph/api.js';
import type {
  Arrangement,
  ArrangementOf,
  Canvas,
  Image,
  ImageOptions,
  ImageRegion,
  TextureDescription,
} from '../images/api.js';
import type { AnyKernel, DataType, Extent, ImageFormat, Kernel, u32 } from '../lang/index.js';
import type { BackendName, Limits } from './backend.js';
import type { AnyImageFormat, Feature } from './format.js';
import type {
  Arguments,
  BufferOf,
  Contents,
  Data,
  Picture,
  PictureFormat,
  SampledFormat,
  Shape,
} from './host-types.js';

/** How many threads a run has. */
export type Launch =
  /** A number of threads, or a buffer whose first element an earlier kernel set to it. */
  | { threads: Extent | BufferOf<u32> }
  /** These two need a kernel with an explicit `workgroupSize`. */
  | { workgroups: Extent }
  /** Three workgroup counts, from element `offset` on. */
  | { indirect: BufferOf<u32>; offset?: number };

/** A buffer of any element type. */
export interface AnyBuffer extends Disposable {
  readonly type: DataType<unknown>;
  readonly length: number;
  /** Where the elements start within `raw`. */
  readonly byteOffset: number;
  readonly byteLength: number;
  /** The memory itself, to draw from. Once it is asked for, work on it is submitted before each call returns. */
  readonly raw: GPUBuffer | WebGLBuffer | ArrayBuffer;
  /** Writes bytes as they lie in memory, padding included. */
  writeBytes(bytes: ArrayBufferLike | ArrayBufferView, byteOffset?: number): void;
  /** The bytes as of this call, padding included. */
  readBytes(): Promise<ArrayBuffer>;
  /** Frees the memory, once the work already asked for is done. On a subarray, it ends only that view. */
  dispose(): void;
}

/** Elements of one type in a device's memory. */
export interface Buffer<T, L = Shape<T>> extends AnyBuffer {
  readonly __layout: (layout: L) => L;
  readonly type: DataType<T>;
  /** Replaces elements from `start` on. The data is copied before this returns. */
  write(data: Data<T>, start?: number): void;
  /** The contents as of this call, whatever is run or written before it resolves. */
  read(start?: number, count?: number): Promise<Contents<T>>;
  /** The same memory, from `start` up to `end`. */
  subarray(start: number, end?: number): Buffer<T, L>;
}

/** Whatever takes work: a device, a caller's command encoder, a graph under construction. */
export interface Recorder {
  readonly device: Device;
  /** Copies between two buffers of one type and length. */
  copy<T>(from: ColumnsBuffer<T>, to: ColumnsOf<NoInfer<T>>): void;
  /** Copies between images or regions of one format and size, or between one and a buffer of its bytes. */
  copy<F extends ImageFormat>(from: ImageRegion<NoInfer<F>> | AnyBuffer, to: ImageRegion<F>): void;
  copy(from: ImageRegion<AnyImageFormat>, to: AnyBuffer): void;
  copy<T>(from: Buffer<T>, to: BufferOf<NoInfer<T>>): void;
  /** Sets every byte to zero. */
  clear(buffer: AnyBuffer | AnyColumnsBuffer | ImageRegion<ImageFormat>): void;
  /** Fills each mip level after the first with the means of the one before. */
  generateMipmaps(image: Image<SampledFormat, Arrangement>): void;
  /** Runs a kernel. Arguments are checked and copied before this returns. */
  run<Params extends unknown[]>(kernel: Kernel<Params>, launch: Launch, ...args: Arguments<Params>): void;
}

/** A backend that `createDevice` tried, and why it went on to the next. */
export interface PassedOver {
  readonly backend: BackendName;
  readonly reason: string;
}

/** What `device.tune` has found. It is plain data: store it as JSON, and give it to `createDevice`. */
export interface Profile {
  readonly format: number;
  /** The GPU that was timed. On another, the profile has no effect. */
  readonly adapter: string;
  readonly choices: readonly {
    readonly kernel: string;
    /** Of the kernel's code, so that an edited kernel is not held to an old choice. */
    readonly hash: number;
    readonly threads: number;
    readonly variant: number;
    /** The time of one run of each variant, or null for one that the device cannot run. */
    readonly milliseconds: readonly (number | null)[];
  }[];
}

/** One backend, and its memory. Calls take effect in the order in which they are made. */
export interface Device extends Recorder, Disposable {
  readonly backend: BackendName;
  /** The backends that were tried before this one. */
  readonly passedOver: readonly PassedOver[];
  readonly limits: Limits;
  /** The optional features that it has. Without `f16`, kernels pack halves into words. */
  readonly features: readonly Feature[];
  /** The WebGPU device or WebGL2 context. The CPU has none. */
  readonly raw: GPUDevice | WebGL2RenderingContext | undefined;
  /** Resolves, with the reason, if the GPU is lost. Make a new device then. */
  readonly lost: Promise<Error>;

  /** A zeroed buffer of that length, or one that holds that data. */
  buffer<T>(type: DataType<T>, lengthOrData: number | Data<NoInfer<T>>): Buffer<T>;
  /** A buffer that stores a struct field by field: zeroed, of that length, or holding that data. */
  buffer<T>(type: ColumnsType<T>, lengthOrData: number | Data<NoInfer<T>>): ColumnsBuffer<T>;
  // Again, since a type of `any` picks the first overload, and `ReturnType` the last.
  buffer<T>(type: DataType<T>, lengthOrData: number | Data<NoInfer<T>>): Buffer<T>;
  /** A buffer over the caller's own, which is never destroyed. By default it has as many elements as fit. */
  wrap<T>(type: DataType<T>, handle: GPUBuffer | WebGLBuffer | ArrayBufferLike, length?: number): Buffer<T>;
  /** A zeroed image, or one that holds those texels. */
  image<F extends ImageFormat>(format: F, size: readonly [number, number], texels?: ArrayLike<number>): Image<F>;
  image<F extends ImageFormat>(
    format: F,
    size: readonly [number, number, number],
    texels?: ArrayLike<number>,
  ): Image<F, 3>;
  /** A zeroed image with mip levels, layers or the faces of a cube. */
  image<F extends ImageFormat, const Options extends ImageOptions>(
    format: F,
    size: readonly [number, number],
    options: Options,
  ): Image<F, ArrangementOf<Options>>;
  image<F extends ImageFormat>(
    format: F,
    size: readonly [number, number, number],
    options: Pick<ImageOptions, 'levels'>,
  ): Image<F, 3>;
  /** An image that holds an ImageData, ImageBitmap, picture, canvas or video frame. */
  image<F extends PictureFormat>(format: F, source: Picture, options?: Pick<ImageOptions, 'levels'>): Image<F>;
  // Again, since `ReturnType` picks the last overload.
  image(format: 'rgba8unorm', source: Picture): Image<'rgba8unorm'>;
  /** An image over the caller's own texture, which is never destroyed. On the CPU that is an ArrayBuffer. */
  /* eslint-disable @typescript-eslint/no-explicit-any -- what is not described is known only at run time */
  wrapImage(texture: GPUTexture | WebGLTexture): Image<any, any>;
  wrapImage<F extends AnyImageFormat = any, const Description extends TextureDescription<F> = TextureDescription<F>>(
    texture: GPUTexture | WebGLTexture | ArrayBufferLike,
    description: Description & TextureDescription<F>,
  ): Image<F, ArrangementOf<Description>>;
  /* eslint-enable @typescript-eslint/no-explicit-any */
  /** Shows an image on a canvas, which takes its size. On a GPU nothing is read back. */
  present(image: Image<SampledFormat>, canvas: Canvas): void;

  /** Whether `run` would accept this kernel. */
  supports(kernel: AnyKernel): boolean;
  /** Compiles kernels in parallel, so that their first runs do not have to. */
  prepare(...kernels: AnyKernel[]): Promise<void>;
  /** Calls `work`, and submits all that it asks for together, even where raw handles are out. */
  batch(work: () => void): void;
  /** WebGPU only: puts work into the caller's encoder. It takes effect when the caller submits that. */
  record(encoder: GPUCommandEncoder): Recorder;
  /** Records once and resolves when every pipeline is ready. */
  graph(build: (graph: GraphBuilder) => void): Promise<Graph>;
  /** Times the kernel's variants on copies of the data. Later launches of about this size use the fastest. */
  tune<Params extends unknown[]>(kernel: Kernel<Params>, launch: Launch, ...args: Arguments<Params>): Promise<Profile>;
  /** Frees every buffer and image. Reads already asked for still resolve. */
  dispose(): void;
}
