// Values in typed arrays: buffers, uniforms, shared memory, tables, and whatever is large or indexed at run time.
import type { Layout } from '../../../runtime/core/format.js';
import { layoutOf, roundUp } from '../../analysis/layout.js';
import type { Variable } from '../../ir/nodes.js';
import { containsType, type ScalarKind, type Type } from '../../ir/types.js';
import { bare } from './code.js';
import { halfBits, halfValue, rounded } from './rounding.js';
import { constant, named, sizeOf, slotsOf, type Scalar, type Slot } from './scalars.js';
import type { Unit } from './unit.js';

export interface Memory {
  /** The name of a typed array over all of it. For f16, that holds bits; for booleans, 0 or 1. */
  view(kind: ScalarKind): string;
  /** It stays the same through a run, so what lies at a fixed offset is read once. */
  readonly uniform?: boolean;
  /** It holds only f32, each as a double, which saves a conversion at every load. Offsets count as if it did not. */
  readonly wide?: boolean;
}

export interface Address {
  readonly memory: Memory;
  /** In bytes, as are the strides. */
  readonly offset: number;
  readonly terms: readonly { readonly index: string; readonly stride: number }[];
  /** Unless all of these hold, it is out of range. */
  readonly guards: readonly string[];
}

export const ARRAY_TYPES: Readonly<Record<ScalarKind, string>> = {
  f32: 'Float32Array',
  f16: 'Uint16Array',
  i32: 'Int32Array',
  u32: 'Uint32Array',
  bool: 'Int32Array',
};

export const startOf = (memory: Memory): Address => ({ memory, offset: 0, terms: [], guards: [] });
export const shifted = (address: Address, bytes: number): Address => ({ ...address, offset: address.offset + bytes });
export const indexed = (address: Address, index: string, stride: number): Address => ({
  ...address,
  terms: [...address.terms, { index, stride }],
});

/** Zeroed memory that lives as long as the program. With no recursion, one copy of each variable is enough. */
export function scratch(unit: Unit, name: string, size: number): Address {
  let bytes: string | undefined;
  return startOf({
    view(kind) {
      if (!bytes) {
        bytes = unit.names.fresh(`${name}_bytes`);
        unit.outer.line(`const ${bytes} = new ArrayBuffer(${roundUp(size, 4)});`);
      }
      return unit.once(name, `new ${ARRAY_TYPES[kind]}(${bytes})`);
    },
  });
}

/** Scratch memory for a value of that type. */
export function scratchFor(unit: Unit, name: string, type: Type): Address {
  const { size } = layoutOf(type);
  if (containsType(type, (part) => 'scalar' in part && part.scalar !== 'f32')) return scratch(unit, name, size);
  let view: string | undefined;
  const declare = (): string => {
    const fresh = unit.names.fresh(name);
    unit.outer.line(`const ${fresh} = new Float64Array(new ArrayBuffer(${2 * size}));`);
    return fresh;
  };
  return startOf({ view: () => (view ??= declare()), wide: true });
}

export function parameterAddress(unit: Unit, variable: Variable): Address {
  const parameter = unit.parameter(variable);
  if (parameter.kind === 'uniform') {
    const view = (kind: ScalarKind): string =>
      ARRAY_TYPES[kind] === 'Int32Array'
        ? 'uniforms'
        : unit.perRun(`uniforms_${kind}`, `new ${ARRAY_TYPES[kind]}(uniforms.buffer, uniforms.byteOffset)`);
    return shifted(startOf({ view, uniform: true }), parameter.offset);
  }
  const range = unit.resource(variable);
  return startOf({
    view: (kind) =>
      unit.perRun(
        variable.name,
        `new ${ARRAY_TYPES[kind]}(${range}.memory, ${range}.offset, ${range}.size / ${sizeOf(kind)})`,
      ),
  });
}

export function lengthOf(unit: Unit, buffer: Variable): string {
  const parameter = unit.parameter(buffer);
  if (parameter.kind !== 'buffer') throw new Error(`${buffer.name} has no length`);
  return unit.perRun(`${buffer.name}_length`, `uniforms[${parameter.lengthOffset / 4}]`);
}

