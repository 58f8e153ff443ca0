import type { Backend, ByteRange, Dispatch, ImageShape, Limits } from '../core/backend.js';
import { fail } from '../core/errors.js';
import type { CompiledKernel, Feature } from '../core/format.js';
import { roundUp } from '../core/layout.js';
import type { DeviceOptions } from '../core/options.js';
import { texelFormat } from '../core/texels.js';
import { Dispatcher } from './dispatcher.js';
import { COPY_DST, COPY_SRC, IMAGE_USAGE, INDEX, INDIRECT, STORAGE, UNIFORM, VERTEX } from './flags.js';
import { moveHalves } from './helpers.kernel.js';
import { featuresOf } from './program.js';
import { lostError, Reader } from './reader.js';
import { Stream } from './stream.js';
import { createMemory, track, type Memory, type Texture } from './tracked.js';

type Range = ByteRange<Memory>;

const LOG_BYTES = 2 ** 18;

const whole = (memory: Memory): Range => ({ memory, offset: 0, size: memory.size });

/** Only ranges of f16 can start or end inside a word. */
const splitsWord = ({ offset, size }: Range): boolean => (offset | size) % 4 !== 0;

function widen({ memory, offset, size }: Range): Range {
  const start = offset - (offset % 4);
  return { memory, offset: start, size: roundUp(offset + size, 4) - start };
}

/** The handle, if it allows a use. Only a caller's buffer may not. */
function handleFor({ memory }: Range, usage: number): GPUBuffer {
  const name = usage === COPY_SRC ? 'COPY_SRC' : 'COPY_DST';
  return memory.usage & usage ? memory.handle : fail('argument', `The wrapped GPUBuffer lacks the usage ${name}`);
}

export class WebGpuBackend implements Backend<Memory, Texture> {
  readonly name = 'webgpu';
  readonly limits: Limits;
  readonly features: Feature[];
  readonly lost: Promise<Error>;
  readonly stream: Stream;
  readonly dispatcher: Dispatcher;
  readonly #reader: Reader;
  readonly #options: DeviceOptions;
  /** The log buffers that hold lines, by kernel. */
  readonly #logs = new Map<CompiledKernel, Memory>();
  readonly #byHandle = new WeakMap<GPUBuffer, Memory>();
  #logged: Promise<unknown> | undefined;
  #disposed = false;

