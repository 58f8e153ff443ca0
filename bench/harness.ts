// Checks and times work on one WebGPU device, and collects the rows of the table.
import type { Device } from 'typekernel';
import { Stopwatch } from './gpu/stopwatch.js';

export interface Contender {
  /** Does the work once, through `bench.gpu` or in the pass, which is there for hand-written shaders. */
  readonly run: (pass: () => GPUComputePassEncoder) => void;
  /** Runs before the checked run: restores the inputs, and spoils the outputs. */
  readonly reset?: () => void;
  /** Throws unless the one run since `reset` gave the right results. A suite that leaves it out checks them itself. */
  readonly check?: () => Promise<void>;
}

export interface Row {
  readonly work: string;
  readonly milliseconds: number;
  readonly against: string;
  readonly againstMilliseconds: number;
  /** The target: our time over theirs. */
  readonly atMost?: number;
  /** Our shader's size over theirs, and likewise the time to make its pipeline. */
  readonly size?: number;
  readonly creation?: number;
}

/** A ratio that sums up many rows. */
export interface Summary {
  readonly name: string;
  readonly ratio: number;
  readonly atMost?: number;
}

/** A file's default export. List it in suites.ts. */
export type Suite = (bench: Bench) => Promise<void>;

/** Short enough that some batch runs without the driver giving the GPU to another process. */
const BATCH_MILLISECONDS = 1;

const runsOfBatch = (milliseconds: number): number => Math.min(100, Math.ceil(BATCH_MILLISECONDS / milliseconds));

export class Bench {
  readonly rows: Row[] = [];
  readonly summaries: Summary[] = [];
  readonly raw: GPUDevice;
  /** 2²⁵, or far fewer when `small`. */
  readonly elements: number;
  private readonly stopwatch: Stopwatch;

  /** `small` shrinks every size, to check the results on a software GPU. A suite may use `jobs` processes. */
  constructor(
    readonly gpu: Device,
    readonly small: boolean,
    readonly jobs = 1,
  ) {
    this.raw = gpu.raw as GPUDevice;
    this.elements = small ? 2 ** 15 : 2 ** 25;
    this.stopwatch = new Stopwatch(gpu, this.elements, small ? 1 : 100);
  }

  /** The yardstick: a hand-written vec4 copy of `elements` words. Time it beside whatever is compared with it. */
  get copy(): Contender {
    return this.stopwatch.copy;
  }

  runOnce(contender: Contender): Promise<void> {
    return this.stopwatch.submit(contender, 1);
  }

  async runAndWait(contender: Contender, runs: number): Promise<void> {
    await this.stopwatch.submit(contender, runs);
    await this.raw.queue.onSubmittedWorkDone();
  }

  /** Checks each contender, then times them in turns. Gives the GPU time of one run in the fastest batch, in milliseconds. */
  async time<Name extends string>(
    contenders: Record<Name, Contender>,
    { rounds = 9, leadIn = Infinity } = {},
  ): Promise<Record<Name, number>> {
    const entries = Object.entries<Contender>(contenders);
    const time = (contender: Contender, runs: number): Promise<number> => this.stopwatch.time(contender, runs, leadIn);
    const batches: number[] = [];
    for (const [name, contender] of entries) {
      contender.reset?.();
      await this.runOnce(contender);
      await contender
        .check?.()
        .catch((cause: Error) => Promise.reject(new Error(`${name}: ${cause.message}`, { cause })));
      // A single run's time is mostly that of its submission.
      batches.push(runsOfBatch(await time(contender, runsOfBatch(await time(contender, 1)))));
    }
    const times = entries.map((): number[] => []);
    for (let round = 0; round < (this.small ? 1 : rounds); round++) {
      for (const [k, [, contender]] of entries.entries()) times[k].push(await time(contender, batches[k]));
    }
    return Object.fromEntries(entries.map(([name], k) => [name, Math.min(...times[k])])) as Record<Name, number>;
  }

  /** For work that the host's own time is part of: the median time from the call until its promise resolves. */
  async timeOnHost<Name extends string>(tasks: Record<Name, () => unknown>, rounds = 7): Promise<Record<Name, number>> {
    const entries = Object.entries<() => unknown>(tasks);
    const times = entries.map((): number[] => []);
    for (let round = 0; round <= (this.small ? 1 : rounds); round++) {
      for (const [k, [, task]] of entries.entries()) {
        const start = performance.now();
        await task();
        if (round > 0) times[k].push(performance.now() - start);
      }
    }
    return Object.fromEntries(entries.map(([name], k) => [name, median(times[k])])) as Record<Name, number>;
  }

  report(work: string, milliseconds: number, against: string, againstMilliseconds: number, atMost?: number): void {
    this.rows.push({ work, milliseconds, against, againstMilliseconds, atMost });
  }
}

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
