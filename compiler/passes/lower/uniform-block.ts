// Moves uniform arguments and buffer lengths into the block that analysis/interface.ts lays out.
import { LAUNCH_OFFSETS, type KernelInterface } from '../../../runtime/core/format.js';
import { addressOf } from '../../memory/address.js';
import { layoutOf } from '../../memory/layout.js';
import { extend, follow, load, placeOf } from '../../ir/build.js';
import type { Expr, Kernel, Place, Variable } from '../../ir/nodes.js';
import {
  arrayType,
  containsType,
  I32,
  scalarOf,
  U32,
  VEC3I,
  vectorType,
  type Field,
  type ScalarKind,
  type StructType,
  type Type,
} from '../../ir/types.js';
import { fromStored, readRows } from '../../memory/words.js';
import { storedType } from './booleans.js';
import { lowerExpressions } from '../../ir/emitter.js';
import { assemble } from './retype.js';
import type { Pass } from '../run.js';
import { isConst } from '../../ir/formulas.js';

/**
 * Appends the block to the parameters, as a struct whose layout is the same in WGSL and in std140. The other uniform
 * parameters keep their positions, but nothing reads them. Runs after `guardBounds`.
 */
export function useUniformBlock(described: KernelInterface): Pass {
  return function useUniformBlock(kernel: Kernel): Kernel {
    const block: Variable = { name: 'params', type: blockType(kernel, described), space: 'uniform', span: kernel.span };
    const parameterOf = new Map(described.parameters.map((parameter, k) => [kernel.parameters[k], parameter]));

    const body = lowerExpressions(kernel.body, (expr, out) => {
      if (expr.kind === 'length') {
        const parameter = parameterOf.get(expr.buffer);
        if (parameter?.kind === 'image') return load(memberAt(block, parameter.levelsOffset!));
        if (parameter?.kind !== 'buffer') return expr;
        return load(memberAt(block, expr.isStart ? parameter.startOffset : parameter.lengthOffset));
      }
      const parameter = expr.kind === 'load' ? parameterOf.get(expr.place.root) : undefined;
      if (expr.kind !== 'load' || parameter?.kind !== 'uniform' || isConst(expr)) return expr;
      const stored = { ...memberAt(block, parameter.offset), span: expr.place.span };
      if (stored.type.kind !== 'array') return fromStored(load(follow(stored, expr.place.path)), scalarOf(expr.type));
      const { root, path } = out.temporaryIndices(expr.place);
      return assemble(expr.type, out, (inner, type, innerOut) =>
        readRows(stored, addressOf(root.type, [...path, ...inner]), type, innerOut),
      );
    });
    return { ...kernel, parameters: [...kernel.parameters, block], body };
  };
}

/** The variable that `useUniformBlock` added. */
export function uniformBlockOf(kernel: Kernel): Variable {
  return kernel.parameters[kernel.parameters.length - 1];
}

/** The member of the uniform block that starts at that byte. */
export const blockField = (kernel: Kernel, offset: number): Expr => load(memberAt(uniformBlockOf(kernel), offset));

function memberAt(block: Variable, offset: number): Place {
  const layout = layoutOf(block.type);
  const field = layout.kind === 'struct' ? layout.fields.findIndex((member) => member.offset === offset) : -1;
  if (field < 0) throw new Error(`The uniform block has no member at byte ${offset}`);
  return extend(placeOf(block), { kind: 'field', field });
}

function blockType(kernel: Kernel, described: KernelInterface): StructType {
  const taken = new Set(described.parameters.filter(({ kind }) => kind === 'uniform').map(({ name }) => name));
  const hidden = (wanted: string, type = I32 as Field['type']): Field => {
    let name = wanted;
    for (let suffix = 1; taken.has(name); suffix++) name = `${wanted}${suffix}`;
    taken.add(name);
    return { name, type };
  };
  const launch = Object.keys(LAUNCH_OFFSETS).map((name) => hidden(name, name === 'folded' ? U32 : VEC3I));
  const members = described.parameters.flatMap((parameter, k): Field[] => {
    const { name } = parameter;
    if (parameter.kind === 'buffer') return [hidden(`${name}_length`), hidden(`${name}_start`)];
    // A sampler has its texture's description, and no members of its own.
    if (kernel.parameters[k].sampler) return [];
    if (parameter.kind === 'image')
      return [
        ...(parameter.levelsOffset ? [hidden(`${name}_levels`)] : []),
        ...(parameter.sizeOffset ? [hidden(`${name}_size`, VEC3I)] : []),
      ];
    const { type } = kernel.parameters[k];
    const isPlain = type.kind === 'scalar' || type.kind === 'vector';
    return [{ name, type: isPlain ? storedType(type) : rowsType(type) }];
  });
  return { kind: 'struct', name: 'Params', fields: [...launch, ...members] };
}

/**
 * A struct, array or matrix keeps its storage layout, which uniform memory does not allow. So shaders see it as rows of
 * four words: of its own scalar if it has only one, and of u32 otherwise.
 */
function rowsType(value: Type): Type {
  const isAll = (scalar: ScalarKind): boolean =>
    !containsType(value, (part) => 'scalar' in part && part.scalar !== scalar);
  return arrayType(
    vectorType(isAll('f32') ? 'f32' : isAll('i32') ? 'i32' : 'u32', 4),
    Math.ceil(layoutOf(value).size / 16),
  );
}
