// Vectors as plain JavaScript runs them. Floats stay doubles; integers wrap.
import type { ScalarKind } from '../core/format.js';

export type Component = number | boolean;
export type Operand = Component | Vector;

const AXES = ['x', 'y', 'z', 'w'] as const;

export const isIntegerKind = (scalar: ScalarKind): boolean => scalar === 'i32' || scalar === 'u32';

// By name, since the getters behind `vector[index]` are many times slower.
export function componentOf(operand: Operand, index: number): number {
  if (typeof operand !== 'object') return Number(operand);
  return Number(index === 0 ? operand.x : index === 1 ? operand.y : index === 2 ? operand.z : operand.w);
}

/** Only the components are own properties, so a vector prints and compares as `{ x, y, z }`. */
export class Vector {
  [index: number]: Component;
  declare readonly scalar: ScalarKind;
  declare readonly length: number;
  declare x: Component;
  declare y: Component;
  declare z?: Component;
  declare w?: Component;

  *[Symbol.iterator](): Generator<Component> {
    for (let index = 0; index < this.length; index++) yield this[index];
  }

  private zip(other: Operand, combine: (a: number, b: number) => Component, scalar = this.scalar): Vector {
    return vectorFrom(scalar, this.length, (index) => combine(componentOf(this, index), componentOf(other, index)));
  }

  add(other: Operand): Vector {
    return this.zip(other, (a, b) => a + b);
  }
  sub(other: Operand): Vector {
    return this.zip(other, (a, b) => a - b);
  }
  mul(other: Operand | ArrayLike<Vector>): Vector {
    if (typeof other !== 'object' || 'x' in other) {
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

export function sumOf(vector: Vector): number {
  let sum = componentOf(vector, 0);
  for (let index = 1; index < vector.length; index++) sum += componentOf(vector, index);
  return sum;
}

const setter = (index: number) =>
  function (this: Vector, component: Component): void {
    this[AXES[index]] = stored(this.scalar, component);
  };

function defineSwizzles(prototype: object, letters: string, picked: readonly number[] = []): void {
  for (let index = 0; index < letters.length; index++) {
    const indices = [...picked, index];
    const name = indices.map((k) => letters[k]).join('');
    if (indices.length < 4) defineSwizzles(prototype, letters, indices);
    if (name === AXES[index]) continue;
    Object.defineProperty(prototype, name, {
      get(this: Vector) {
        if (picked.length === 0) return this[index];
        return vectorFrom(this.scalar, indices.length, (k) => componentOf(this, indices[k]));
      },
      set: picked.length === 0 ? setter(index) : undefined,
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
      set: setter(index),
    }),
  );
  defineSwizzles(prototype, 'xyzw'.slice(0, length));
  defineSwizzles(prototype, 'rgba'.slice(0, length));
  return prototype;
}

const prototypes: { [scalar in ScalarKind]?: Vector[] } = {};

function stored(scalar: ScalarKind, component: Component): Component {
  const x = Number(component);
  return scalar === 'i32' ? x | 0 : scalar === 'u32' ? x >>> 0 : scalar === 'bool' ? Boolean(x) : x;
}

/** A vector of two to four components. Integers wrap, as a typed array's elements do. */
export function vectorFrom(scalar: ScalarKind, length: number, at: (index: number) => Component): Vector {
  const vector = Object.create(((prototypes[scalar] ??= [])[length] ??= createPrototype(scalar, length))) as Vector;
  vector.x = stored(scalar, at(0));
  vector.y = stored(scalar, at(1));
  if (length > 2) vector.z = stored(scalar, at(2));
  if (length > 3) vector.w = stored(scalar, at(3));
  return vector;
}

export const vectorOf = (scalar: ScalarKind, components: ArrayLike<Component>): Vector =>
  vectorFrom(scalar, components.length, (index) => components[index]);
