import type { AnyColumnsBuffer, ColumnsBuffer, ColumnsType } from '../columns/api.js';
import type { AnyBuffer, Buffer, Launch, Recorder } from '../core/api.js';
import type { AnyImageFormat } from '../core/format.js';
import type { Arguments, SampledFormat } from '../core/host-types.js';
import type { Arrangement, ArrangementOf, Image, ImageOptions, ImageRegion } from '../images/api.js';
import type { DataType, ImageFormat, Kernel } from '../lang/index.js';

/** A uniform, image or launch that is read afresh for each replay. */
export interface GraphInput<T> {
  readonly __input: () => T;
}

/** The members of an object of buffers are arguments of their own, so they can be inputs too. */
type OrInput<T> = T | GraphInput<T> | (true extends HoldsMemory<T> ? OrInputs<T> : never);
type OrInputs<Values> = { [K in keyof Values]: OrInput<Values[K]> };

type Memory = { readonly __layout: unknown } | { readonly __columns: unknown } | { dispose(): void };
type HoldsMemory<T> = T extends Memory | ArrayLike<unknown> | { __shape: unknown } | number | bigint | boolean
  ? never
  : T extends object
    ? { [K in keyof T]: T[K] extends Memory ? true : HoldsMemory<T[K]> }[keyof T]
    : never;

type AnyImage = Image<AnyImageFormat, Arrangement>;
type AnyRegion = ImageRegion<AnyImageFormat>;

/** What a pass of the caller's does with the graph's buffers and images. */
export interface PassOptions {
  readonly name?: string;
  readonly reads?: readonly (AnyBuffer | AnyColumnsBuffer | AnyImage)[];
  readonly writes?: readonly (AnyBuffer | AnyColumnsBuffer | AnyImage)[];
}

/** Takes the work of a graph, which is recorded and not yet run. */
export interface GraphBuilder extends Recorder {
  run<Params extends unknown[]>(
    kernel: Kernel<Params>,
    launch: Launch | GraphInput<Launch>,
    ...args: OrInputs<Arguments<Params>>
  ): void;
  copy: Recorder['copy'] & {
    (from: GraphInput<AnyRegion>, to: AnyRegion | AnyBuffer | GraphInput<AnyRegion>): void;
    (from: AnyRegion | AnyBuffer, to: GraphInput<AnyRegion>): void;
  };
  clear(buffer: Parameters<Recorder['clear']>[0] | GraphInput<ImageRegion<ImageFormat>>): void;
  generateMipmaps(image: Image<SampledFormat, Arrangement> | GraphInput<Image<SampledFormat, Arrangement>>): void;
  /** Lives only inside the graph, and may share memory with other transients. Its contents start unspecified. */
  transient<T>(type: DataType<T>, length: number): Buffer<T>;
  transient<T>(type: ColumnsType<T>, length: number): ColumnsBuffer<T>;
  transient<F extends ImageFormat, const Options extends ImageOptions = object>(
    format: F,
    size: readonly [number, number],
    options?: Options,
  ): Image<F, ArrangementOf<Options>>;
  transient<F extends ImageFormat>(
    format: F,
    size: readonly [number, number, number],
    options?: Pick<ImageOptions, 'levels'>,
  ): Image<F, 3>;
  transient<T>(type: DataType<T>, length: number): Buffer<T>;
  /** Stands for whatever `read` gives at each replay. If that is a buffer, it must keep its type and length. */
  input<const T>(read: () => T): [T] extends [AnyBuffer | AnyColumnsBuffer] ? T : GraphInput<T>;
  /**
   * A node that calls `record` at its turn in each replay. Only WebGPU has an encoder to give it. `resolve` gives the
   * real buffer behind one that the options name.
   */
  pass(
    options: PassOptions,
    record: (
      encoder: GPUCommandEncoder | undefined,
      resolve: <B extends AnyBuffer | AnyColumnsBuffer | AnyImage>(buffer: B) => B,
    ) => void,
  ): void;
}

/** One step of a graph. */
export interface GraphNode {
  readonly kind: 'run' | 'copy' | 'clear' | 'pass';
  readonly name: string;
  /** The earlier nodes that this one must follow, by their index in `Graph.nodes`. */
  readonly after: readonly number[];
}

/** Work that was recorded once, to be replayed. */
export interface Graph extends Disposable {
  /** The nodes that run, in order. */
  readonly nodes: readonly GraphNode[];
  /** The names of the nodes that were dropped, since nothing uses their results. */
  readonly dropped: readonly string[];
  /** The bytes of all transients in use, and the bytes allocated for them. */
  readonly memory: { readonly logical: number; readonly physical: number };
  /** Replays as one batch, on the device or into `device.record(encoder)`, reading each `input` afresh. */
  run(on?: Recorder): void;
  /** Replays once, and gives the milliseconds of each of `nodes`: by GPU timestamps, or else by the wall clock. */
  time(): Promise<{ readonly clock: 'gpu' | 'wall'; readonly milliseconds: readonly number[] }>;
  /** The nodes and the buffers between them, as a Mermaid flowchart. */
  toMermaid(): string;
  /** Frees the transients. */
  dispose(): void;
}
