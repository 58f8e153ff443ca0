// Times a kernel's variants on the user's own GPU. It is loaded when first asked for.
import type { Profile } from '../core/api.js';
import { checkRun } from '../core/arguments.js';
import type { ByteRange, Dispatch } from '../core/backend.js';
import type { RuntimeDevice } from '../core/device.js';
import { isWritten, type ShaderVariant } from '../core/format.js';
import type { AnyLaunch } from '../core/launch.js';
import { roundUp } from '../core/layout.js';
import type { ColumnsKernel, Issue } from '../core/recorder.js';
import type { ImageArgument, Level } from '../images/backend.js';
import type { WebGpuBackend } from './backend.js';
import { compileVariant } from './compile-ahead.js';
import { addChoice, hashOf, PROFILE_FORMAT, profileOf } from './profile.js';
import { hasTimestamps, timeByTimestamps } from './timestamps.js';
import type { Memory, Texture } from './tracked.js';

type Run = Dispatch<Memory, Texture>;

const ROUNDS = 5;
const MAX_REPEATS = 256;
/** Long enough that a coarse clock, or the wait for the GPU, hides little. */
const SAMPLE_MILLISECONDS = 10;
/** Where a read takes long, as it does in Firefox, a sample by the wall clock lasts this many times as long. */
const WAITS_A_SAMPLE = 3;
/** A variant must beat the default by more than noise does. */
const REQUIRED_GAIN = 1.02;

/** The run, on copies of all that it could change. */
class Rehearsal {
  readonly run: Run;
  readonly #copies: Memory[] = [];
  readonly #images: Level[] = [];
  readonly #restores: (() => void)[] = [];
  readonly #fence: ByteRange<Memory>;
  /** The milliseconds by which the time of one run may be off. */
  uncertainty = 0;

  constructor(
    readonly backend: WebGpuBackend,
    { kernel, grid, resources, uniforms }: Run,
  ) {
    const copies = kernel.parameters.map((parameter, index) => {
      if (parameter.kind === 'uniform' || !isWritten(parameter.access)) return resources[index];
      if (parameter.kind === 'image') return this.#copyImage(resources[index] as ImageArgument);
      return this.#copyRange(resources[index] as ByteRange<Memory>, parameter.stride);
    });
    this.run = { kernel, grid, resources: copies, uniforms: uniforms.slice() };
    this.#fence = { memory: this.#allocate(4), offset: 0, size: 4 };
  }

