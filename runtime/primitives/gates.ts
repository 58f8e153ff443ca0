// How each backend leaves out the iterations that come after a loop's flag is set.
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
import { gatedRecorder, withGate } from './gated-runs.js';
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
  /** One word, which on WebGPU is zero once the loop has stopped. */
  readonly gate: Words;
  /** Issues one iteration. */
  body(on: Issuer): void;
}

/** Takes the body of a loop on a GPU. All its iterations are issued, and each run goes through `issue`. */
abstract class Gate implements Issuer {
  /** The device, or what only checks a replay. */
  readonly on: CheckingRecorder;
  readonly outer?: this;

  constructor(
    readonly loop: Loop,
    on: Issuer,
  ) {
    this.outer = on instanceof Gate ? (on as this) : undefined;
    this.on = this.outer?.on ?? (on as CheckingRecorder);
  }

  get isChecking(): boolean {
    return this.on !== this.loop.device;
  }

  abstract issue(kernel: CompiledKernel, launch: AnyLaunch, args: unknown[]): void;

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
class WebGpuGate extends Gate {
  readonly #iteration = new Tape(this.loop.device.heap.backend);
  readonly #gated = gatedRecorder(this.loop.device, this.isChecking ? this.on.commands : this.#iteration);

  #update(commands: Commands, isFirst: boolean): void {
    const { device, gate, flag } = this.loop;
    const outer = this.outer?.loop.gate ?? nothing(flag as unknown as Words, u32);
    const kernel = gates.update as unknown as CompiledKernel;
    recorderOf(device, commands).issue(kernel, { threads: 1 }, [outer, flag, gate, isFirst]);
  }

  repeat(): void {
    const { device, gate, max, body } = this.loop;
    if (this.isChecking) {
      this.#update(this.on.commands, true);
      return withGate(device, gate, () => body(this));
    }
    if (max === 0) return;
    const [start, iteration] = [new Tape(device.heap.backend), this.#iteration];
    const repeatFrom = (first: number): void => {
      for (let done = first; done < max; done++) iteration.play();
    };
    withGate(device, gate, () => {
      this.#update(start, true);
      body(this);
      this.#update(iteration, false);
      repeatFrom(1);
    });
    if (this.outer) this.outer.#iteration.steps.push(start.play, () => withGate(device, gate, () => repeatFrom(0)));
  }

  issue(kernel: CompiledKernel, launch: AnyLaunch, args: unknown[]): void {
    this.#gated.issue(kernel, launch, args);
  }
}

/** The flag is read back before each iteration. The runs wait behind that in the backend's queue. */
class Webgl2Gate extends Gate {
  #isClosed = false;
  #failure?: unknown;

  /** Throws if the flag could not be read, so that what the loop writes cannot be read either. */
  readonly #skips = (): boolean => {
    if (this.#failure) throw this.#failure;
    return this.#isClosed || (!!this.outer && this.outer.#skips());
  };

  *#poll(): Work {
    const { allocation, byteOffset } = this.loop.flag;
    if (this.#skips()) return;
    this.#isClosed =
      new Uint32Array(yield { memory: allocation.memory as GlMemory, offset: byteOffset, size: 4 })[0] !== 0;
  }

  repeat(): void {
    const { device, max, body } = this.loop;
    if (this.isChecking) return body(this);
    const { queue } = device.heap.backend as Webgl2Backend;
    for (let iteration = 0; iteration < max && !this.#isClosed; iteration++) {
      queue.submit([], this.#poll(), (error) => (this.#failure = error));
      body(this);
    }
  }

  issue(kernel: CompiledKernel, launch: AnyLaunch, args: unknown[]): void {
    const backend = this.loop.device.heap.backend as Webgl2Backend;
    backend.skips = this.#skips;
    try {
      this.on.issue(kernel, launch, args);
    } finally {
      backend.skips = undefined;
    }
  }
}

export function issueLoop(loop: Loop, on: Issuer): void {
  const { device, flag, max, body } = loop;
  if (device.backend !== 'cpu') return new (device.backend === 'webgpu' ? WebGpuGate : Webgl2Gate)(loop, on).repeat();
  if (on !== device) return body(on);
  const word = new Uint32Array(flag.allocation.memory as ArrayBuffer, flag.byteOffset, 1);
  for (let iteration = 0; iteration < max && word[0] === 0; iteration++) body(on);
}
