import type { Heap } from './allocation.js';
import { checkRun } from './arguments.js';
import type { Backend } from './backend.js';
import type { DeviceBuffer } from './buffer.js';
import { clearBuffer, copyBuffer } from './copies.js';
import type { RuntimeDevice } from './device.js';
import type { CompiledKernel } from './format.js';
import { Handle, original, unwrapCalls } from './handle.js';
import type { AnyLaunch } from './launch.js';

export interface Commands extends Pick<Backend, 'dispatch' | 'copy' | 'clear'> {
  /** Takes any other work for the backend. Default: it is done at once. */
  perform?(work: () => void): void;
}

/** Takes a run that has an argument for each compiled parameter. */
export type Issue = (kernel: CompiledKernel, launch: AnyLaunch, args: unknown[]) => void;

/** A device, an encoder's recorder or a graph, as the code for columns sees it. */
export interface Issuer {
  readonly device: RuntimeDevice;
  issue: Issue;
  /** A graph names the copy after `staging`, and lets what is unread be unwritten. */
  copy(from: DeviceBuffer, to: DeviceBuffer, staging?: Staging): void;
  clear(buffer: DeviceBuffer): void;
}

/** A copy of a merged column to or from scratch memory. */
export interface Staging {
  readonly kernel: string;
  readonly column: string;
  readonly isUnread?: boolean;
}

/** A kernel with `Columns` parameters brings the code that they need, so that other programs do without it. */
export interface ColumnsKernel extends CompiledKernel {
  dispatch?(on: Pick<Issuer, 'issue'>, launch: AnyLaunch, args: unknown[], issue?: Issue): void;
}

/** The public `Recorder`: checks each call, and hands what is not empty to `commands`. */
export class CheckingRecorder extends Handle {
  /** images/install.ts adds this, and has `copy` and `clear` take images. */
  declare generateMipmaps: (image: unknown) => void;
  readonly #heap: Heap;
  readonly #commands: Commands;

  /** `builder` is the graph whose stand-ins are allowed. */
  constructor(
    heap: Heap,
    commands: Commands,
    readonly builder?: object,
  ) {
    super();
    this.#heap = heap;
    this.#commands = commands;
  }

  get heap(): Heap {
    return original(this).#heap;
  }

  get commands(): Commands {
    return this.#commands;
  }

  run(kernel: ColumnsKernel, launch: AnyLaunch, ...args: unknown[]): void {
    if (kernel?.dispatch) kernel.dispatch(this, launch, args);
    else this.issue(kernel, launch, args);
  }

  issue(kernel: CompiledKernel, launch: AnyLaunch, args: unknown[]): void {
    const dispatch = checkRun(kernel, launch, args, this.heap, this.builder);
    if (dispatch.apart) dispatch.apart(this);
    else if (dispatch.grid.kind !== 'threads' || !dispatch.grid.threads.includes(0)) this.commands.dispatch(dispatch);
  }

  copy(from: unknown, to: unknown): void {
    copyBuffer(this, from, to);
  }

  clear(buffer: unknown): void {
    clearBuffer(this, buffer);
  }
}
unwrapCalls(CheckingRecorder.prototype);
