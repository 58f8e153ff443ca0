import type { Backend, ByteRange, Dispatch, Limits } from '../core/backend.js';
import type { CompiledKernel, Feature } from '../core/format.js';
import { roundUp, UNALIGNED } from '../core/layout.js';
import type { DeviceOptions } from '../core/options.js';
import type { Images } from '../images/backend.js';
import { compileAhead } from './compile-ahead.js';
import { Dispatcher } from './dispatcher.js';
import { COPY_DST, COPY_SRC, INDEX, INDIRECT, STORAGE, UNIFORM, VERTEX } from './flags.js';
import { adopt } from './interop.js';
import { recordInto } from './ledger.js';
import { Logs } from './logs.js';
import { overwrite, recycle } from './overwrite.js';
import { featuresOf } from './program.js';
import { lostError, Reader } from './reader.js';
import { Stream } from './stream.js';
import { createMemory, type Memory, type Texture } from './tracked.js';
import { handleFor } from './usage.js';

type Range = ByteRange<Memory>;

export class WebGpuBackend implements Backend<Memory, Texture> {
  readonly name = 'webgpu';
  readonly limits: Limits;
  readonly features: Feature[];
  readonly lost: Promise<Error>;
  readonly stream: Stream;
  readonly dispatcher: Dispatcher;
  readonly reader: Reader;
  /** The memories whose handles are out. */
  readonly byHandle = new WeakMap<GPUBuffer, Memory>();
  declare images: () => Images;
  readonly #options: DeviceOptions;
  #logs?: Logs;
  #disposed = false;

  constructor(
    readonly raw: GPUDevice,
    options: DeviceOptions,
  ) {
    const { limits } = raw;
    this.#options = options;
    this.stream = new Stream(raw);
    this.reader = new Reader(raw, this.stream);
    this.dispatcher = new Dispatcher(raw, this.stream);
    this.features = featuresOf(raw);
    this.limits = {
      maxBufferSize: limits.maxBufferSize,
      maxBindingSize: this.dispatcher.maxBindingSize,
      maxImageSize2D: limits.maxTextureDimension2D,
      maxImageSize3D: limits.maxTextureDimension3D,
    };
    this.lost = new Promise(
      (resolve) => void raw.lost.then(({ message }) => this.#disposed || resolve(lostError(message))),
    );
  }

  assertSupports(kernel: CompiledKernel): void {
    this.dispatcher.programOf(kernel);
  }

  prepare(kernel: CompiledKernel): Promise<void> {
    return compileAhead(this.dispatcher, kernel);
  }

  dispatch(dispatch: Dispatch<Memory, Texture>): (() => void) | void {
    const again = dispatch.kernel.logSites.length
      ? (this.#logs ??= new Logs(this, this.#options.log)).dispatch(dispatch)
      : this.dispatcher.encode(dispatch);
    this.stream.settle();
    return again;
  }

  createBuffer(size: number): Memory {
    return createMemory(this.raw, size, STORAGE | COPY_SRC | COPY_DST | VERTEX | INDEX | INDIRECT | UNIFORM);
  }

  destroyBuffer(memory: Memory): void {
    this.stream.destroy(memory);
  }

  write(to: Range, bytes: Uint8Array): void {
    if (UNALIGNED.write?.(this, to, bytes)) return;
    const handle = handleFor(to, COPY_DST);
    this.stream.upload(to.memory, to.size === to.memory.size, (queue) =>
      queue.writeBuffer(handle, to.offset, bytes as Uint8Array<ArrayBuffer>),
    );
  }

  /** Without waiting for log lines. */
  readRange(from: Range): Promise<ArrayBuffer> {
    const handle = handleFor(from, COPY_SRC);
    const lead = from.offset % 4;
    const size = roundUp(lead + from.size, 4);
    return this.reader.read(
      from.memory,
      size,
      (encoder, staging) => encoder.copyBufferToBuffer(handle, from.offset - lead, staging, 0, size),
      (mapped) => mapped.slice(lead, lead + from.size),
    );
  }

  afterLogs(reading: Promise<ArrayBuffer>): Promise<ArrayBuffer> {
    return this.#logs?.before(reading) ?? reading;
  }

  read(from: Range): Promise<ArrayBuffer> {
    return this.afterLogs(this.readRange(from));
  }

  copy(from: Range, to: Range): void {
    overwrite(this, to, from);
  }

  clear(range: Range): void {
    overwrite(this, range);
  }

  recycle(memory: Memory): void {
    recycle(this, memory);
  }

  expose(memory: Memory): GPUBuffer {
    this.stream.expose(memory);
    this.byHandle.set(memory.handle, memory);
    return memory.handle;
  }

  wrap(handle: GPUBuffer): Range {
    return adopt(this, handle);
  }

  batch(work: () => void): void {
    this.stream.batch(work);
  }

  record(encoder: GPUCommandEncoder, work: () => void): void {
    recordInto(this, encoder, work);
  }

  dispose(): void {
    this.#logs?.dispose();
    this.#disposed = true;
    this.stream.dispose();
    this.dispatcher.plan?.handle.destroy();
    this.reader.dispose(() => this.#options.device || this.raw.destroy());
  }
}
