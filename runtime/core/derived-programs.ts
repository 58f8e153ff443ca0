import type { CompiledKernel } from './format.js';
import { memoize } from './layout.js';

type Programs = CompiledKernel['programs'];
type Changes = { readonly [Target in keyof Programs]-?: (program: NonNullable<Programs[Target]>) => Programs[Target] };

/** Changes each program when it is asked for, since a kernel may be defined before they have come: see packs.ts. */
export function derivedPrograms(programs: Programs, changes: Changes): Programs {
  const derived = {};
  for (const target of Object.keys(changes) as (keyof Programs)[]) {
    const changed = memoize(changes[target] as (program: object) => unknown);
    Object.defineProperty(derived, target, {
      enumerable: true,
      get: () => programs[target] && changed(programs[target]),
    });
  }
  return derived;
}
