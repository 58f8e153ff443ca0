// A frame makes the calls that the last one made. Checking and planning a small one takes longer than the GPU does, so on
// WebGPU a call with the arguments of an earlier one plays that one's commands. A primitive's commands must therefore
// follow from its arguments alone. The loops here are plain ones, which are quick even before the engine has optimised them.
import type { Allocation, Heap } from '../core/allocation.js';
import type { Dispatch } from '../core/backend.js';
import { isBuffer } from '../core/buffer.js';
import type { RuntimeDevice } from '../core/device.js';
import { original } from '../core/handle.js';
import { pools } from '../core/internals.js';
import { memoize } from '../core/layout.js';
import type { Device } from '../index.js';
import type { WebGpuBackend } from '../webgpu/backend.js';
import type { Memory } from '../webgpu/tracked.js';
import { NO_OPTIONS } from './operands.js';
import { forcedRoutes } from './route.js';
import { recorderOf, Tape } from './tape.js';

export type Primitive = (...args: unknown[]) => void;

const MAX_KEY_LENGTH = 100;
const MAX_CALLS_A_BUFFER = 16;
/** With so many commands waiting, the GPU gains more by starting on them than one more submit costs. */
const COMMANDS_A_SUBMIT = 64;

const MINUS_ZERO = Symbol();

/** All that a call's commands follow from. */
class Key {
  /** Of the buffers' memories. */
  newest?: Memory;

  constructor(
    readonly heap: Heap,
    readonly parts: unknown[],
  ) {}

  /** Says no to a value that could change unseen, or that is no valid argument. An operator among options never changes. */
  add(value: unknown, isOptions = false): boolean {
    const { parts } = this;
    if (value === NO_OPTIONS) return true;
    if (typeof value !== 'object' || !value)
      return parts.push(Object.is(value, -0) ? MINUS_ZERO : value) < MAX_KEY_LENGTH;
    if (isBuffer(value)) {
      const buffer = original(value);
      if (buffer.columns) return false;
      try {
        const memory = buffer.memoryFor('', this.heap) as Memory;
        if (!this.newest || memory.id > this.newest.id) this.newest = memory;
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
  readonly #scratch: Memory[] = [];

  constructor(key: Key) {
    super(key.heap.backend);
    this.#key = key;
  }

  override dispatch(run: Dispatch<unknown, unknown>): void {
    for (const range of run.resources as ({ memory: Memory } | undefined)[]) {
      const memory = range?.memory;
      const isArgument = this.#key.parts.some((part) => (part as Allocation | undefined)?.memory === memory);
      if (memory?.internal && !isArgument && !this.#scratch.includes(memory)) this.#scratch.push(memory);
    }
    super.dispatch(run);
  }

  has({ parts }: Key): boolean {
    const own = this.#key.parts;
    if (own.length !== parts.length) return false;
    for (let k = 0; k < own.length; k++) if (own[k] !== parts[k]) return false;
    return true;
  }

  readonly replay = (): void => {
    const scratch = this.#scratch;
    for (let k = 0; k < scratch.length; k++) this.backend.recycle!(scratch[k]);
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
  const { stream, dispatcher } = backend;
  const route = forcedRoutes.get(device as unknown as Device);
  // Tuning replaces `choose`, and a device's first kernel that can throw replaces `dispatch`.
  const key = new Key(device.heap, [primitive, !encoder, route, dispatcher.choose, backend.dispatch]);
  for (let k = 0; k < args.length; k++) if (!key.add(args[k], k === args.length - 1)) return false;
  if (!key.newest) return false;

  const calls = callsOf(key.newest);
  let index = calls.length - 1;
  while (index >= 0 && !calls[index].has(key)) index--;
  const isKnown = index >= 0 && calls[index].releases === pools.releases;
  const call = isKnown ? calls[index] : new Call(key);
  const work = isKnown ? call.replay : (): void => primitive(recorderOf(device, call, encoder), ...args);
  if (encoder) backend.record(encoder, work);
  else stream.batch(work);
  if (!isKnown) {
    if (index >= 0 || calls.length === MAX_CALLS_A_BUFFER) calls.splice(Math.max(index, 0), 1);
    calls.push(call);
  }
  if (stream.pending && (waitingIn(stream.pending).commands += call.steps.length) >= COMMANDS_A_SUBMIT) stream.hurry();
  return true;
}
