// A frame makes the calls that the last one made. Checking and planning a small one takes longer than the GPU does, so on
// WebGPU a call with the arguments of an earlier one plays that one's commands. A primitive's commands must therefore
// follow from its arguments alone.
import type { Heap } from '../core/allocation.js';
import type { Dispatch } from '../core/backend.js';
import { isBuffer } from '../core/buffer.js';
import type { RuntimeDevice } from '../core/device.js';
import { original } from '../core/handle.js';
import { pools } from '../core/internals.js';
import { memoize } from '../core/layout.js';
import type { Device } from '../index.js';
import type { WebGpuBackend } from '../webgpu/backend.js';
import type { Memory } from '../webgpu/tracked.js';
import { forcedRoutes } from './route.js';
import { recorderOf, Tape } from './tape.js';

export type Primitive = (...args: unknown[]) => void;

const MAX_KEY_LENGTH = 100;
const MAX_CALLS_A_BUFFER = 16;
/** With so many commands waiting, the GPU gains more by starting on them than one more submit costs. */
const COMMANDS_A_SUBMIT = 64;

/** All that a call's commands follow from. */
class Key {
  readonly memories: Memory[] = [];

  constructor(
    readonly heap: Heap,
    readonly parts: unknown[],
  ) {}

  /** Says no to a value that could change unseen, or that is no valid argument. An operator among options never changes. */
  add(value: unknown, isOptions = false): boolean {
    const { parts } = this;
    if (typeof value !== 'object' || !value) return parts.push(value) < MAX_KEY_LENGTH;
    if (isBuffer(value)) {
      const buffer = original(value);
      if (buffer.columns) return false;
      try {
        this.memories.push(buffer.memoryFor('', this.heap) as Memory);
      } catch {
        return false;
      }
      parts.push(buffer.allocation, buffer.type, buffer.length, buffer.byteOffset);
      return true;
    }
    const prototype = Object.getPrototypeOf(value);
    if (prototype !== Object.prototype && prototype !== Array.prototype) return false;
    const names = Object.getOwnPropertyNames(value);
    if (parts.push(prototype, names.length) + names.length >= MAX_KEY_LENGTH) return false;
    for (const name of names) {
      const member = (value as Record<string, unknown>)[name];
      parts.push(name);
      if (isOptions && name === 'op') parts.push(member);
      else if (!this.add(member)) return false;
    }
    return true;
  }
}

class Call extends Tape {
  /** Playing it needs every block of scratch memory that there was. */
  readonly releases = pools.releases;
  readonly #key: Key;
  readonly #scratch = new Set<Memory>();

  constructor(key: Key) {
    super(key.heap.backend);
    this.#key = key;
  }

  override dispatch(run: Dispatch<unknown, unknown>): void {
    for (const range of run.resources as ({ memory: Memory } | undefined)[]) {
      const memory = range?.memory;
      if (memory?.internal && !this.#key.memories.includes(memory)) this.#scratch.add(memory);
    }
    super.dispatch(run);
  }

  has({ parts }: Key): boolean {
    const own = this.#key.parts;
    if (own.length !== parts.length) return false;
    for (let k = 0; k < own.length; k++) if (!Object.is(own[k], parts[k])) return false;
    return true;
  }

  readonly replay = (): void => {
    for (const memory of this.#scratch) this.backend.recycle!(memory);
    this.play();
  };
}

/** By their newest buffer, so that they keep no buffer alive for longer than that one. */
const callsOf = memoize((_: Memory): Call[] => []);

const waitingIn = memoize((_: GPUCommandEncoder) => ({ commands: 0 }));

/** Makes the call, and says so, unless its arguments cannot be a key. */
export function callWithCache(
  primitive: Primitive,
  device: RuntimeDevice,
  encoder: GPUCommandEncoder | undefined,
  args: unknown[],
): boolean {
  const backend = device.heap.backend as WebGpuBackend;
  // From a device's first kernel that can throw, another `dispatch` stands in front of the backend's.
  const key = new Key(device.heap, [
    primitive,
    !encoder,
    forcedRoutes.get(device as unknown as Device),
    backend.dispatch,
  ]);
  if (!args.every((arg, k) => key.add(arg, k === args.length - 1)) || key.memories.length === 0) return false;

  const calls = callsOf(key.memories.reduce((a, b) => (a.id > b.id ? a : b)));
  const index = calls.findIndex((each) => each.has(key));
  const { stream } = backend;
  const perform = (work: () => void): void => (encoder ? backend.record(encoder, work) : stream.batch(work));
  let call = calls[index];
  if (call?.releases === pools.releases) perform(call.replay);
  else {
    if (call || calls.length === MAX_CALLS_A_BUFFER) calls.splice(Math.max(index, 0), 1);
    call = new Call(key);
    perform(() => primitive(recorderOf(device, call, encoder), ...args));
    calls.push(call);
  }
  if (stream.pending && (waitingIn(stream.pending).commands += call.steps.length) >= COMMANDS_A_SUBMIT) stream.hurry();
  return true;
}
