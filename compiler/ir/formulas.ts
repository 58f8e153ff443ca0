// Sizes that follow from `Const` parameters. To every pass those are uniforms, until a target makes constants of them.
import type { Formula, Operator } from '../../runtime/constants/format.js';
import { evaluate } from '../../runtime/constants/formula.js';
import { int, times } from './arithmetic.js';
import { construct } from './build.js';
import type { Expr, Kernel, Sides, Variable } from './nodes.js';
import { VEC3I, type ArrayType, type Type, arrayType, I32 } from './types.js';
import { operandsOf } from './walk.js';

export const hasConstLength = (type: Type): type is ArrayType & Required<Pick<ArrayType, 'sizedBy'>> =>
  type.kind === 'array' && type.sizedBy !== undefined;

export const isConst = (expr: Expr): boolean => expr.kind === 'load' && expr.place.root.formula !== undefined;

const OPERATIONS: readonly Expr['kind'][] = ['unary', 'binary', 'convert', 'select', 'builtin'];

/** Whether a shader's compiler knows its value. */
export const isKnownToDriver = (expr: Expr): boolean =>
  expr.kind === 'literal' ||
  isConst(expr) ||
  (OPERATIONS.includes(expr.kind) && operandsOf(expr).every(isKnownToDriver));

export function operation(operator: Operator, a: Formula, b: Formula): Formula {
  if (typeof a === 'number' && typeof b === 'number') return evaluate([operator, a, b], new Map());
  const neutral = operator === '*' ? 1 : operator === '+' ? 0 : undefined;
  return a === neutral ? b : b === neutral ? a : [operator, a, b];
}

export const choice = (condition: Formula, a: Formula, b: Formula): Formula =>
  operation('+', operation('*', condition, a), operation('*', operation('-', 1, condition), b));

export const roundedUpQuotient = (a: Formula, b: Formula): Formula =>
  operation('div', operation('+', a, operation('-', b, 1)), b);

/** Of a side of the workgroup, or of a product or exact quotient of such. */
export function formulaOf(size: number | Expr): Formula {
  if (typeof size === 'number') return size;
  if (size.kind === 'literal') return Number(size.value);
  if (size.kind === 'load' && size.place.root.formula !== undefined) return size.place.root.formula;
  if (size.kind !== 'binary') throw new Error(`A ${size.kind} is no size`);
  return operation(size.operator as Operator, formulaOf(size.left), formulaOf(size.right));
}

export const lengthFormula = (type: Type): Formula =>
  hasConstLength(type) ? type.sizedBy.formula! : (type as ArrayType).length!;

/** For the CPU's static memory, whose length only its allocation reads. */
export function arrayOfSize(element: Type, formula: Formula, { name, span }: Variable): ArrayType {
  if (typeof formula === 'number') return arrayType(element, formula);
  return { kind: 'array', element, sizedBy: { name: `${name}_length`, type: I32, space: 'uniform', formula, span } };
}

export const typical = ({ typicalValues = new Map() }: Kernel, formula: Formula): number =>
  evaluate(formula, typicalValues);

export const sameFormula = (a: Formula, b: Formula): boolean => JSON.stringify(a) === JSON.stringify(b);

/** For the stored format, whose types are those that a kernel has once it is specialised. */
export const asStored = (formula: Formula): number => formula as number;

export const storedSides = ([x, y, z]: Sides): readonly [number, number, number] => [
  asStored(formulaOf(x)),
  asStored(formulaOf(y)),
  asStored(formulaOf(z)),
];

export const areFixed = (sides: Sides): sides is readonly [number, number, number] =>
  sides.every((side) => typeof side === 'number');

export const sidesVector = (sides: Sides): Expr => construct(VEC3I, sides.map(int));

export const threadsIn = (sides: Sides): Expr => sides.reduce<Expr>((a, b) => times(a, b), int(1));
