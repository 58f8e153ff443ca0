// Keeps calls in order. Work runs when it is asked for, unless earlier work is waiting for a number from the GPU.
import type { ByteRange } from '../core/backend.js';
import { TypekernelError } from '../core/errors.js';
import { LOST, type Context } from './context.js';
import type { Memory } from './memory.js';

/** Yields a range to be given its bytes. */
export type Work = Generator<ByteRange<Memory>, void, ArrayBuffer>;

interface Task {
  readonly memories: readonly Memory[];
  readonly work: Work;
  readonly onError: (error: unknown) => void;
}

export class Queue {
  readonly lost: Promise<Error>;
  /** Set for good: a context that is restored has none of our objects. */
  lostError?: Error;
  #announceLoss!: (error: Error) => void;
  readonly #tasks: Task[] = [];
  /** One for each read that is on its way. Calling it completes the read now, waiting for the GPU if need be. */
  readonly #reads = new Set<() => void>();
  /** That of the read that the first task waits for. */
  #awaited?: () => void;

  constructor(private readonly context: Context) {
    this.lost = new Promise((resolve) => (this.#announceLoss = resolve));
    context.gl.canvas.addEventListener('webglcontextlost', this.#noteLoss);
  }

  get idle(): boolean {
    return this.#tasks.length === 0;
  }

  submit(memories: readonly Memory[], work: Work, onError: Task['onError']): void {
    if (this.#tasks.push({ memories, work, onError }) === 1) this.#advance();
    // The caller may draw from such a buffer as soon as this returns.
    if (memories.some(({ exposed }) => exposed)) this.drain();
  }

  /** Completes all tasks now. */
  drain(): void {
    while (this.#awaited) this.#awaited();
  }

  /** For a task: copies the range now, and hands over its bytes, or the error, when a fence says that they are there. */
  read({ memory, offset, size }: ByteRange<Memory>, done: (result: ArrayBuffer | Error) => void): () => void {
    const { context } = this;
    const { gl } = context;
    if (memory.error) throw memory.error;
    context.bindFeedback();
    memory.assertExists();
    const staging = context.createBuffer(size, gl.STREAM_READ);
    context.copy(memory.buffer(), offset, staging, 0, size);
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)!;
    gl.flush();

    const complete = (): void => {
      this.#reads.delete(complete);
      clearTimeout(timer);
      let result: ArrayBuffer | Error;
      try {
        const bytes = new Uint8Array(size);
        const allocated = context.state.preserve(() => {
          context.withBuffer(staging, (target) => gl.getBufferSubData(target, 0, bytes));
          return context.sizeOf(staging);
        });
        this.assertAlive();
        if (allocated !== size) context.outOfMemory(size);
        context.assertNoError();
        result = bytes.buffer;
      } catch (error) {
        result = error as Error;
      }
      if (!this.lostError) {
        gl.deleteSync(fence);
        gl.deleteBuffer(staging);
      }
      done(result);
    };
    const poll = (): void => {
      if (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) timer = setTimeout(poll);
      else complete();
    };
    let timer = setTimeout(poll);
    this.#reads.add(complete);
    return complete;
  }

  assertAlive(): void {
    if (this.context.gl.isContextLost()) this.#noteLoss();
    if (this.lostError) throw this.lostError;
  }

  /** Completes all tasks and reads. */
  dispose(): void {
    this.drain();
    for (const complete of this.#reads) complete();
    this.context.gl.canvas.removeEventListener('webglcontextlost', this.#noteLoss);
  }

  readonly #noteLoss = (): void => {
    this.#announceLoss((this.lostError ??= new TypekernelError('lost', LOST)));
  };

  #advance(answer?: ArrayBuffer | Error): void {
    this.#awaited = undefined;
    while (!this.idle && !this.#awaited) {
      const { work, onError } = this.#tasks[0];
      try {
        this.assertAlive();
        if (answer instanceof Error) throw answer;
        const bytes = answer!;
        this.context.state.preserve(() => {
          const step = work.next(bytes);
          if (!step.done) this.#awaited = this.read(step.value, (result) => this.#advance(result));
        });
      } catch (error) {
        onError(error);
      }
      answer = undefined;
      if (!this.#awaited) this.#tasks.shift();
    }
  }
}
