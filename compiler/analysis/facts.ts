// What is known of integer values at one point of a kernel: an interval for each, and how some compare with others.
import { isComparison } from '../ir/build.js';
import { isInteger, type Type } from '../ir/types.js';
import { allValuesOf, I32_MAX, isWithin, overlap, resultInterval, type Interval } from './intervals.js';
import type { Value } from './values.js';
import type { Sides } from '../ir/nodes.js';
import { areFixed } from '../ir/formulas.js';
import { isNarrowKind } from '../memory/narrow.js';
import { SCALARS } from '../../runtime/core/scalar-table.js';

/** How far an interval is traced through the operations that made the value. */
const DEEPEST_TRACE = 6;
const MOST_THREADS = 1024;

export const isIntegerScalar = (type: Type): boolean => type.kind === 'scalar' && isInteger(type.scalar);
const isExact = (type: Type): boolean => Number.isFinite(allValuesOf(type)[1]);
const comparesIntegers = ({ operation, operands }: Value): boolean =>
  isComparison(operation) && isIntegerScalar(operands[0].type);

/** That a value is `below` another by at least `gap`, `above` it by that, or `unequal` to it. */
export interface Relation {
  readonly kind: 'below' | 'above' | 'unequal';
  readonly other: Value;
  readonly gap: number;
}

export class Facts {
  private readonly intervals = new Map<Value, Interval>();
  /** By the ids of `a` and `b`: a number that `b - a` is at least. */
  private readonly gaps = new Map<string, number>();
  private readonly relations = new Map<Value, readonly Relation[]>();
  private readonly undos: (() => void)[] = [];

  constructor(private readonly workgroupSize: Sides | undefined) {}

  /** Keeps nothing that the action learns. */
  apart<T>(action: () => T): T {
    const mark = this.undos.length;
    const result = action();
    while (this.undos.length > mark) this.undos.pop()!();
    return result;
  }

  /** The same, where the condition is known to hold or to fail. */
  under<T>(condition: Value, holds: boolean, action: () => T): T {
    return this.apart(() => {
      this.assume(condition, holds);
      return action();
    });
  }

  /** Sets an entry until the end of the `apart` around it. */
  record<K, V>(map: Map<K, V>, key: K, value: V): void {
    const before = map.get(key);
    this.undos.push(() => (before === undefined ? map.delete(key) : map.set(key, before)));
    map.set(key, value);
  }

  intervalOf(value: Value, depth = DEEPEST_TRACE): Interval {
    const all = allValuesOf(value.type);
    if (!isExact(value.type)) return all;
    const traced = this.trace(value, depth);
    return overlap(isWithin(traced, all) ? traced : all, this.intervals.get(value) ?? all);
  }

  narrow(value: Value, interval: Interval): void {
    if (!isExact(value.type)) return;
    const narrowed = overlap(this.intervalOf(value), interval);
    // An empty interval means that this code never runs, which is no use to anybody.
    if (narrowed[0] > narrowed[1]) return;
    this.record(this.intervals, value, narrowed);
    if (this.keepsNumber(value)) this.narrow(value.operands[0], narrowed);
  }

  assume(condition: Value, holds: boolean): void {
    const { operation, operands } = condition;
    const known = this.intervals.get(condition);
    if (known && known[0] === known[1]) return;
    this.record(this.intervals, condition, holds ? [1, 1] : [0, 0]);
    const splits = holds ? operation === '&&' || operation === '&' : operation === '||' || operation === '|';
    if (operation === '!') this.assume(operands[0], !holds);
    else if (splits) for (const part of operands) this.assume(part, holds);
    else if (operation === '||' || operation === '&&') {
      if (this.decide(operands[0]) === !holds) this.assume(operands[1], holds);
    } else if (comparesIntegers(condition)) {
      if (operation === (holds ? '!=' : '==')) this.assumeUnequal(operands);
      for (const order of ordersOf(condition, holds)) this.assumeGap(...order);
    }
  }

  relationsOf(value: Value): readonly Relation[] {
    return this.relations.get(value) ?? [];
  }

  private relate(value: Value, kind: Relation['kind'], other: Value, gap: number): void {
    if (typeof value.operation !== 'number')
      this.record(this.relations, value, [...this.relationsOf(value), { kind, other, gap }]);
  }

  private assumeUnequal(sides: readonly Value[]): void {
    // Of two numbers that differ, one that is no larger is smaller.
    const [a, b] = this.hasGap(sides[1], sides[0], 0) ? sides.toReversed() : sides;
    if (this.hasGap(a, b, 0)) this.assumeGap(a, b, 1);
    sides.forEach((side, k) => {
      const [base, offset] = this.split(side);
      this.relate(offset === 0 ? base : side, 'unequal', sides[1 - k], 0);
    });
  }

  /** Whether the condition holds, if that is certain. */
  decide(condition: Value): boolean | undefined {
    const known = this.intervals.get(condition);
    if (known && known[0] === known[1]) return known[0] === 1;
    if (!comparesIntegers(condition)) return undefined;
    return [true, false].find((holds) => {
      const orders = ordersOf(condition, holds);
      return orders.length > 0 && orders.every((order) => this.hasGap(...order));
    });
  }

