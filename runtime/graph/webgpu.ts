// What a graph does on WebGPU alone. It imports no code of that backend, which a bundler would make one more chunk.
import type { ByteRange, Dispatch } from '../core/backend.js';
import type { Resource } from '../core/allocation.js';
import { checkRun } from '../core/arguments.js';
import { isBuffer, type DeviceBuffer } from '../core/buffer.js';
import type { RuntimeDevice } from '../core/device.js';
import type { CompiledKernel, Triple } from '../core/format.js';
import type { AnyLaunch } from '../core/launch.js';
import type { CheckingRecorder, Commands } from '../core/recorder.js';
import type { WebGpuBackend } from '../webgpu/backend.js';
import { COPY_DST, COPY_SRC } from '../webgpu/flags.js';
import type { Memory, Texture } from '../webgpu/tracked.js';
import { memoryOf } from './node.js';

const allows = ({ memory }: ByteRange<Memory>, usage: number): boolean => (memory.usage & usage) !== 0;

/** Hands on only the copies and clears that the backend refuses: those of a wrapped buffer that lacks the usage. */
export const usageChecks = (backend: WebGpuBackend): Commands => ({
  dispatch() {},
  perform() {},
  copy(from: ByteRange<Memory>, to: ByteRange<Memory>) {
    if (!allows(from, COPY_SRC) || !allows(to, COPY_DST)) backend.copy(from, to);
  },
  clear(range: ByteRange<Memory>) {
    if (!allows(range, COPY_DST)) backend.clear(range);
  },
});

/** Makes the bind groups that these runs need, by encoding them and throwing the commands away. */
export function warmUp({ stream, dispatcher }: WebGpuBackend, dispatch: Dispatch<unknown, unknown>): void {
  if (dispatch.kernel.logSites.length) return;
  stream.flush();
  dispatcher.encode(dispatch as Dispatch<Memory, Texture>);
  stream.discard();
}

/** The encoder for a pass of the caller's, whose buffers then share in the fate of the submit. */
export function encoderFor(
  { stream }: WebGpuBackend,
  uses: readonly (readonly [Resource, writes: boolean])[],
): GPUCommandEncoder {
  stream.use(uses.map(([resource, writes]) => ({ memory: memoryOf(resource) as Memory, writes })));
  return stream.encoder();
}

/** A run that takes no input. Once it has been encoded, that is all that it needs in a replay. */
export class FixedRun {
  #encode?: (() => void) | void;
  /** Tuning replaces the dispatcher's `choose`, and a kernel that can throw the backend's `dispatch`. */
  #encodedWith: unknown[] = [];
  readonly #buffers: readonly DeviceBuffer[];

  constructor(
    readonly device: RuntimeDevice,
    readonly run: readonly [kernel: CompiledKernel, launch: AnyLaunch, args: unknown[]],
  ) {
    this.#buffers = run[2].filter(isBuffer);
  }

  /** `on` is the device, inside a batch, or what checks a replay. */
  issue(on: CheckingRecorder): void {
    const { device, run } = this;
    const backend = device.heap.backend as WebGpuBackend;
    const [choose, dispatch] = this.#encodedWith;
    if (this.#encode && choose === backend.dispatcher.choose && dispatch === backend.dispatch && this.#isAlive()) {
      if (on === device) this.#encode();
      return;
    }
    const checked = on === device && checkRun(...run, device.heap);
    if (!checked || checked.apart || (checked.grid as { threads?: Triple }).threads?.includes(0))
      return on.issue(...run);
    this.#encodedWith = [backend.dispatcher.choose, backend.dispatch];
    this.#encode = backend.dispatch({ ...checked, uniforms: checked.uniforms.slice() } as Dispatch<Memory, Texture>);
  }

  #isAlive(): boolean {
    try {
      for (const buffer of this.#buffers) buffer.memoryFor('');
      return true;
    } catch {
      return false;
    }
  }
}
