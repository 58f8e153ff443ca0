// WebGPU reports errors late and to nobody in particular. Here they follow the data, to the reads that depend on it.
import type { ByteRange } from '../core/backend.js';
import { TypekernelError } from '../core/errors.js';

/** Resolves, never rejects, with what went wrong, if anything did. */
export type Outcome = Promise<Error | undefined>;

/** A buffer, texture or pipeline. */
export interface Tracked {
  /** Rises with each new object. */
  readonly id: number;
  /** Of making it. */
  readonly created: Outcome;
  /** Of all the work that its contents depend on. */
  outcome: Outcome;
  /** The caller holds its handle, or an encoder that uses it. */
  exposed?: boolean;
  /** It carries nothing from one call to the next, so a caller's encoder does not expose it. */
  internal?: boolean;
  /** The bind groups in which this is the newest object. They go when it goes. */
  groups?: Map<string, GPUBindGroup>;
}

export interface Memory extends Tracked {
  readonly handle: GPUBuffer;
  readonly size: number;
  readonly usage: number;
}

/** A run's image or sampler, which only the code for images looks into. */
export type Texture = object;

/** What one command does with an object. */
export interface Use {
  readonly memory: Tracked;
  readonly writes?: boolean;
  /** Nothing of its earlier contents is left, so their failures no longer matter. */
  readonly replaces?: boolean;
}

/** Gives all that the commands write the outcome of what they use, and of the submit that they share. */
export function propagate(objects: readonly Tracked[], commands: readonly (readonly Use[])[], submit?: Outcome): void {
  const settled = Promise.all([submit, ...objects.map((object) => object.outcome)]).then(([rejection, ...before]) => {
    const errors = new Map(objects.map((object, index) => [object, before[index]]));
    // A bad object fails the whole submit, and says more about why.
    const earlier = before.find(Boolean);
    for (const uses of (rejection ?? earlier) ? commands : []) {
      const cause =
        uses.map((use) => !use.replaces && errors.get(use.memory)).find(Boolean) ||
        (rejection && (earlier ?? rejection));
      for (const use of uses) if (use.writes) errors.set(use.memory, cause);
    }
    return errors;
  });
  for (const object of objects) object.outcome = settled.then((errors) => errors.get(object));
}

export async function firstError(outcomes: Iterable<Outcome>): Outcome {
  return (await Promise.all(outcomes)).find(Boolean);
}

/** Does `work`, and catches the errors of those kinds that WebGPU finds in it. Commands can only be invalid. */
export function watch(device: GPUDevice, work: () => void, filters: GPUErrorFilter[] = ['validation']): Outcome {
  const pop = async (filter: GPUErrorFilter): Outcome => {
    // A scope fails to pop only on a lost device, which reads find out for themselves.
    const error = await device.popErrorScope().catch(() => null);
    return error
      ? new TypekernelError(filter === 'out-of-memory' ? filter : 'gpu', `WebGPU: ${error.message}`)
      : undefined;
  };
  let outcomes: Outcome[];
  for (const filter of filters) device.pushErrorScope(filter);
  try {
    work();
  } finally {
    outcomes = filters.toReversed().map(pop);
  }
  return firstError(outcomes);
}

let lastId = 0;

export function track<T extends object>(device: GPUDevice, create: () => T): T & Tracked {
  let made!: T;
  const created = watch(device, () => (made = create()), ['internal', 'validation', 'out-of-memory']);
  return { ...made, id: ++lastId, created, outcome: created };
}

export function createMemory(device: GPUDevice, size: number, usage: number): Memory {
  return track(device, () => ({ handle: device.createBuffer({ size, usage }), size, usage }));
}

export const whole = (memory: Memory): ByteRange<Memory> => ({ memory, offset: 0, size: memory.size });
