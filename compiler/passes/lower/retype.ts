// For passes that store a type as another one.
import { construct, movedTo, read, zero } from '../../ir/build.js';
import { upTo } from '../../ir/collections.js';
import type { Expr, Kernel, Place, Step, Variable } from '../../ir/nodes.js';
import { mapPlaces, rewriteExpressions } from '../../ir/rewrite.js';
import { countedLoop, elementAt, safeIndex, stepTo, storeTo } from '../../ir/statements.js';
import { memberCount, memberType, type Type } from '../../ir/types.js';
import type { Emitter } from '../../ir/emitter.js';

/** Replaces the scalars, vectors, matrices and atomics in a type. Gives the same object if none changes. */
export function mapLeafTypes(type: Type, map: (leaf: Type) => Type): Type {
  if (type.kind === 'array') {
    const element = mapLeafTypes(type.element, map);
    return element === type.element ? type : { ...type, element };
  }
  if (type.kind !== 'struct') return map(type);
  const fields = type.fields.map((field) => ({ ...field, type: mapLeafTypes(field.type, map) }));
  if (fields.every((field, k) => field.type === type.fields[k].type)) return type;
  return { kind: 'struct', name: `Stored${type.name}`, fields };
}

/**
 * Gives parameters and shared variables other types of the same shape. Places follow; a `load` keeps its type, so the
 * caller must convert wherever that now differs from its place's.
 */
export function retypeMemory(kernel: Kernel, typeOf: (variable: Variable) => Type): Kernel {
  const replacements = new Map<Variable, Variable>();
  for (const variable of [...kernel.parameters, ...kernel.shared]) {
    const type = typeOf(variable);
    if (type !== variable.type) replacements.set(variable, { ...variable, type });
  }
  if (replacements.size === 0) return kernel;

  const replace = (variable: Variable): Variable => replacements.get(variable) ?? variable;
  const move = (place: Place): Place => movedTo(place, replace(place.root));
  const body = rewriteExpressions(mapPlaces(kernel.body, move), (expr) =>
    expr.kind === 'length' ? { ...expr, buffer: replace(expr.buffer) } : expr,
  );
  return { ...kernel, parameters: kernel.parameters.map(replace), shared: kernel.shared.map(replace), body };
}

const LONGEST_SPELLED_ARRAY = 16;

/** Builds a value from its scalars and vectors, which `leaf` gives by their path within it. */
export function assemble(
  type: Type,
  out: Emitter,
  leaf: (path: readonly Step[], type: Type, out: Emitter) => Expr,
  path: readonly Step[] = [],
): Expr {
  if (type.kind === 'scalar' || type.kind === 'vector') return leaf(path, type, out);
  const count = memberCount(type) ?? 0;
  if (type.kind === 'array' && count > LONGEST_SPELLED_ARRAY) {
    const { span } = out;
    const elements = out.local('elements', zero(type));
    const fill = countedLoop(count, span, (counter, inner) => [
      storeTo(elementAt(elements, counter), assemble(type.element, inner, leaf, [...path, safeIndex(counter)]), span),
    ]);
    out.emit(...fill);
    return read(elements);
  }
  const parts = upTo(count).map((k) => assemble(memberType(type, k), out, leaf, [...path, stepTo(type, k)]));
  return construct(type, parts);
}
