// Runs a kernel: picks its plan, cuts the launch into batches, and follows the schedule for each.
import type { ByteRange, Grid } from '../core/backend.js';
import type { ImageShape } from '../images/backend.js';
import { assertWithin } from '../core/errors.js';
import { LAUNCH_OFFSETS, type CompiledKernel } from '../core/format.js';
import { programOf } from '../core/programs.js';
import type { Context } from './context.js';
import type { LogReader } from './logs.js';
import { Memory } from './memory.js';
import { runPhase, type Batch } from './phase.js';
import { SAMPLED_FORMATS, type Plan } from './program.js';
import type { Work } from './queue.js';
import { Scatterer } from './scatter.js';

export interface Resource extends ByteRange<Memory> {
  /** Only an image has one. */
  readonly shape?: ImageShape;
  /** Only a sampler has this, which binds it. */
  readonly attach?: () => void;
}

/** Firefox refuses draws of more than 30 million vertices. */
const MAX_BATCH_THREADS = 1 << 24;
/** Of one scratch memory. */
const MAX_BATCH_WORDS = 1 << 22;
/** Of what one stream captures, which has room for every thread, even past the end of its buffer. */
const MAX_STREAM_WORDS = 1 << 26;
/** A loop is polled at the powers of two from this iteration on: by whether it has an end of its own. */
const FIRST_POLLED_ITERATION = [2, 256];
/** Short loops inside one another can also run for long. So any loop is polled after so many phases, then twice as many. */
const FIRST_POLLED_PHASE = 1024;

const groupOf = (kernel: CompiledKernel): readonly number[] => kernel.workgroupSize ?? [1, 1, 1];
const product = (numbers: readonly number[]): number => numbers.reduce((a, b) => a * b);

/** The number of threads that run. */
export function countThreads(kernel: CompiledKernel, threads: readonly number[]): number {
  const group = groupOf(kernel);
  const total = product(kernel.wholeWorkgroups ? threads.map((n, k) => Math.ceil(n / group[k]) * group[k]) : threads);
  assertWithin(`The number of threads of ${kernel.name}`, total, 'of a WebGL2 launch', 2 ** 31 - 1);
  return total;
}

export class Launcher {
  private readonly scatterer: Scatterer;
  readonly #scratch: (Memory | undefined)[] = [];

  constructor(private readonly context: Context) {
    this.scatterer = new Scatterer(context);
  }

  *run(
    kernel: CompiledKernel,
    grid: Grid<Memory>,
    resources: Resource[],
    uniforms: Int32Array<ArrayBuffer>,
    readLog?: LogReader,
  ): Work {
    const { batchWord, imageWords, valuesWord, plans } = programOf(kernel, 'webgl2');
    const group = groupOf(kernel);
    let threads: readonly number[];
    if (grid.kind === 'threads') threads = grid.threads;
    else {
      const counts = [...new Uint32Array(yield grid.counts)];
      threads = grid.kind === 'indirectThreads' ? [counts[0], 1, 1] : counts.map((n, k) => n * group[k]);
    }
    const total = countThreads(kernel, threads);
    uniforms.set(threads, LAUNCH_OFFSETS.threads / 4);
    uniforms.set(
      threads.map((n, k) => Math.ceil(n / group[k])),
      LAUNCH_OFFSETS.workgroups / 4,
    );
    kernel.parameters.forEach((parameter, k) => {
      if (parameter.kind === 'uniform') return;
      const { memory, offset, size, shape } = resources[k];
      if (memory.exposed) memory.changed('buffer', offset, size);
      if (parameter.kind === 'buffer')
        uniforms[parameter.startOffset / 4] = parameter.stride % 4 ? offset / parameter.stride : offset / 4;
      else if (shape) {
        const format = (SAMPLED_FORMATS as readonly string[]).indexOf(shape.format);
        uniforms.set([...shape.size, format, product(shape.size)], imageWords[k]);
      }
    });

    const plan = plans.find(({ applies }) => !applies || applies(uniforms))!;
    const unit = kernel.wholeWorkgroups ? product(group) : 1;
    const room = Math.min(MAX_BATCH_WORDS, this.context.maxBytes / 4);
    const widest = Math.max(...plan.phases.flatMap(({ streams }) => streams.map(({ words }) => words)), 1);
    const fitting = Math.min(
      MAX_BATCH_THREADS,
      MAX_STREAM_WORDS / widest,
      ...plan.scratch.map((s) => (room * s.threads) / s.words),
    );
    const batchSize = Math.max(1, Math.floor(fitting / unit)) * unit;
    for (let first = 0; first < total; first += batchSize) {
      const count = Math.min(batchSize, total - first);
      uniforms.set([first, this.context.rowShift], batchWord);
      const scratch = plan.scratch.map((s, k) =>
        this.#reserve(k, 4 * s.words * Math.ceil(count / s.threads), s.zeroed),
      );
      const ranges = [...resources, ...scratch];
      yield* this.#follow(
        plan,
        { first, threads: count, ranges, scratchSlot: resources.length, uniforms, batchWord },
        valuesWord,
      );
      if (plan.log) readLog!(ranges[plan.log.slot], plan.log.wordsInLine, first + count === total);
    }
    for (const resource of resources) if (resource?.memory.exposed) resource.memory.buffer();
  }

  dispose(): void {
    this.scatterer.dispose();
    for (const memory of this.#scratch) memory?.destroy();
  }

  *#follow({ schedule, phases, poll }: Plan, batch: Batch, valuesWord: number): Work {
    const { context, scatterer } = this;
    const { uniforms } = batch;
    if (!schedule) return phases.forEach((phase) => runPhase(context, scatterer, phase, batch));
    const floats = new Float32Array(uniforms.buffer);
    const steps = schedule(uniforms);
    let [phasesRun, pollAfter] = [0, FIRST_POLLED_PHASE];
    for (let step = steps.next(), allLeft; !step.done; step = steps.next(allLeft)) {
      const [index, ...values] = step.value;
      allLeft = false;
      if (index >= 0) {
        values.forEach((value, k) => ((phases[index].floats[k] ? floats : uniforms)[valuesWord + k] = value));
        runPhase(context, scatterer, phases[index], batch);
        phasesRun++;
        continue;
      }
      const isOverdue = phasesRun >= pollAfter;
      if (isOverdue || (values[0] >= FIRST_POLLED_ITERATION[values[1]] && (values[0] & (values[0] - 1)) === 0)) {
        const flag = batch.ranges[batch.scratchSlot];
        flag.memory.clear(0, flag.size);
        runPhase(context, scatterer, poll!, batch);
        allLeft = new Uint32Array(yield flag)[0] === 0;
        // The threads may have left the loops around this one too, so the next is asked at once.
        if (isOverdue && allLeft) phasesRun = pollAfter = 0;
        else if (isOverdue) pollAfter = Math.max(2 * pollAfter, FIRST_POLLED_PHASE);
      }
    }
  }

  #reserve(index: number, size: number, zeroed: boolean): ByteRange<Memory> {
    let memory = this.#scratch[index];
    if (!memory || memory.size < size) {
      memory?.destroy();
      this.#scratch[index] = undefined;
      memory = this.#scratch[index] = new Memory(this.context, size);
    } else if (zeroed) memory.clear(0, size);
    return { memory, offset: 0, size };
  }
}
