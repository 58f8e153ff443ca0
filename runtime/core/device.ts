import { Heap } from './allocation.js';
import { asKernel } from './arguments.js';
import type { Backend, BackendName, Limits } from './backend.js';
import { assertDataType, createBuffer, type DeviceBuffer } from './buffer.js';
import type { CompiledKernel, Feature } from './format.js';
import { original, unwrapCalls } from './handle.js';
import { EncoderRecorder, wrapBuffer } from './interop.js';
import type { AnyLaunch } from './launch.js';
import { packElements } from './pack.js';
import { prepareKernels } from './prepare.js';
import { CheckingRecorder } from './recorder.js';
import { assertFunction } from './scalars.js';
import type { Graph, GraphBuilder } from '../graph/api.js';
import { loadGraphs } from '../graph/load.js';
import type { Rest } from '../images/backend.js';
import type { DeviceImage } from '../images/image.js';
import { loadTuner } from '../webgpu/load-tuning.js';
import type { PassedOver, Profile } from './api.js';
import type { ElementType } from './element-type.js';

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
    return original(this).heap.backend.raw;
  }

  buffer(type: ElementType, contents: number | ArrayLike<unknown>): DeviceBuffer {
    if (type?.createBuffer) return type.createBuffer(this, contents);
    if (typeof contents === 'number') return createBuffer(this.heap, type, contents);
    assertDataType(type);
    const bytes = packElements(type, contents);
    const buffer = createBuffer(this.heap, type, bytes.length / type.stride);
    buffer.writeBytes(bytes);
    return buffer;
  }

  wrap(type: ElementType, handle: object, length?: number): DeviceBuffer {
    return wrapBuffer(this.heap, type, handle, length);
  }

  image(...args: Rest<'image'>): DeviceImage {
    return this.heap
      .use()
      .images()
      .image(this.heap, ...args);
  }

  wrapImage(...args: Rest<'wrapImage'>): DeviceImage {
    return this.heap
      .use()
      .images()
      .wrapImage(this.heap, ...args);
  }

  record(encoder: GPUCommandEncoder): EncoderRecorder {
    return new EncoderRecorder(this, encoder);
  }

  batch(work: () => void): void {
    assertFunction('work', work);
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
    await prepareKernels(this.heap.use(), kernels);
  }

  async graph(build: (graph: GraphBuilder) => void): Promise<Graph> {
    return (await loadGraphs()).buildGraph(this, build);
  }

  async tune(kernel: CompiledKernel, launch: AnyLaunch, ...args: unknown[]): Promise<Profile> {
    return (await loadTuner()).tune(this, kernel, launch, args);
  }

  dispose(): void {
    this.heap.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
unwrapCalls(RuntimeDevice.prototype);