  #allocate(size: number): Memory {
    const memory = this.backend.createBuffer(roundUp(size, 4));
    this.#copies.push(memory);
    return memory;
  }

  #copyRange(original: ByteRange<Memory>, stride: number): ByteRange<Memory> {
    const copy = { memory: this.#allocate(Math.max(original.size, stride)), offset: 0, size: original.size };
    if (copy.size) this.#restores.push(() => this.backend.copy(original, copy));
    return copy;
  }

  #copyImage({ level }: ImageArgument): ImageArgument {
    const images = this.backend.images();
    const copy = images.create({ ...level.shape, levels: 1 });
    const box = { origin: [0, 0, 0], size: level.shape.size, isWhole: true } as const;
    this.#images.push(copy);
    this.#restores.push(() => images.copy({ level, ...box }, { level: copy, ...box }));
    return { level: copy, memory: copy.memory, count: 1 };
  }

  /** Waits for all work so far, and throws if that failed. */
  async #finish(): Promise<void> {
    await this.backend.read(this.#fence);
  }

  async #byWallClock(work: () => void): Promise<number> {
    await this.#finish();
    const start = performance.now();
    work();
    await this.#finish();
    return performance.now() - start;
  }

  /** The milliseconds of so many runs of each variant, starting from the user's data. */
  async #time(variants: readonly ShaderVariant[], repeats: number, log?: Memory): Promise<number[]> {
    const { backend } = this;
    const restore = (): void => this.#restores.forEach((each) => each());
    const runs = variants.map((variant) => (): void => {
      for (let repeat = 0; repeat < repeats; repeat++) backend.dispatcher.encode(this.run, log, variant);
    });
    if (hasTimestamps(backend)) {
      const steps = runs.flatMap((issue) => [
        { inPass: false, issue: restore },
        { inPass: true, issue },
      ]);
      const times = await timeByTimestamps(backend, steps);
      if (times) return times.filter((_, index) => steps[index].inPass);
    }
    const times: number[] = [];
    for (const work of runs) {
      restore();
      times.push(await this.#byWallClock(work));
    }
    return times;
  }

  /** The best time of each variant. They take turns, so that a GPU that warms up favours none. */
  async timeAll(all: readonly (ShaderVariant | undefined)[]): Promise<(number | null)[]> {
    const log = this.run.kernel.logSites.length ? this.#allocate(1024) : undefined;
    const variants = all.filter((variant) => variant !== undefined);
    await this.#time([variants[0]], 1, log);
    await this.#finish();
    // A browser that looks for finished work now and then makes even a read of nothing wait.
    const idle = (): Promise<number> => this.#byWallClock(() => {});
    const wait = hasTimestamps(this.backend) ? 0 : Math.min(await idle(), await idle());
    const sample = Math.max(SAMPLE_MILLISECONDS, WAITS_A_SAMPLE * wait);
    const mostRepeats = (MAX_REPEATS * sample) / SAMPLE_MILLISECONDS;
    let repeats = 1;
    // Twice, so that one hiccup does not make the samples too short.
    const twice = [variants[0], variants[0]];
    while (repeats < mostRepeats && Math.min(...(await this.#time(twice, repeats, log))) < sample) repeats *= 4;
    this.uncertainty = wait / repeats;

    let best = variants.map(() => Infinity);
    for (let round = 0; round < ROUNDS; round++)
      best = (await this.#time(variants, repeats, log)).map((time, index) => Math.min(time / repeats, best[index]));
    return all.map((variant) => (variant ? best[variants.indexOf(variant)] : null));
  }

  dispose(): void {
    for (const copy of this.#copies) this.backend.stream.destroy(copy);
    for (const image of this.#images) this.backend.images().destroy(image);
  }
}

export async function tune(
  device: RuntimeDevice,
  kernel: ColumnsKernel,
  launch: AnyLaunch,
  args: unknown[],
): Promise<Profile> {
  const check = (): Run => {
    let checked!: Run;
    const issue: Issue = (...run) => (checked = checkRun(...run, device.heap) as Run);
    if (kernel?.dispatch) kernel.dispatch(device, launch, args, issue);
    else issue(kernel, launch, args);
    return checked;
  };
  // A kernel that samples may run as its twin.
  const { kernel: tuned } = check();
  // The other backends have one way to run a kernel.
  if (device.backend !== 'webgpu') return { format: PROFILE_FORMAT, adapter: device.backend, choices: [] };

  const backend = device.heap.backend as WebGpuBackend;
  const program = backend.dispatcher.programOf(tuned);
  await Promise.all(program.variants.map((variant) => variant && compileVariant(backend.raw, program, variant)));
  const run = check();
  const threads = backend.dispatcher.launchSize(run);
  if (threads === 0) return profileOf(backend);

  const rehearsal = new Rehearsal(backend, run);
  try {
    const milliseconds = await rehearsal.timeAll(program.variants);
    const times = milliseconds.map((time) => time ?? Infinity);
    const usual = program.variants.indexOf(program.variantFor(threads));
    const fastest = times.indexOf(Math.min(...times));
    const variant = times[usual] > times[fastest] * REQUIRED_GAIN + rehearsal.uncertainty ? fastest : usual;
    addChoice(backend, { kernel: kernel.name, hash: hashOf(tuned), threads, variant, milliseconds });
  } finally {
    rehearsal.dispose();
  }
  return profileOf(backend);
}
