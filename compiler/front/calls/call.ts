import type { ts } from 'ts-morph';
import type { Expr } from '../../ir/nodes.js';
import type { Type } from '../../ir/types.js';
import { coerce } from '../types/coerce.js';
import { at, fail, type Context } from '../lowering/context.js';
import { requireNumber } from '../numbers/conversions.js';
import { PROBLEMS } from '../problems.js';
import type { Numeric, Value } from '../values/values.js';

/** A call whose arguments have been evaluated. Errors about one argument point at it. */
export class Call {
  constructor(
    readonly cx: Context,
    readonly name: string,
    readonly args: readonly Value[],
    readonly node?: ts.CallExpression,
  ) {}

  at(index: number): Context {
    const nodes = this.node?.arguments;
    return nodes?.length === this.args.length && nodes[index] ? at(this.cx, nodes[index]) : this.cx;
  }

  expect(least: number, most = least): readonly Value[] {
    const { length } = this.args;
    if (length >= least && length <= most) return this.args;
    const wanted = least === most ? `${least}` : most === Infinity ? `at least ${least}` : `${least} to ${most}`;
    return fail(
      this.cx,
      PROBLEMS.badCall,
      `${this.name} takes ${wanted} argument${most === 1 ? '' : 's'}, but gets ${length}.`,
    );
  }

  number(index: number): Numeric {
    return requireNumber(this.at(index), this.args[index]);
  }

  numbers(): Numeric[] {
    return this.args.map((_, index) => this.number(index));
  }

  as(index: number, type: Type): Expr {
    return coerce(this.at(index), this.args[index], type);
  }

  constantNumber(index: number, what: string): number {
    const value = this.number(index);
    return value.kind === 'constant'
      ? value.value
      : fail(this.at(index), PROBLEMS.notConstant, `${what} must be known at build time.`);
  }
}
