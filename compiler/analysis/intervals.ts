// Interval arithmetic on the exact, unwrapped values of integer operations.
import { SCALARS } from '../../runtime/core/scalar-table.js';
import type { Type } from '../ir/types.js';

/** Both ends are included. */
export type Interval = readonly [low: number, high: number];

export const I32_MAX = 2 ** 31 - 1;
const ANYTHING: Interval = [-Infinity, Infinity];

export const allValuesOf = (type: Type): Interval => (type.kind === 'scalar' && SCALARS[type.scalar].range) || ANYTHING;

export const isWithin = (inner: Interval, outer: Interval): boolean => inner[0] >= outer[0] && inner[1] <= outer[1];
export const overlap = (a: Interval, b: Interval): Interval => [Math.max(a[0], b[0]), Math.min(a[1], b[1])];
export const union = (a: Interval, b: Interval): Interval => [Math.min(a[0], b[0]), Math.max(a[1], b[1])];

/** For an operation that is monotonic in each operand. */
function overCorners(a: Interval, b: Interval, operation: (x: number, y: number) => number): Interval {
  const corners = [operation(a[0], b[0]), operation(a[0], b[1]), operation(a[1], b[0]), operation(a[1], b[1])];
  return [Math.min(...corners), Math.max(...corners)];
}

const ROUNDINGS = { '/': Math.floor, floorDivide: Math.floor, intDivide: Math.trunc, ceilDivide: Math.ceil };

/** Where the result lies before it wraps. The operands are integers, or booleans for `select` and `convert`. */
export function resultInterval(operation: string, operands: readonly Interval[]): Interval {
  const [a, b, c] = operands;
  switch (operation) {
    case 'convert':
      return a;
    case 'select':
      return union(b, c);
    case '+':
      return [a[0] + b[0], a[1] + b[1]];
    case '-':
      return b ? [a[0] - b[1], a[1] - b[0]] : [-a[1], -a[0]];
    case '*':
      return overCorners(a, b, (x, y) => x * y);
    case '<<':
      return isWithin(b, [0, 31]) ? overCorners(a, b, (x, y) => x * 2 ** y) : ANYTHING;
    case '>>':
      return overCorners(a, overlap(b, [0, 31]), (x, y) => Math.floor(x / 2 ** y));
    case '&':
      return a[0] < 0 && b[0] < 0 ? ANYTHING : [0, Math.min(a[0] < 0 ? Infinity : a[1], b[0] < 0 ? Infinity : b[1])];
    case '|':
    case '^':
      return a[0] < 0 || b[0] < 0 ? ANYTHING : [0, 2 ** (32 - Math.clz32(Math.max(a[1], b[1]))) - 1];
    case '/':
    case 'floorDivide':
    case 'intDivide':
    case 'ceilDivide':
      if (b[0] > 0) return overCorners(a, b, (x, y) => ROUNDINGS[operation](x / y));
      return a[0] >= 0 && b[0] === 0 && operation !== '/' ? [0, a[1]] : ANYTHING;
    case '%':
    case 'intRemainder': {
      const largest = Math.max(1, -b[0], b[1]) - 1;
      return overlap([-largest, largest], union(a, [0, 0]));
    }
    case 'min':
      return overCorners(a, b, Math.min);
    case 'max':
      return overCorners(a, b, Math.max);
    case 'clamp':
      return overCorners(overCorners(a, b, Math.max), c, Math.min);
    case 'abs':
      return [0, Math.max(-a[0], a[1])];
    case 'extractBits':
      return a[0] < 0 ? ANYTHING : [0, 2 ** Math.min(c[1], 32) - 1];
    case 'unpack4xU8':
      return [0, 255];
    case 'dot4U8Packed':
      return [0, 4 * 255 * 255];
    case 'countOneBits':
    case 'countLeadingZeros':
    case 'countTrailingZeros':
      return [0, 32];
    default:
      return ANYTHING;
  }
}
