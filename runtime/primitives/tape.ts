import type { Backend, ByteRange, Dispatch } from '../core/backend.js';
import type { RuntimeDevice } from '../core/device.js';
import { CheckingRecorder, type Commands } from '../core/recorder.js';

type Run = Dispatch<unknown, unknown>;

/** What a primitive takes as `on`, for commands that do not go straight to the backend. */
export const recorderOf = (device: RuntimeDevice, commands: Commands, encoder?: GPUCommandEncoder): CheckingRecorder =>
  Object.assign(new CheckingRecorder(device.heap, commands), { device, encoder });

/** Hands checked commands to a backend, and keeps them. They can be played again for as long as their memory lives. */
export class Tape implements Commands {
  readonly steps: (() => void)[] = [];

  constructor(readonly backend: Backend) {}

  /** Does the step, too. */
  add(step: () => void): void {
    step();
    this.steps.push(step);
  }

  dispatch(run: Run): void {
    const { backend } = this;
    const kept = { ...run, uniforms: run.uniforms.slice() };
    this.steps.push(backend.dispatch(kept) ?? (() => backend.dispatch(kept)));
  }

  copy(from: ByteRange<unknown>, to: ByteRange<unknown>): void {
    this.add(() => this.backend.copy(from, to));
  }

  clear(range: ByteRange<unknown>): void {
    this.add(() => this.backend.clear(range));
  }

  readonly play = (): void => {
    const { steps } = this;
    for (let k = 0; k < steps.length; k++) steps[k]();
  };
}
