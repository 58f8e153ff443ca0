// Gathers commands into one pass and one submit, and gives each dispatch uniform bytes of its own.
import { roundUp } from '../core/layout.js';
import { COPY_DST, UNIFORM } from './flags.js';
import type { Ledger } from './ledger.js';
import { createMemory, firstError, propagate, watch, type Memory, type Tracked, type Use } from './tracked.js';

/** Room for 4,096 small dispatches a submit. */
const UNIFORM_BYTES = 2 ** 20;
/** Of a block of uniforms. No device asks for more. */
const ALIGNMENT = 256;

export class Stream {
  readonly uniforms: Memory;
  /** For the passes to come. */
  passDescriptor?: GPUComputePassDescriptor;
  /** The caller's encoder, while commands go into it. */
  target?: GPUCommandEncoder;
  /** Set whenever `target` is. */
  ledger?: Ledger;
  /** Our own encoder, while it has commands. */
  pending?: GPUCommandEncoder;

  readonly #device: GPUDevice;
  readonly #words = new Int32Array(UNIFORM_BYTES / 4);
  #uniformEnd = 0;

  #pass?: GPUComputePassEncoder;
  #pipeline?: GPUComputePipeline;
  #group?: GPUBindGroup;
  #offset?: number;
  #commands: (readonly Use[])[] = [];
  readonly #used = new Set<Tracked>();
  #exposed = false;
  #scheduled = false;
  #batchDepth = 0;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.uniforms = createMemory(device, UNIFORM_BYTES, UNIFORM | COPY_DST);
  }

  #open(): GPUCommandEncoder {
    if (!this.#scheduled) {
      this.#scheduled = true;
      queueMicrotask(() => {
        this.#scheduled = false;
        this.flush();
      });
    }
    return this.target ?? (this.pending ??= this.#device.createCommandEncoder());
  }

  endPass(): void {
    this.#pass?.end();
    this.#pass = this.#pipeline = this.#group = undefined;
  }

  /** The encoder, outside any pass. */
  encoder(): GPUCommandEncoder {
    this.endPass();
    return this.#open();
  }

  /** The pass, ready for a dispatch whose uniforms are at `offset`. */
  pass(pipeline: GPUComputePipeline, group: GPUBindGroup, offset: number): GPUComputePassEncoder {
    const pass = (this.#pass ??= this.#open().beginComputePass(this.passDescriptor ?? {}));
    if (pipeline !== this.#pipeline) pass.setPipeline((this.#pipeline = pipeline));
    if (group !== this.#group || offset !== this.#offset)
      pass.setBindGroup(0, (this.#group = group), [(this.#offset = offset)]);
    return pass;
  }

  /** Notes what the next command does. */
  use(uses: readonly Use[]): void {
    this.#commands.push(uses);
    for (const { memory } of uses) {
      this.#used.add(memory);
      if (this.target && !memory.internal) memory.exposed = true;
      if (memory.exposed) this.#exposed = true;
    }
  }

  /** Where in `uniforms` the next dispatch finds these words. It may submit, so it comes before that dispatch's `use`. */
  placeUniforms(words: Int32Array<ArrayBuffer>): number {
    const size = words.byteLength;
    // A GPU still has the last dispatch's words in its cache, and an iterative method repeats them.
    const last = this.#uniformEnd - size;
    if (!(last % ALIGNMENT) && words.every((word, k) => word === this.#words[last / 4 + k])) return last;
    let offset = roundUp(this.#uniformEnd, ALIGNMENT);
    if (offset && offset + size > (this.target ? this.ledger!.window : UNIFORM_BYTES)) {
      this.flush();
      offset = 0;
    }
    if (this.target && !offset) this.ledger!.open(this.encoder(), this.uniforms.handle, size);
    this.#words.set(words, offset / 4);
    this.#uniformEnd = offset + size;
    return offset;
  }

  /** Ends a call. Work that the caller can see through a raw handle is submitted now, unless in a batch. */
  settle(): void {
    if (this.#exposed && !this.#batchDepth) this.flush();
  }

  expose(object: Tracked): void {
    object.exposed = true;
    if (this.#used.has(object)) this.hurry();
  }

  /** Submits now, or at the end of the batch. */
  hurry(): void {
    this.#exposed = true;
    this.settle();
  }

  batch(work: () => void): void {
    this.#batchDepth++;
    try {
      work();
    } finally {
      this.#batchDepth--;
      this.settle();
    }
  }

  /** Writes to an object through the queue, which would overtake the pending commands. */
  upload(object: Tracked, whole: boolean, write: (queue: GPUQueue) => void): void {
    if (this.#used.has(object)) this.flush();
    const written = watch(this.#device, () => write(this.#device.queue));
    object.outcome = firstError([whole ? object.created : object.outcome, written]);
  }

  destroy(object: Tracked & { handle: GPUBuffer | GPUTexture }): void {
    object.groups = undefined;
    // By then the pending commands are submitted, and so is an encoder that the caller is just filling.
    if (object.exposed || object.internal || this.#used.has(object)) queueMicrotask(() => object.handle.destroy());
    else object.handle.destroy();
  }

  /** Submits the pending commands, or completes those in the caller's encoder. */
  flush(): void {
    this.endPass();
    const encoder = this.pending;
    const { queue } = this.#device;
    const size = this.#uniformEnd;
    if (size && this.target) this.ledger!.fill(this.#words.buffer, size);
    const submit = (): void => {
      if (size) queue.writeBuffer(this.uniforms.handle, 0, this.#words.buffer, 0, size);
      queue.submit([encoder!.finish()]);
    };
    if (encoder || this.#used.size) propagate([...this.#used], this.#commands, encoder && watch(this.#device, submit));
    this.discard();
  }

  /** Forgets the pending commands. */
  discard(): void {
    this.endPass();
    this.#commands = [];
    this.#used.clear();
    this.pending = undefined;
    this.#uniformEnd = 0;
    this.#exposed = false;
  }

  dispose(): void {
    this.flush();
    this.uniforms.handle.destroy();
    this.ledger?.dispose();
  }
}
