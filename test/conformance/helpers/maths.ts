import type { i32 } from 'typekernel';

export const BIAS = 7;

export enum Cell {
  Empty,
  Wall = 4,
  Door,
  Both = Wall | 1,
}

export function twice(x: number): number {
  return x + x;
}

export default function triple(x: i32): i32 {
  return 3 * x;
}
