import type { AnyBuffer } from 'typekernel';

/** All that a page needs of a simulation, whichever backend it runs on. */
export interface Simulation {
  /** Each element starts with x, y and z. It stays the same buffer, so it can be drawn from directly. */
  readonly positions: AnyBuffer;
  /** Advances by `dt` seconds: more than none, and at most `LONGEST_STEP`. */
  step(dt: number): void;
  dispose(): void;
}

export const LONGEST_STEP = 1 / 30;

export function disposeAll(...resources: { dispose(): void }[]): void {
  for (const resource of resources) resource.dispose();
}
