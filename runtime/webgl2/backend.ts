import type { Backend, ByteRange, Dispatch, Limits } from '../core/backend.js';
import { fail } from '../core/errors.js';
import { isWritten, type Access, type CompiledKernel } from '../core/format.js';
import type { DeviceOptions } from '../core/options.js';
import { programOf } from '../core/programs.js';
import type { Images } from '../images/backend.js';
import type { Webgl2Images } from '../images/webgl2/index.js';
import { added } from './added.js';
import { Context } from './context.js';
import { countThreads, Launcher, type Resource } from './launch.js';
import { Memory } from './memory.js';
import { Queue, type Work } from './queue.js';
import { assertRuns } from './support.js';

type Range = ByteRange<Memory>;

export class Webgl2Backend implements Backend<Memory, Resource> {
  readonly name = 'webgl2';
  readonly limits: Limits;
  readonly lost: Promise<Error>;
  readonly context: Context;
  readonly queue: Queue;
  declare images: () => Images & Webgl2Images;
  readonly #launcher: Launcher;
  readonly #supported = new WeakSet<CompiledKernel>();
  /** One handle is one memory, or passing it twice would go unnoticed. */
  readonly #handles = new Map<unknown, Memory>();

  constructor(
    private readonly gl: WebGL2RenderingContext,
    readonly borrowed: boolean,
    readonly log: DeviceOptions['log'],
  ) {
    this.context = new Context(gl, borrowed);
    this.queue = new Queue(this.context);
    this.#launcher = new Launcher(this.context);
    this.lost = this.queue.lost;
    const { maxBytes, rowShift } = this.context;
    const side = 1 << rowShift;
    this.limits = { maxBufferSize: maxBytes, maxBindingSize: maxBytes, maxImageSize2D: side, maxImageSize3D: side };
  }

  get raw(): WebGL2RenderingContext {
    this.context.share();
    return this.gl;
  }

  assertSupports(kernel: CompiledKernel): void {
    if (!this.#supported.has(kernel)) assertRuns(this.gl, kernel);
    this.#supported.add(kernel);
  }

  async prepare(kernel: CompiledKernel): Promise<void> {
    const { gl, context } = this;
    this.queue.assertAlive();
    const { plans, fragments = [] } = programOf(kernel, 'webgl2');
    const passes = [fragments, ...plans[0].phases.map((phase) => phase.passes)].flat();
    const started = passes.map((pass) => context.programs.start(pass).program);
    const parallel = gl.getExtension('KHR_parallel_shader_compile');
    do await new Promise((resolve) => setTimeout(resolve));
    while (
      parallel &&
      started.some((program) => gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR) === false)
    );
    this.queue.assertAlive();
    context.state.preserve(() => passes.forEach((pass) => context.programs.get(pass)));
  }

  dispatch({ kernel, grid, resources: given, uniforms: block, gate }: Dispatch<Memory, Resource>): void {
    if (grid.kind === 'threads') countThreads(kernel, grid.threads);
    const uniforms = new Int32Array(programOf(kernel, 'webgl2').uniformWords);
    uniforms.set(block.subarray(0, kernel.uniformSize / 4));
    const resources = given.map((resource) => resource && { ...resource }) as Resource[];
    const launch = grid.kind === 'threads' ? { ...grid, threads: [...grid.threads] as const } : { ...grid };
    const memories = (test: (access: Access) => boolean): Memory[] =>
      kernel.parameters.flatMap((p, k) => (p.kind !== 'uniform' && test(p.access) ? resources[k].memory : []));
    const readLog = kernel.logSites.length ? added.watchLogs?.(this)(kernel) : undefined;
    this.change(
      [...memories((access) => access.startsWith('read')), ...('counts' in grid ? [grid.counts.memory] : [])],
      memories(isWritten),
      () => (gate?.skips!() ? undefined : this.#launcher.run(kernel, launch, resources, uniforms, readLog)),
    );
  }

  createBuffer(size: number): Memory {
    return this.context.state.preserve(() => new Memory(this.context, size));
  }

  destroyBuffer(memory: Memory): void {
    if (memory.exposed) for (const [handle, known] of this.#handles) if (known === memory) this.#handles.delete(handle);
    this.queue.submit(
      [memory],
      asWork(() => memory.destroy()),
      () => {},
    );
  }

  write(to: Range, given: Uint8Array): void {
    const bytes = this.queue.idle ? given : given.slice();
    const { context, gl } = this;
    this.#replace([], to, ({ memory, offset, size }) => {
      const buffer = memory.overwrite(offset, size);
      if ((offset | size) % 4 === 0)
        return context.withBuffer(buffer, (target) => gl.bufferSubData(target, offset, bytes));
      // NVIDIA 580 lets an upload that is not of whole words overtake earlier work on the buffer, so it is copied in.
      context.withBuffer(context.uniforms, (target) => gl.bufferData(target, bytes, gl.STREAM_DRAW));
      context.copy(context.uniforms, 0, buffer, offset, size);
    });
  }

