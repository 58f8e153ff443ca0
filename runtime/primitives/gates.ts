// How each backend leaves out the iterations that come after a loop's flag is set.
import type { Gate } from '../core/backend.js';
import type { DeviceBuffer } from '../core/buffer.js';
import type { RuntimeDevice } from '../core/device.js';
import type { CompiledKernel } from '../core/format.js';
import type { AnyLaunch } from '../core/launch.js';
import type { CheckingRecorder, Commands } from '../core/recorder.js';
import type { AnyBuffer } from '../index.js';
import { u32, u8 } from '../lang/index.js';
import type { Webgl2Backend } from '../webgl2/backend.js';
import type { Memory as GlMemory } from '../webgl2/memory.js';
import type { Work } from '../webgl2/queue.js';
import { gatedKernel } from '../webgpu/gated.js';
import { copyBytes } from './kernels/bytes-repeat.kernel.js';
import { copyWords, gates } from './kernels/repeat.kernel.js';
import { nothing, viewAs, type Words } from './operands.js';
import { recorderOf, Tape } from './tape.js';

export type Issuer = Pick<CheckingRecorder, 'issue' | 'copy' | 'clear'>;

/** One loop in one replay. */
export interface Loop {
  readonly device: RuntimeDevice;
  readonly max: number;
  readonly flag: DeviceBuffer;
  /** One word, at the start of its buffer, which on WebGPU is zero once the loop has stopped. */
  readonly gate: Words;
  /** Issues one iteration. */
  body(on: Issuer): void;
}

const firstWordOf = ({ allocation, byteOffset }: DeviceBuffer): Gate<unknown> => ({
  memory: allocation.memory,
  offset: byteOffset,
  size: 4,
});

/** Takes the body of a loop, and makes each of its commands a run behind the loop's gate. */
abstract class GatedBody implements Issuer {
  /** The device, or what only checks a replay. */
  readonly on: CheckingRecorder;
  readonly outer?: this;
  protected abstract readonly runs: CheckingRecorder;

  constructor(
    readonly loop: Loop,
    on: Issuer,
  ) {
    this.outer = on instanceof GatedBody ? (on as this) : undefined;
    this.on = this.outer?.on ?? (on as CheckingRecorder);
  }

  get isChecking(): boolean {
    return this.on !== this.loop.device;
  }

  protected behind(gate: Gate<unknown>, commands: Commands): CheckingRecorder {
    return recorderOf(this.loop.device, {
      dispatch: (run) => commands.dispatch({ ...run, kernel: gate.skips ? run.kernel : gatedKernel(run.kernel), gate }),
      // A run copies only to keep its subarrays apart. That is there and back, which changes nothing if the run is left out.
      copy: (from, to) => commands.copy(from, to),
      clear: (range) => commands.clear(range),
    });
  }

  issue(kernel: CompiledKernel, launch: AnyLaunch, args: unknown[]): void {
    this.runs.issue(kernel, launch, args);
  }

  copy(from: AnyBuffer, to: AnyBuffer): void {
    if (this.isChecking && from.length) this.on.copy(from, to);
    const isWords = (from.byteOffset | to.byteOffset | to.byteLength) % 4 === 0;
    const views = [from, to].map((buffer) => viewAs<number>(buffer, isWords ? u32 : u8));
    this.issue((isWords ? copyWords : copyBytes) as unknown as CompiledKernel, { threads: views[1].length }, views);
  }

  clear(buffer: AnyBuffer): void {
    if (this.isChecking) this.on.clear(buffer);
    this.copy(nothing(this.loop.gate, u32), buffer);
  }
}

/** A run before each iteration keeps the gate open, or closes it for good. The first iteration's commands serve for all. */
class WebGpuBody extends GatedBody {
  readonly #iteration = new Tape(this.loop.device.heap.backend);
  protected readonly runs = this.behind(
    firstWordOf(this.loop.gate as unknown as DeviceBuffer),
    this.isChecking ? this.on.commands : this.#iteration,
  );

  #update(commands: Commands, isFirst: boolean): void {
    const { device, gate, flag } = this.loop;
    const outer = this.outer?.loop.gate ?? nothing(flag as unknown as Words, u32);
    const kernel = gates.update as unknown as CompiledKernel;
    recorderOf(device, commands).issue(kernel, { threads: 1 }, [outer, flag, gate, isFirst]);
  }

  repeat(): void {
    const { device, max, body } = this.loop;
    if (this.isChecking) {
      this.#update(this.on.commands, true);
      return body(this);
    }
    if (max === 0) return;
    const [start, iteration] = [new Tape(device.heap.backend), this.#iteration];
    const repeatFrom = (first: number): void => {
      for (let done = first; done < max; done++) iteration.play();
    };
    this.#update(start, true);
    body(this);
    this.#update(iteration, false);
    repeatFrom(1);
    if (this.outer) this.outer.#iteration.steps.push(start.play, () => repeatFrom(0));
  }
}

/** The host looks at the flag before each iteration. On WebGL2 the runs wait behind that in the backend's queue. */
class HostBody extends GatedBody {
  #isClosed = false;
  #failure?: unknown;

  /** Throws if the flag could not be read, so that what the loop writes cannot be read either. */
  readonly #skips = (): boolean => {
    if (this.#failure) throw this.#failure;
    return this.#isClosed || (!!this.outer && this.outer.#skips());
  };
  readonly #gate: Gate<unknown> = {
    ...firstWordOf(this.loop.flag),
    skips: this.#skips,
    outer: this.outer && this.outer.#gate,
  };
  protected readonly runs = this.behind(this.#gate, this.on.commands);

  *#readBack(): Work {
    this.#isClosed = this.#skips() || new Uint32Array(yield this.#gate as Gate<GlMemory>)[0] !== 0;
  }

  #poll(): void {
    const { backend } = this.loop.device.heap;
    const { memory, offset } = this.#gate;
    if (backend.name === 'cpu')
      this.#isClosed = this.#skips() || new Uint32Array(memory as ArrayBuffer, offset, 1)[0] !== 0;
    else (backend as Webgl2Backend).queue.submit([], this.#readBack(), (error) => (this.#failure = error));
  }

  repeat(): void {
    const { max, body } = this.loop;
    if (this.isChecking) return body(this);
    // The first iteration that is left out is still issued, since what it would have written depends on the flag too.
    for (let iteration = 0; iteration < max && !this.#isClosed; iteration++) {
      this.#poll();
      body(this);
    }
  }
}

export function issueLoop(loop: Loop, on: Issuer): void {
  new (loop.device.backend === 'webgpu' ? WebGpuBody : HostBody)(loop, on).repeat();
}
