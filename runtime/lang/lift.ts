import type { ScalarKind } from '../core/format.js';
import { componentOf, vectorFrom, type Operand, type Vector } from './vector.js';

/** A function of one number or vector. */
export interface Unary<Vectors> {
  (x: number): number;
  <V extends Vectors>(x: V): V;
}
/** A function of two numbers or vectors. */
export interface Binary<Vectors> {
  (a: number, b: number): number;
  <V extends Vectors>(a: V | number, b: V | number): V;
}
/** A function of three numbers or vectors. */
export interface Ternary<Vectors> {
  (a: number, b: number, c: number): number;
  <V extends Vectors>(a: V | number, b: V | number, c: V | number): V;
}

/** Makes a function of numbers work on vectors too, by component. The result is of the first vector's scalar by default. */
export function lift<Lifted>(apply: (...components: number[]) => number, scalar?: ScalarKind): Lifted {
  return ((...args: Operand[]): Operand => {
    const at = (index: number): number => apply(...args.map((arg) => componentOf(arg, index)));
    const like = args.find((arg): arg is Vector => typeof arg === 'object');
    return like ? vectorFrom(scalar ?? like.scalar, like.length, at) : at(0);
  }) as Lifted;
}

/** Gives a function of the classes behind vectors and matrices the type that users see. */
export const typed = <Declared>(body: (...args: never[]) => unknown): Declared => body as Declared;
