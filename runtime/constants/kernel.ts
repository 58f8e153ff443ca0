// A kernel with `Const` parameters becomes an ordinary one for each set of their values. Only it brings this code.
import { assertArgumentCount, sourceNames } from '../columns/kernel.js';
import { fail } from '../core/errors.js';
import type { CompiledKernel, ScalarKind, UniformParameter } from '../core/format.js';
import { memoize } from '../core/layout.js';
import { valuePacker } from '../core/pack.js';
import { formatLocation } from '../core/programs.js';
import type { ColumnsKernel, Issue, Issuer } from '../core/recorder.js';
import { RecentCache } from './cache.js';
import type { Evaluate } from './format.js';
import { evaluate, isWithin, namesIn } from './formula.js';
import { programsFor, sidesOf, type Definition } from './programs.js';

export interface GeneralKernel extends ColumnsKernel {
  /** Takes an argument for each compiled parameter, and fills in the derived ones. A specialisation lacks this. */
  specialise?(args: unknown[]): CompiledKernel;
  /** Adds to each specialisation what depends on its programs. */
  complete?(kernel: CompiledKernel): CompiledKernel;
}

interface Specialisation extends GeneralKernel {
  /** The arguments for `constants.derived`. */
  readonly sizes: readonly number[];
}

export function generalKernel(template: CompiledKernel): GeneralKernel {
  const { given, derived, limits, localBytes = 0 } = template.constants!;
  const parameters = given.map(({ parameter }) => template.parameters[parameter] as UniformParameter);
  const packers = parameters.map(({ layout, name }) => valuePacker(layout, `${template.name}: ${name}`));
  const bits = new Int32Array(given.length);
  const view = new DataView(bits.buffer);

  const sized = (size: Evaluate, definitions?: Definition[]): Partial<CompiledKernel> => ({
    workgroupSize: template.workgroupSize && sidesOf(template.workgroupSize, size),
    sharedSize: size(template.sharedSize),
    programs: programsFor(template, size, definitions),
  });

  function specialisationOf(general: GeneralKernel, args: readonly unknown[]): Specialisation {
    const written = new Map(parameters.map(({ name }, k) => [name, args[given[k].parameter]]));
    const spell = (names: string[]): string => names.map((name) => `${name} = ${written.get(name)}`).join(', ');
    const definitions = parameters.map(({ layout }, k): Definition => ({
      symbol: given[k].symbol,
      scalar: (layout as { scalar: ScalarKind }).scalar,
      bits: bits[k],
    }));
    // As the shader has them: -1 is the largest u32. No formula names a float.
    const values = new Map(
      definitions.map(({ scalar, bits }, k) => [parameters[k].name, scalar === 'u32' ? bits >>> 0 : bits]),
    );
    const size: Evaluate = (formula) => evaluate(formula, values);
    for (const { what, formula, least = 1, most, ...at } of limits) {
      const value = size(formula);
      if (isWithin(value, least, most)) continue;
      fail(
        'limit',
        `${template.name}: with ${spell(namesIn(formula))}, ${what} is ${value}, but it must be a whole number ` +
          `from ${least} to ${most} (${formatLocation(at)})`,
      );
    }
    // Whatever a backend says of it, such as that it is past a limit of the device, then names the values.
    const name = `${template.name}(${spell([...written.keys()])})`;
    const constants = { ...general.constants!, localBytes: size(localBytes) };
    const kernel = { ...general, ...sized(size, definitions), constants, name, specialise: undefined };
    return { ...(general.complete?.(kernel) ?? kernel), sizes: derived.map(({ formula }) => size(formula)) };
  }

  // The CPU may run a copy with other parameters: see columns/kernel.ts.
  const cacheOf = memoize((_: CompiledKernel) => new RecentCache<Specialisation>());
  return {
    ...template,
    ...sized((formula) => (typeof formula === 'number' ? formula : 1)),
    specialise(args) {
      packers.forEach((pack, k) => pack(view, 4 * k, args[given[k].parameter]));
      const kernel = cacheOf(this).get(bits.join(), () => specialisationOf(this, args));
      derived.forEach(({ parameter }, k) => (args[parameter] = kernel.sizes[k]));
      return kernel;
    },
  };
}

/** Has each run go to the specialisation for its arguments. A graph does that itself for a constant that is an input. */
export function routeToSpecialisations(kernel: GeneralKernel): void {
  const { given, derived } = kernel.constants!;
  const added = derived.length + kernel.parameters.filter((each) => 'contents' in each).length + +!!kernel.throws;
  const names = sourceNames(kernel).slice(0, -added || undefined);
  const inner = kernel.dispatch?.bind(kernel);
  kernel.dispatch = (on: Issuer, launch, written, issue = (...run) => on.issue(...run)) => {
    assertArgumentCount(kernel.name, names, written);
    const specialising: Issue = (general: GeneralKernel, launch, args) => {
      const waits = 'inputs' in on && given.some(({ parameter }) => Object(args[parameter]).isGraphInput);
      issue(waits ? general : general.specialise!(args), launch, args);
    };
    const args = [...written, ...derived.map(() => 0)];
    if (inner) inner(on, launch, args, specialising);
    else specialising(kernel, launch, args);
  };
}