  constructor(
    readonly raw: GPUDevice,
    options: DeviceOptions,
  ) {
    const { limits } = raw;
    this.#options = options;
    this.stream = new Stream(raw);
    this.#reader = new Reader(raw, this.stream);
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

  /** Compiles every variant that some launch gets. */
  async prepare(kernel: CompiledKernel): Promise<void> {
    const program = this.dispatcher.programOf(kernel);
    const sizes = Array.from({ length: 31 }, (_, power) => 2 ** power);
    await Promise.all(
      Array.from(new Set(sizes.map((size) => this.dispatcher.variantFor(program, size))), (variant) =>
        program.prepare(variant),
      ),
    );
  }

  dispatch(dispatch: Dispatch<Memory, Texture>): void {
    const { kernel } = dispatch;
    const logs = kernel.logSites.length > 0;
    if (logs && !this.#logs.has(kernel)) this.#logs.set(kernel, this.createBuffer(LOG_BYTES));
    this.dispatcher.encode(dispatch, logs ? this.#logs.get(kernel) : undefined);
    if (logs && !this.stream.target) this.#drainLogs();
    this.stream.settle();
  }

  #drainLogs(): void {
    for (const [kernel, memory] of this.#logs) {
      const reading = Promise.all([import('./log.js'), this.#readRange(whole(memory)), this.#logged]);
      // A failure is reported by the reads of the kernel's results.
      this.#logged = reading.then(
        ([{ deliverLog }, bytes]) => deliverLog(kernel, bytes, this.#options.log),
        () => {},
      );
      // A caller's encoder may still be about to write to it.
      if (memory.exposed) this.clear(whole(memory));
      else {
        this.destroyBuffer(memory);
        this.#logs.delete(kernel);
      }
    }
  }

  /** Lines that were logged before a read arrive before it resolves. */
  async #afterLogs(reading: Promise<ArrayBuffer>): Promise<ArrayBuffer> {
    this.#drainLogs();
    return (await Promise.all([reading, this.#logged]))[0];
  }

  createBuffer(size: number): Memory {
    return createMemory(this.raw, size, STORAGE | COPY_SRC | COPY_DST | VERTEX | INDEX | INDIRECT | UNIFORM);
  }

  destroyBuffer(memory: Memory): void {
    this.stream.destroy(memory);
  }

  #moveHalves(from: Range, to: Range): void {
    const words = widen(to);
    const counts = [from.offset % 4, to.offset % 4, to.size].map((bytes) => [bytes / 2]);
    this.dispatcher.runHelper(moveHalves, words.size / 4, [widen(from), words, ...counts]);
    this.stream.settle();
  }

  write(to: Range, bytes: Uint8Array): void {
    if (splitsWord(to)) {
      const memory = this.createBuffer(roundUp(to.size, 4));
      const padded = new Uint8Array(memory.size);
      padded.set(bytes);
      this.write(whole(memory), padded);
      this.#moveHalves(whole(memory), to);
      return this.destroyBuffer(memory);
    }
    const handle = handleFor(to, COPY_DST);
    this.stream.upload(to.memory, to.size === to.memory.size, (queue) =>
      queue.writeBuffer(handle, to.offset, bytes as Uint8Array<ArrayBuffer>),
    );
  }

  #readRange(from: Range): Promise<ArrayBuffer> {
    const handle = handleFor(from, COPY_SRC);
    const { offset, size } = widen(from);
    return this.#reader.read(
      from.memory,
      size,
      (encoder, staging) => encoder.copyBufferToBuffer(handle, offset, staging, 0, size),
      (mapped) => mapped.slice(from.offset - offset, from.offset - offset + from.size),
    );
  }

  read(from: Range): Promise<ArrayBuffer> {
    return this.#afterLogs(this.#readRange(from));
  }

  /** Encodes a command that replaces a range. */
  #overwrite(to: Range, command: (encoder: GPUCommandEncoder, handle: GPUBuffer) => void): void {
    const { stream } = this;
    const handle = handleFor(to, COPY_DST);
    if (to.size === to.memory.size) stream.renew(to.memory);
    stream.use(to.memory, true);
    command(stream.encoder(), handle);
    stream.settle();
  }

  copy(from: Range, to: Range): void {
    if (splitsWord(from) || splitsWord(to)) return this.#moveHalves(from, to);
    const source = handleFor(from, COPY_SRC);
    this.stream.use(from.memory, false);
    this.#overwrite(to, (encoder, handle) =>
      encoder.copyBufferToBuffer(source, from.offset, handle, to.offset, to.size),
    );
  }

  clear(range: Range): void {
    if (splitsWord(range)) return this.#moveHalves({ memory: this.dispatcher.plan(), offset: 0, size: 0 }, range);
    this.#overwrite(range, (encoder, handle) => encoder.clearBuffer(handle, range.offset, range.size));
  }

  expose(memory: Memory): GPUBuffer {
    this.stream.expose(memory);
    this.#byHandle.set(memory.handle, memory);
    return memory.handle;
  }

  wrap(handle: GPUBuffer): Range {
    if (!(handle?.usage & STORAGE)) fail('argument', 'handle must be a GPUBuffer with the usage STORAGE');
    const memory =
      this.#byHandle.get(handle) ?? track(this.raw, () => ({ handle, size: handle.size, usage: handle.usage }));
    this.expose(memory);
    return whole(memory);
  }

  batch(work: () => void): void {
    this.stream.batch(work);
  }

  record(encoder: GPUCommandEncoder, work: () => void): void {
    this.stream.record(encoder, work);
  }

  createImage(shape: ImageShape): Texture {
    const { format, dimensions, size } = shape;
    const descriptor: GPUTextureDescriptor = {
      format,
      dimension: `${dimensions}d`,
      size: [...size],
      usage: IMAGE_USAGE,
    };
    return track(this.raw, () => ({ handle: this.raw.createTexture(descriptor), shape }));
  }

  destroyImage(texture: Texture): void {
    this.stream.destroy(texture);
  }

  writeImage(texture: Texture, bytes: Uint8Array): void {
    const { format, size } = texture.shape;
    const layout = { bytesPerRow: size[0] * texelFormat(format).size, rowsPerImage: size[1] };
    this.stream.upload(texture, true, (queue) =>
      queue.writeTexture({ texture: texture.handle }, bytes as Uint8Array<ArrayBuffer>, layout, [...size]),
    );
  }

  readImage(texture: Texture): Promise<ArrayBuffer> {
    const { format, size } = texture.shape;
    const rowSize = size[0] * texelFormat(format).size;
    const bytesPerRow = roundUp(rowSize, 256);
    const rows = size[1] * size[2];
    const fill = (encoder: GPUCommandEncoder, buffer: GPUBuffer): void =>
      encoder.copyTextureToBuffer({ texture: texture.handle }, { buffer, bytesPerRow, rowsPerImage: size[1] }, [
        ...size,
      ]);
    const dropPadding = (mapped: ArrayBuffer): ArrayBuffer => {
      const bytes = new Uint8Array(rowSize * rows);
      for (let row = 0; row < rows; row++) bytes.set(new Uint8Array(mapped, row * bytesPerRow, rowSize), row * rowSize);
      return bytes.buffer;
    };
    return this.#afterLogs(this.#reader.read(texture, bytesPerRow * rows, fill, dropPadding));
  }

  dispose(): void {
    this.#drainLogs();
    for (const memory of this.#logs.values()) this.destroyBuffer(memory);
    this.#disposed = true;
    this.stream.dispose();
    this.dispatcher.dispose();
    this.#reader.dispose(() => this.#options.device || this.raw.destroy());
  }
}
