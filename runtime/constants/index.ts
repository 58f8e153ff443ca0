import { asKernel } from '../core/arguments.js';
import { fail } from '../core/errors.js';
import { wrongArgument } from '../core/scalars.js';
import type { AnyKernel } from '../lang/index.js';
import type { GeneralKernel } from './kernel.js';

/**
 * A kernel for given values of its `Const` parameters, by name, to hand to `prepare`, `supports` or `createDevice`.
 * Runs with those values use what was prepared. It stays in the cache for as long as the result is held.
 */
export function specialise(kernel: AnyKernel, values: Readonly<Record<string, number | boolean>>): AnyKernel {
  const general: GeneralKernel = asKernel(kernel);
  const { name, constants, parameters } = general;
  if (!general.specialise) fail('argument', `${name} has no Const parameter that lacks a value`);
  if (typeof values !== 'object' || !values) wrongArgument('values', 'an object with a value for each Const', values);
  const args: unknown[] = [];
  for (const { parameter } of constants!.given) {
    const key = parameters[parameter].name;
    args[parameter] = values[key] ?? values[key.split('.').at(-1)!] ?? fail('argument', `${name}: ${key} is missing`);
  }
  return general.specialise(args) as unknown as AnyKernel;
}
