import { closestTo } from '../core/closest.js';
import { assertOptions } from '../core/options.js';
import type { Operands } from './operands.js';

/** Refuses any option but those named. One that was passed over would change what the call means. */
export function assertOnly(operands: Operands, options: object, ...names: string[]): void {
  assertOptions(options, names, `${operands.primitive}: options`);
  const other = Object.keys(options).find((name) => !names.includes(name));
  if (other === undefined) return;
  const meant = closestTo(other, names);
  operands.reject(`there is no option ${other}. ${meant ? `Did you mean ${meant}?` : `There are ${names.join(', ')}`}`);
}
