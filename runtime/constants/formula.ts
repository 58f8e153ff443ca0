import type { Formula, Operator } from './format.js';

const OPERATIONS: Record<Operator, (a: number, b: number) => number | boolean> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  div: (a, b) => (a < 0 || b < 1 ? NaN : Math.floor(a / b)),
  '%': (a, b) => (a < 0 || b < 1 ? NaN : a % b),
  min: Math.min,
  max: Math.max,
  '<<': (a, b) => a * 2 ** b,
  '>>': (a, b) => a >> b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
};

export const isI32 = (value: number): boolean => value === (value | 0);

export const isWithin = (value: number, least: number, most: number): boolean =>
  isI32(value) && value >= least && value <= most;

/** Shaders do the same in i32, so the first step that gives anything else ends it, with that result. */
export function evaluate(formula: Formula, values: ReadonlyMap<string, number>): number {
  if (typeof formula !== 'object') return typeof formula === 'string' ? values.get(formula)! : formula;
  const [a, b] = [evaluate(formula[1], values), evaluate(formula[2], values)];
  return !isI32(a) ? a : !isI32(b) ? b : Number(OPERATIONS[formula[0]](a, b));
}

/** The parameters that it depends on. */
export function namesIn(formula: Formula): string[] {
  if (typeof formula !== 'object') return typeof formula === 'string' ? [formula] : [];
  return [...new Set([...namesIn(formula[1]), ...namesIn(formula[2])])];
}
