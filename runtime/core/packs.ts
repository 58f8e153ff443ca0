// In a production bundle, a kernel's programs come with the backend that runs them. Only code that the bundler plugins
// write imports this file.
import type { CompiledKernel } from './format.js';

type Programs = Record<string, object>;

const slots: Record<string, Programs> = {};

/** A kernel's `programs`: those that stayed in its module. It inherits the others, so it gets them even if it is frozen. */
export const programsAt = (slot: number, own: CompiledKernel['programs']): Programs =>
  Object.setPrototypeOf(own, (slots[slot] ??= {}));

/** The CPU's program comes in two parts, since few devices need the checked one. */
export function addPrograms(pack: Record<string, Programs>): void {
  for (const slot in pack) {
    const programs = (slots[slot] ??= {});
    for (const target in pack[slot]) programs[target] = { ...programs[target], ...pack[slot][target] };
  }
}