  read(from: Range): Promise<ArrayBuffer> {
    const range = { ...from };
    return new Promise((resolve, reject) => {
      const read = (): void =>
        void this.queue.read(range, (result) => (result instanceof Error ? reject : resolve)(result as ArrayBuffer));
      this.queue.submit([range.memory], asWork(read), reject);
    });
  }

  copy({ memory: source, offset: start }: Range, to: Range): void {
    this.#replace([source], to, ({ memory, offset, size }) =>
      this.context.copy(source.buffer(), start, memory.overwrite(offset, size), offset, size),
    );
  }

  clear(range: Range): void {
    this.#replace([], range, ({ memory, offset, size }) => memory.clear(offset, size));
  }

  recycle(memory: Memory): void {
    this.change([], [memory], () => void (memory.error = undefined));
  }

  expose(memory: Memory): WebGLBuffer {
    this.queue.drain();
    const buffer = this.context.state.preserve(() => memory.buffer());
    memory.exposed = true;
    this.#handles.set(buffer, memory);
    return buffer;
  }

  wrap(handle: unknown): Range {
    const { gl, context } = this;
    const isBuffer = handle instanceof WebGLBuffer && gl.isBuffer(handle);
    const size = isBuffer ? context.state.preserve(() => context.sizeOf(handle)) & ~3 : 0;
    if (!size) fail('argument', "Only a WebGLBuffer of this device's context, with storage, can be wrapped");
    if (context.state.preserve(() => context.refuses(handle as WebGLBuffer)))
      fail('argument', 'WebGL2 lets no shader read or write an index buffer, so it cannot be wrapped');
    let memory = this.#handles.get(handle);
    if (memory?.size !== size) {
      if (memory) this.destroyBuffer(memory);
      this.#handles.set(handle, (memory = new Memory(context, size, handle as WebGLBuffer)));
    }
    memory.wraps++;
    return { memory, offset: 0, size };
  }

  unwrap(memory: Memory): void {
    if (--memory.wraps === 0 && memory.borrowed) this.destroyBuffer(memory);
  }

  dispose(): void {
    this.queue.dispose();
    if (this.queue.lostError) return;
    for (const memory of this.#handles.values()) memory.destroy();
    this.#launcher.dispose();
    this.context.dispose();
    // A browser keeps only a few contexts, and evicts the oldest: it must not have to wait for ours to be collected.
    if (!this.borrowed) this.gl.getExtension('WEBGL_lose_context')?.loseContext();
  }

  /** Queues work that gives every byte of the range a new value. */
  #replace(inputs: Memory[], to: Range, work: (to: Range) => void): void {
    const range = { ...to };
    this.change(inputs, [range.memory], () => {
      if (range.size === range.memory.size) range.memory.error = undefined;
      work(range);
    });
  }

  /** Queues work. If it fails, or an input is the result of work that did, reads of the outputs reject. */
  change(inputs: Memory[], outputs: Memory[], work: () => Work | void): void {
    const memories = [...inputs, ...outputs];
    const checked = (): Work | void => {
      for (const { error } of inputs) if (error) throw error;
      this.context.bindFeedback();
      for (const memory of memories) memory.assertExists();
      return work();
    };
    this.queue.submit(memories, asWork(checked), (error) => {
      for (const memory of outputs) memory.error = error;
    });
  }
}

function* asWork(start: () => Work | void): Work {
  yield* start() ?? [];
}
