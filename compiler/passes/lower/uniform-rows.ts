// A uniform struct, array or matrix keeps its storage layout, which uniform memory does not allow. So shaders see it as
// an array of four-word rows, and pick its numbers out of those.
import type { Layout } from '../../../runtime/core/format.js';
import { binary, builtin, construct, convert, extend, literal, load, swizzle } from '../../ir/build.js';
import type { Expr, Place, Step } from '../../ir/nodes.js';
import { safeIndex } from '../../ir/statements.js';
import {
  arrayType,
  containsType,
  scalarOf,
  scalarType,
  vectorType,
  type ScalarKind,
  type Type,
} from '../../ir/types.js';
import { bitcast } from './bitcast.js';
import { fromWords } from './booleans.js';
import type { Emitter } from '../../ir/emitter.js';

/** Rows of the value's own scalar if it has only one, and of u32 otherwise. */
export function rowsType(value: Type, rows: number): Type {
  const isAll = (scalar: ScalarKind): boolean =>
    !containsType(value, (part) => 'scalar' in part && part.scalar !== scalar);
  return arrayType(vectorType(isAll('f32') ? 'f32' : isAll('i32') ? 'i32' : 'u32', 4), rows);
}

/** `fixed` plus each index times its stride, in bytes. */
interface Address {
  readonly fixed: number;
  readonly terms: readonly { readonly index: Expr; readonly stride: number }[];
}

function addressOf(root: Layout, path: readonly Step[]): Address {
  let layout = root;
  let fixed = 0;
  const terms: { index: Expr; stride: number }[] = [];
  for (const step of path) {
    if (step.kind === 'field') {
      if (layout.kind !== 'struct') throw new Error(`A ${layout.kind} has no fields`);
      fixed += layout.fields[step.field].offset;
      layout = layout.fields[step.field].layout;
      continue;
    }
    const { stride, element } = elementOf(layout);
    if (step.index.kind === 'literal') fixed += Number(step.index.value) * stride;
    else terms.push({ index: convert(step.index, 'u32'), stride });
    layout = element;
  }
  return { fixed, terms };
}

function elementOf(layout: Layout): { stride: number; element: Layout } {
  if (layout.kind === 'array') return layout;
  if (layout.kind !== 'matrix' && layout.kind !== 'vector') throw new Error(`A ${layout.kind} has no elements`);
  const { scalar } = layout;
  const size = scalar === 'f16' ? 2 : 4;
  if (layout.kind === 'vector') return { stride: size, element: { kind: 'scalar', scalar, size, align: size } };
  const { rows, stride } = layout;
  return { stride, element: { kind: 'vector', scalar, length: rows, size: size * rows, align: stride } };
}

const u32 = (value: number): Expr => literal('u32', value);

/** The address in whole units of that many bytes. Every stride is a multiple of the unit. */
function inUnits({ fixed, terms }: Address, unit: number): Expr {
  const parts = terms.map(({ index, stride }) => (stride === unit ? index : binary('*', index, u32(stride / unit))));
  if (fixed >= unit || parts.length === 0) parts.push(u32(Math.floor(fixed / unit)));
  return parts.reduce((sum, part) => binary('+', sum, part));
}

/** Reads the scalar or vector at `path` within the value that `rows` holds. */
export function readRows(rows: Place, layout: Layout, path: readonly Step[], type: Type, out: Emitter): Expr {
  const address = addressOf(layout, path);
  const scalar = scalarOf(type);
  const components = Array.from({ length: type.kind === 'vector' ? type.size : 1 }, (_, k) => k);
  const decode = (words: Expr, wanted: Type): Expr =>
    fromWords(bitcast(words, scalar === 'bool' ? 'u32' : scalar), wanted);

  // Alignment keeps a vector within one row.
  if (scalar !== 'f16' && address.terms.every(({ stride }) => stride % 16 === 0)) {
    const row = load(extend(rows, safeIndex(inUnits(address, 16))));
    const first = (address.fixed % 16) / 4;
    return decode(
      components.length === 4
        ? row
        : swizzle(
            row,
            components.map((k) => first + k),
          ),
      type,
    );
  }

  const wordAt = (word: Expr): Expr => {
    const row = extend(rows, safeIndex(binary('>>', word, u32(2))));
    return load(extend(row, safeIndex(binary('&', word, u32(3)))));
  };
  const parts = components.map((k) => {
    const size = scalar === 'f16' ? 2 : 4;
    const at = out.hold('at', inUnits({ ...address, fixed: address.fixed + k * size }, size));
    if (scalar !== 'f16') return decode(wordAt(at), scalarType(scalar));
    const half = binary('>>', wordAt(binary('>>', at, u32(1))), binary('*', binary('&', at, u32(1)), u32(16)));
    return convert(
      swizzle(builtin('unpack2x16float', vectorType('f32', 2), binary('&', half, u32(0xffff))), [0]),
      'f16',
    );
  });
  return type.kind === 'vector' ? construct(type, parts) : parts[0];
}