  /** Whether `b - a` is at least `gap`. */
  hasGap(a: Value, b: Value, gap: number, depth = 2): boolean {
    if (this.intervalOf(b)[0] - this.intervalOf(a)[1] >= gap) return true;
    const [[first, x], [second, y]] = [this.split(a), this.split(b)];
    const known = first === second ? 0 : (this.gaps.get(`${first.id} ${second.id}`) ?? -Infinity);
    if (known + y - x >= gap) return true;
    return depth > 0 && this.limitsOf(first).some((limit) => this.hasGap(limit, b, gap + x, depth - 1));
  }

  /** The operands that it is no more than. */
  private limitsOf(value: Value): readonly Value[] {
    const { operation, operands, type } = value;
    if (operation === 'min') return operands;
    if (operation === 'clamp') return operands.slice(2);
    const isLessened =
      operation === '-' && operands.length === 2 && isIntegerScalar(type) && this.intervalOf(operands[1])[0] >= 0;
    return isLessened && isWithin(this.trace(value, DEEPEST_TRACE), allValuesOf(type)) ? operands.slice(0, 1) : [];
  }

  assumeGap(a: Value, b: Value, gap: number, depth = DEEPEST_TRACE * 2): void {
    this.narrow(a, [-Infinity, this.intervalOf(b)[1] - gap]);
    this.narrow(b, [this.intervalOf(a)[0] + gap, Infinity]);
    const [[first, x], [second, y]] = [this.split(a), this.split(b)];
    const key = `${first.id} ${second.id}`;
    this.record(this.gaps, key, Math.max(gap + x - y, this.gaps.get(key) ?? -Infinity));
    this.relate(first, 'below', second, gap + x - y);
    this.relate(second, 'above', first, gap + x - y);
    if (second.operation !== 'min' || depth === 0) return;
    for (const limit of second.operands) this.assumeGap(a, limit, gap - y, depth - 1);
  }

  /** The value as a simpler one plus a constant, where nothing wraps. */
  private split(value: Value, depth = DEEPEST_TRACE): [base: Value, offset: number] {
    if (depth === 0) return [value, 0];
    if (this.keepsNumber(value)) return this.split(value.operands[0], depth - 1);
    const { operation, operands, type } = value;
    const constant = operands[1]?.operation;
    if ((operation !== '+' && operation !== '-') || typeof constant !== 'number') return [value, 0];
    if (!isWithin(this.trace(value, DEEPEST_TRACE), allValuesOf(type))) return [value, 0];
    const [base, offset] = this.split(operands[0], depth - 1);
    return [base, operation === '+' ? offset + constant : offset - constant];
  }

  /** Whether it converts between i32 and u32 a number that both can hold. */
  private keepsNumber(value: Value): boolean {
    if (value.operation !== 'convert' || !isIntegerScalar(value.type) || !isIntegerScalar(value.operands[0].type)) {
      return false;
    }
    return isWithin(this.intervalOf(value), [0, I32_MAX]);
  }

  private trace({ operation, operands, type }: Value, depth: number): Interval {
    if (typeof operation === 'number') return [operation, operation];
    if (isNarrowKind(operation)) return SCALARS[operation].range!;
    const input = this.inputInterval(operation, operands[0]?.operation);
    if (input) return input;
    if (depth === 0 || !isIntegerScalar(type) || !operands.every((operand) => isExact(operand.type))) {
      return allValuesOf(type);
    }
    const result = resultInterval(
      operation,
      operands.map((operand) => this.intervalOf(operand, depth - 1)),
    );
    const gap =
      operation === '-' && operands.length === 2 ? this.gaps.get(`${operands[1].id} ${operands[0].id}`) : undefined;
    return gap === undefined ? result : overlap(result, [gap, Infinity]);
  }

  private inputInterval(operation: string, vector: Value['operation'] | undefined): Interval | undefined {
    // A side that a `Const` gives is only known to be within the limit.
    const size = this.workgroupSize?.map((side) => (typeof side === 'number' ? side : MOST_THREADS));
    if (operation === 'length') return [0, I32_MAX];
    if (operation === 'localIndex' && size) return [0, Math.min(size[0] * size[1] * size[2], MOST_THREADS) - 1];
    if (operation === 'subgroupSize') return [1, 128];
    if (operation === 'subgroupInvocationId') return [0, 127];
    if (!operation.startsWith('.')) return undefined;
    if (vector === 'unpack4xU8') return resultInterval(vector, []);
    const extent = size?.[Number(operation.slice(1))];
    if (vector === 'localId' && extent) return [0, extent - 1];
    if (vector === 'workgroupSize' && extent) return [areFixed(this.workgroupSize!) ? extent : 1, extent];
    if (vector === 'globalId' || vector === 'workgroupId') return [0, I32_MAX - 1];
    return vector === 'threadCount' || vector === 'numWorkgroups' || vector === 'imageSize' ? [1, I32_MAX] : undefined;
  }
}

/** What a comparison says, as triples that each mean `b - a >= gap`. It has none for "not equal". */
function ordersOf({ operation, operands: [left, right] }: Value, holds: boolean): [a: Value, b: Value, gap: number][] {
  if (operation === '==' || operation === '!=') {
    return (operation === '==') === holds
      ? [
          [left, right, 0],
          [right, left, 0],
        ]
      : [];
  }
  const [small, large] = operation === '<' || operation === '<=' ? [left, right] : [right, left];
  const gap = operation === '<' || operation === '>' ? 1 : 0;
  return [holds ? [small, large, gap] : [large, small, 1 - gap]];
}
