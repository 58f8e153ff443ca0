import { Heap } from './allocation.js';
import { asKernel } from './arguments.js';
import type { Backend, BackendName, Limits } from './backend.js';
import { assertDataType, createBuffer, DeviceBuffer, wholeNumber } from './buffer.js';
import { fail } from './errors.js';
import type { CompiledKernel, Feature, ImageFormat } from './format.js';
import { createImage, type DeviceImage } from './image.js';
import type { AnyLaunch } from './launch.js';
import { packElements } from './pack.js';
import { CheckingRecorder } from './recorder.js';
import type { Graph, GraphBuilder } from '../graph/api.js';
import type { PassedOver, Profile } from './api.js';
import type { ElementType } from './element-type.js';

/** Records into a caller's command encoder. */
export class EncoderRecorder extends CheckingRecorder {
  constructor(
    readonly device: RuntimeDevice,
    readonly encoder: GPUCommandEncoder,
  ) {
    const backend = device.heap.use();
    if (!backend.record) fail('unsupported', `Only webgpu records into an encoder, and this is ${backend.name}`);
    if (!encoder?.beginComputePass) fail('argument', 'encoder must be a GPUCommandEncoder');
    super(device.heap, {
      dispatch: (dispatch) => backend.record!(encoder, () => backend.dispatch(dispatch)),
      copy: (from, to) => backend.record!(encoder, () => backend.copy(from, to)),
      clear: (range) => backend.record!(encoder, () => backend.clear(range)),
    });
  }
}

/** The public `Device`. */
export class RuntimeDevice extends CheckingRecorder {
  readonly device = this;
  readonly backend: BackendName;
  readonly limits: Limits;
  readonly features: readonly Feature[];
  readonly lost: Promise<Error>;

  constructor(
    backend: Backend,
    readonly passedOver: readonly PassedOver[],
  ) {
    super(new Heap(backend), backend);
    ({ name: this.backend, limits: this.limits, features: this.features = [], lost: this.lost } = backend);
  }

  /** Asked of the backend each time, since it may act on the handle's leaving. */
  get raw(): unknown {
    return this.heap.backend.raw;
  }

  buffer(type: ElementType, contents: number | ArrayLike<unknown>): DeviceBuffer {
    if (typeof contents === 'number') return createBuffer(this.heap, type, contents);
    assertDataType(type);
    const bytes = packElements(type, contents);
    const buffer = createBuffer(this.heap, type, bytes.length / type.stride);
    buffer.writeBytes(bytes);
    return buffer;
  }

  wrap(type: ElementType, handle: object, length?: number): DeviceBuffer {
    const backend = this.heap.use();
    assertDataType(type);
    const { memory, size } = backend.wrap?.(handle) ?? fail('unsupported', `${backend.name} cannot wrap a buffer`);
    const room = Math.floor(size / type.stride);
    if (!room) fail('argument', 'The buffer is smaller than one element');
    length = wholeNumber('length', length ?? room, room);
    return new DeviceBuffer(this.heap.track(memory, 'unwrap'), type, length, 0, true);
  }

  image(format: ImageFormat, size: readonly number[] | TexImageSource, texels?: ArrayLike<number>): DeviceImage {
    return createImage(this.heap, format, size, texels);
  }

  record(encoder: GPUCommandEncoder): EncoderRecorder {
    return new EncoderRecorder(this, encoder);
  }

  batch(work: () => void): void {
    const backend = this.heap.use();
    if (backend.batch) backend.batch(work);
    else work();
  }

  supports(kernel: unknown): boolean {
    const compiled = asKernel(kernel);
    try {
      this.heap.backend.assertSupports(compiled);
      return true;
    } catch {
      return false;
    }
  }

  async prepare(...kernels: CompiledKernel[]): Promise<void> {
    const backend = this.heap.use();
    for (const kernel of kernels) backend.assertSupports(asKernel(kernel));
    await Promise.all(kernels.map((kernel) => backend.prepare(kernel)));
  }

  async graph(build: (graph: GraphBuilder) => void): Promise<Graph> {
    const { buildGraph } = await import('../graph/index.js');
    return buildGraph(this, build);
  }

  async tune(kernel: CompiledKernel, launch: AnyLaunch, ...args: unknown[]): Promise<Profile> {
    const { tune } = await import('../webgpu/tune.js');
    return tune(this, kernel, launch, args);
  }

  dispose(): void {
    this.heap.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
