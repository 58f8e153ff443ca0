// Vectors as plain JavaScript runs them. Floats stay doubles; integers wrap.
import type { ScalarKind } from '../core/format.js';

export type Component = number | boolean;
export type Operand = Component | Vector;

const AXES = ['x', 'y', 'z', 'w'] as const;

export const isIntegerKind = (scalar: ScalarKind): boolean => scalar === 'i32' || scalar === 'u32';

export const componentOf = (operand: Operand, index: number): number =>
  Number(typeof operand === 'object' ? operand[index] : operand);

/** Only the components are own properties, so a vector prints and compares as `{ x, y, z }`. */
export class Vector {
  readonly [index: number]: Component;
  declare readonly scalar: ScalarKind;
  declare readonly length: number;

  *[Symbol.iterator](): Generator<Component> {
    for (let index = 0; index < this.length; index++) yield this[index];
  }

  private zip(other: Operand, combine: (a: number, b: number) => Component, scalar = this.scalar): Vector {
    return vectorOf(
      scalar,
      Array.from(this, (a, index) => combine(Number(a), componentOf(other, index))),
    );
  }

  add(other: Operand): Vector {
    return this.zip(other, (a, b) => a + b);
  }
  sub(other: Operand): Vector {
    return this.zip(other, (a, b) => a - b);
  }
  mul(other: Operand | ArrayLike<Vector>): Vector {
    if (typeof other !== 'object' || other instanceof Vector) {
      return this.zip(other, isIntegerKind(this.scalar) ? Math.imul : (a, b) => a * b);
    }
    return vectorOf(
      this.scalar,
      Array.from(other, (column) => sumOf(column.mul(this))),
    );
  }
  // Wrapping turns the infinity or NaN of a zero divisor into 0.
  div(other: Operand): Vector {
    return this.zip(other, (a, b) => a / b);
  }
  mod(other: Operand): Vector {
    return this.zip(other, (a, b) => a % b);
  }
  neg(): Vector {
    return this.mul(-1);
  }
  with(components: Partial<Record<string, Component>>): Vector {
    return vectorOf(
      this.scalar,
      Array.from(this, (old, index) => components[AXES[index]] ?? old),
    );
  }
  eq(other: Operand): Vector {
    return this.zip(other, (a, b) => a === b, 'bool');
  }
  ne(other: Operand): Vector {
    return this.zip(other, (a, b) => a !== b, 'bool');
  }
  lt(other: Operand): Vector {
    return this.zip(other, (a, b) => a < b, 'bool');
  }
  le(other: Operand): Vector {
    return this.zip(other, (a, b) => a <= b, 'bool');
  }
  gt(other: Operand): Vector {
    return this.zip(other, (a, b) => a > b, 'bool');
  }
  ge(other: Operand): Vector {
    return this.zip(other, (a, b) => a >= b, 'bool');
  }
  and(other: Operand): Vector {
    return this.zip(other, (a, b) => a & b);
  }
  or(other: Operand): Vector {
    return this.zip(other, (a, b) => a | b);
  }
  xor(other: Operand): Vector {
    return this.zip(other, (a, b) => a ^ b);
  }
  not(): Vector {
    return this.xor(this.scalar === 'bool' ? 1 : -1);
  }
  shl(count: Operand): Vector {
    return this.zip(count, (a, b) => a << b);
  }
  shr(count: Operand): Vector {
    return this.zip(count, (a, b) => (this.scalar === 'u32' ? a >>> b : a >> b));
  }
}

export const sumOf = (vector: Vector): number => Array.from(vector, Number).reduce((sum, x) => sum + x);

function defineSwizzles(prototype: object, letters: string, picked: readonly number[] = []): void {
  for (let index = 0; index < letters.length; index++) {
    const indices = [...picked, index];
    const name = indices.map((k) => letters[k]).join('');
    if (indices.length < 4) defineSwizzles(prototype, letters, indices);
    if (name === AXES[index]) continue;
    Object.defineProperty(prototype, name, {
      get(this: Vector) {
        const components = indices.map((k) => this[k]);
        return picked.length === 0 ? components[0] : vectorOf(this.scalar, components);
      },
    });
  }
}

function createPrototype(scalar: ScalarKind, length: number): Vector {
  const prototype = Object.create(Vector.prototype, { scalar: { value: scalar }, length: { value: length } }) as Vector;
  AXES.slice(0, length).forEach((axis, index) =>
    Object.defineProperty(prototype, index, {
      get(this: Record<string, Component>) {
        return this[axis];
      },
    }),
  );
  defineSwizzles(prototype, 'xyzw'.slice(0, length));
  defineSwizzles(prototype, 'rgba'.slice(0, length));
  return prototype;
}

const prototypes: { [scalar in ScalarKind]?: Vector[] } = {};

/** A vector of two to four components. Integers wrap, as a typed array's elements do. */
export function vectorOf(scalar: ScalarKind, components: ArrayLike<Component>): Vector {
  const { length } = components;
  const prototype = ((prototypes[scalar] ??= [])[length] ??= createPrototype(scalar, length));
  const vector = Object.create(prototype) as Vector & Record<string, Component>;
  for (let index = 0; index < length; index++) {
    const x = Number(components[index]);
    vector[AXES[index]] = scalar === 'i32' ? x | 0 : scalar === 'u32' ? x >>> 0 : scalar === 'bool' ? Boolean(x) : x;
  }
  return vector;
}
