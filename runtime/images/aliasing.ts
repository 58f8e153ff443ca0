import { fail } from '../core/errors.js';
import { isWritten, type CompiledKernel } from '../core/format.js';
import type { ImageArgument } from './backend.js';

/** Levels of one image are apart, unless the kernel reads through all of them. */
export function assertLevelsApart({ name, parameters }: CompiledKernel, resources: readonly unknown[]): void {
  const given = resources as readonly (Partial<ImageArgument> | undefined)[];
  given.forEach((read, a) => {
    if ((read?.count ?? 1) === 1) return;
    const b = parameters.findIndex(
      (other, k) =>
        other.kind === 'image' && isWritten(other.access) && given[k]!.level!.levels === read!.level!.levels,
    );
    if (b >= 0) fail('aliased', `${name}: ${parameters[a].name} holds the level that ${parameters[b].name} writes`);
  });
}