/** The part of an address that is known only at run time, in units of `size` bytes. */
function variablePart({ terms }: Address, size: number): string {
  const scaled = terms.map(({ index, stride }) => {
    const shift = Math.log2(stride / size);
    if (shift === 0) return index;
    return Number.isInteger(shift) ? `(${index} << ${shift})` : `Math.imul(${index}, ${stride / size})`;
  });
  return scaled.length > 1 ? `(${scaled.join(' + ')})` : (scaled[0] ?? '');
}

const plus = (base: string, offset: number): string =>
  base && offset ? `${base} + ${offset}` : bare(base || String(offset));

export const byteOffsetOf = (address: Address): string => plus(variablePart(address, 1), address.offset);

/** The typed arrays' elements that hold the slots. */
function elementsOf(unit: Unit, address: Address, slots: readonly Slot[]): string[] {
  const bases = new Map<number, string>();
  return slots.map(({ kind, offset }) => {
    const size = sizeOf(kind);
    let base = bases.get(size) ?? variablePart(address, size);
    if (slots.length > 1 && base.includes('(')) base = unit.declare('const', 'at', base);
    bases.set(size, base);
    return `${address.memory.view(kind)}[${plus(base, (address.offset + offset) / size)}]`;
  });
}

function decode(unit: Unit, kind: ScalarKind, element: string): string {
  return kind === 'bool' ? `(${element} !== 0)` : kind === 'f16' ? halfValue(unit, element) : element;
}

export function encode(unit: Unit, kind: ScalarKind, { code }: Scalar): string {
  return kind === 'bool' ? `${code} ? 1 : 0` : kind === 'f16' ? halfBits(unit, code) : bare(code);
}

/** The scalars read memory when they are used, so hold them before a store. */
export function readMemory(unit: Unit, address: Address, layout: Layout, name = 't'): Scalar[] {
  const slots = slotsOf(layout);
  const read = (): string[] =>
    elementsOf(unit, address, slots).map((element, k) => decode(unit, slots[k].kind, element));
  const { memory, terms, guards } = address;
  if (guards.length === 0) {
    const isFixed = memory.uniform && terms.length === 0;
    return read().map((code, k) => (isFixed ? named(unit.perRun(name + slots[k].suffix, code)) : { code }));
  }
  const zeros = slots.map(({ kind }) => constant(kind, 0).code);
  if (slots.length === 1) return [{ code: `(${guards.join(' && ')} ? ${read()[0]} : ${zeros[0]})` }];
  const names = slots.map(({ suffix }, k) => unit.declare('let', name + suffix, zeros[k]));
  unit.guarded(guards, () => read().forEach((code, k) => unit.code.line(`${names[k]} = ${bare(code)};`)));
  return names.map(named);
}

/** Only the first of the scalars may read the memory that is written. */
export function writeMemory(unit: Unit, address: Address, layout: Layout, value: readonly Scalar[]): void {
  const slots = slotsOf(layout);
  unit.guarded(address.guards, () => {
    elementsOf(unit, address, slots).forEach((element, k) => {
      // A Float32Array rounds by itself.
      const scalar = address.memory.wide ? rounded(value[k]) : value[k];
      unit.code.line(`${element} = ${encode(unit, slots[k].kind, scalar)};`);
    });
  });
}

/** Copies by a loop, or zeroes where there is no source. */
export function copyMemory(unit: Unit, to: Address, layout: Layout, from?: Address): void {
  const kind = to.memory.wide || from?.memory.wide ? 'f32' : layout.align === 2 ? 'f16' : 'i32';
  const size = sizeOf(kind);
  const counter = unit.names.fresh('k');
  const word = (address: Address): string =>
    elementsOf(unit, indexed(address, counter, size), [{ kind, offset: 0, suffix: '' }])[0];
  const source = !from ? '0' : from.guards.length > 0 ? `${from.guards.join(' && ')} ? ${word(from)} : 0` : word(from);
  unit.guarded(to.guards, () => {
    unit.code.line(
      `for (let ${counter} = 0; ${counter} < ${layout.size / size}; ${counter}++) ${word(to)} = ${source};`,
    );
  });
}
