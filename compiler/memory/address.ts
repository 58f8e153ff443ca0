import type { Layout } from '../../runtime/core/format.js';
import { int, plus, times } from '../ir/arithmetic.js';
import { convert } from '../ir/build.js';
import type { Expr, Step } from '../ir/nodes.js';
import { memberCount, memberType, type Type } from '../ir/types.js';
import { layoutOf, memberLayout, offsetOf } from './layout.js';

/** `offset` plus each index times its stride, in bytes. */
export interface Address {
  readonly offset: number;
  readonly terms: readonly { readonly index: Expr; readonly stride: number }[];
}

/** The member that a step goes to, if it is known at build time and there is one. */
export function fixedMember(type: Type, step: Step): number | undefined {
  if (step.kind === 'field') return step.field;
  const index = step.index.kind === 'literal' ? Number(step.index.value) : -1;
  return index >= 0 && index < (memberCount(type) ?? 0) ? index : undefined;
}

/** Where the path leads, from the start of a value of that type. */
export function addressOf(type: Type, [step, ...rest]: readonly Step[]): Address {
  if (!step) return { offset: 0, terms: [] };
  const member = fixedMember(type, step);
  const { offset, terms } = addressOf(memberType(type, member), rest);
  return step.kind === 'index' && member === undefined
    ? { offset, terms: [{ index: convert(step.index, 'i32'), stride: offsetOf(type, 1) }, ...terms] }
    : { offset: offset + offsetOf(type, member!), terms };
}

/** The layout of what the path leads to. */
export function layoutAt(type: Type, [step, ...rest]: readonly Step[]): Layout {
  if (!step) return layoutOf(type);
  const member = step.kind === 'field' ? step.field : 0;
  return rest.length > 0 ? layoutAt(memberType(type, member), rest) : memberLayout(type, member);
}

/** The address as an i32, in whole units of that many bytes. Every stride must be a multiple of the unit. */
export function inUnits({ offset, terms }: Address, unit: number): Expr {
  const varying = terms.reduce((sum, { index, stride }) => plus(sum, times(index, stride / unit)), int(0));
  return plus(varying, Math.floor(offset / unit));
}
