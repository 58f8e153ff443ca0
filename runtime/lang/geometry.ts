// WGSL's functions of whole vectors and matrices.
import type { Size } from './data-type.js';
import { typed } from './lift.js';
import { Matrix } from './matrix.js';
import type { AnyVector, FloatVector, Mat, NumberVector, Shaped } from './vector-types.js';
import { componentOf, isIntegerKind, sumOf, vectorOf, type Component, type Operand, type Vector } from './vector.js';

function dotOf(a: Vector, b: Vector): number {
  const sum = sumOf(a.mul(b));
  return a.scalar === 'u32' ? sum >>> 0 : a.scalar === 'i32' ? sum | 0 : sum;
}

const lengthOf = (v: number | Vector): number => Math.hypot(...(typeof v === 'number' ? [v] : Array.from(v, Number)));

function asFloats(v: Vector): Vector {
  return isIntegerKind(v.scalar) ? vectorOf('f32', v) : v;
}

function determinantOf(columns: number[][]): number {
  if (columns.length === 0) return 1;
  const [first, ...rest] = columns;
  const minor = (row: number): number => determinantOf(rest.map((column) => column.filter((_, k) => k !== row)));
  return first.reduce((sum, x, row) => sum + (row % 2 === 0 ? x : -x) * minor(row), 0);
}

/** The sum of the products of the components. */
export const dot: <V extends NumberVector>(a: V, b: V) => number = /* @__PURE__ */ typed(dotOf);

/** The vector at right angles to both. */
export const cross: <V extends Shaped<3, 'f32' | 'f16'>>(a: V, b: V) => V = /* @__PURE__ */ typed(
  (a: Vector, b: Vector) => {
    const term = (i: number, j: number): number =>
      componentOf(a, i) * componentOf(b, j) - componentOf(a, j) * componentOf(b, i);
    return vectorOf(a.scalar, [term(1, 2), term(2, 0), term(0, 1)]);
  },
);

/** The Euclidean length. */
export const length: (v: NumberVector | number) => number = /* @__PURE__ */ typed(lengthOf);

/** The length of the difference. */
export const distance: {
  (a: number, b: number): number;
  <V extends NumberVector>(a: V, b: V): number;
} = /* @__PURE__ */ typed((a: number | Vector, b: number | Vector) =>
  lengthOf(typeof a === 'number' ? a - Number(b) : asFloats(a).sub(b)),
);

/** A vector that is not zero, scaled to length 1. */
export const normalize: <V extends FloatVector>(v: V) => V = /* @__PURE__ */ typed((v: Vector) => v.div(lengthOf(v)));

/** The direction after a bounce off a surface with that unit normal. */
export const reflect: <V extends FloatVector>(incident: V, normal: V) => V = /* @__PURE__ */ typed(
  (incident: Vector, normal: Vector) => incident.sub(normal.mul(2 * dotOf(normal, incident))),
);

/** The direction through a surface, for that ratio of refractive indices. Zero at total internal reflection. */
export const refract: <V extends FloatVector>(incident: V, normal: V, ratio: number) => V = /* @__PURE__ */ typed(
  (incident: Vector, normal: Vector, ratio: number) => {
    const cosine = dotOf(normal, incident);
    const k = 1 - ratio * ratio * (1 - cosine * cosine);
    return k < 0 ? incident.sub(incident) : incident.mul(ratio).sub(normal.mul(ratio * cosine + Math.sqrt(k)));
  },
);

/** `normal` if `incident` points against `reference`, and otherwise its opposite. */
export const faceForward: <V extends FloatVector>(normal: V, incident: V, reference: V) => V = /* @__PURE__ */ typed(
  (normal: Vector, incident: Vector, reference: Vector) => normal.mul(dotOf(incident, reference) < 0 ? 1 : -1),
);

/** The matrix with its columns as rows. */
export const transpose: <Columns extends Size, Rows extends Size, S>(
  m: Mat<Columns, Rows, S>,
) => Mat<Rows, Columns, S> = /* @__PURE__ */ typed((m: Matrix) => {
  const rowAt = (_: unknown, row: number): Vector =>
    vectorOf(
      m[0].scalar,
      Array.from(m, (column) => column[row]),
    );
  return new Matrix(Array.from(m[0], rowAt));
});

/** The determinant of a square matrix. */
export const determinant: (m: { readonly __shape: `mat${'2x2' | '3x3' | '4x4'}${'f' | 'h'}` }) => number =
  /* @__PURE__ */ typed((m: Matrix) => determinantOf(Array.from(m, (column) => Array.from(column, Number))));

type Conditions = Shaped<Size, 'bool'> | boolean;

/** Whether some component is true. */
export const any: (conditions: Conditions) => boolean = /* @__PURE__ */ typed((v: Vector | boolean) =>
  typeof v === 'boolean' ? v : [...v].includes(true),
);

/** Whether every component is true. */
export const all: (conditions: Conditions) => boolean = /* @__PURE__ */ typed((v: Vector | boolean) =>
  typeof v === 'boolean' ? v : ![...v].includes(false),
);

/** Evaluates both values and picks one: by component, if the condition is a vector. */
export const select: {
  (ifFalse: number, ifTrue: number, condition: boolean): number;
  (ifFalse: boolean, ifTrue: boolean, condition: boolean): boolean;
  <V extends AnyVector>(ifFalse: V, ifTrue: V, condition: Shaped<V['__shape'][0], 'bool'> | boolean): V;
} = /* @__PURE__ */ typed((ifFalse: Operand, ifTrue: Operand, condition: Operand) => {
  if (typeof condition !== 'object') return condition ? ifTrue : ifFalse;
  const pick = (chosen: Component, index: number): number => componentOf(chosen ? ifTrue : ifFalse, index);
  return vectorOf((ifTrue as Vector).scalar, Array.from(condition, pick));
});
