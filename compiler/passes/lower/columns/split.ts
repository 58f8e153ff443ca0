import { changedFields } from '../../../analysis/changed-fields.js';
import { usedFields } from '../../../analysis/used-fields.js';
import { Values } from '../../../analysis/values.js';
import { construct, follow, load, member, movedTo, zero } from '../../../ir/build.js';
import { lowerExpressions, lowerStatements } from '../../../ir/emitter.js';
import type { Block, Kernel, Place, Variable } from '../../../ir/nodes.js';
import { mapPlaces } from '../../../ir/rewrite.js';
import { storeTo } from '../../../ir/statements.js';
import { arrayType, membersOf, memberType, type StructType } from '../../../ir/types.js';
import { indicesOf, walkPlaces } from '../../../ir/walk.js';

/**
 * Replaces each `Columns<T>` parameter with a buffer for each field, so that `p[i].f` becomes `p.f[i]`. A load or store
 * of a whole element leaves out the fields that make no difference, since the point of columns is not to touch those.
 */
export function splitColumns(kernel: Kernel): Kernel {
  return kernel.parameters.filter(({ inColumns }) => inColumns).reduce(splitBuffer, kernel);
}

function splitBuffer(kernel: Kernel, buffer: Variable): Kernel {
  const element = memberType(buffer.type) as StructType;
  const columns = element.fields.map(({ name, type, stored }): Variable => ({
    name: `${buffer.name}.${name}`,
    type: { ...arrayType(type), stored },
    space: 'buffer',
    span: buffer.span,
    columnOf: buffer,
  }));
  const isWhole = ({ root, path }: Place): boolean => root === buffer && path.length === 1;
  const fieldOf = (place: Place, field: number): Place => follow(place, [{ kind: 'field', field }]);

  const changed = hasOneIndex(kernel.body, buffer) ? [...changedFields(kernel.body, buffer)] : membersOf(element);
  const stored = lowerStatements(kernel.body, (statement, out) => {
    if (statement.kind !== 'store' || !isWhole(statement.place)) return statement;
    // All is worked out before the first store, which could change what the rest reads.
    const place = out.temporaryIndices(statement.place);
    const whole = statement.value.kind === 'construct' ? statement.value : out.temporary('element', statement.value);
    return changed.map((field) =>
      storeTo(fieldOf(place, field), out.temporary(element.fields[field].name, member(whole, field)), statement.span),
    );
  });

  const used = usedFields({ ...kernel, body: stored }, element);
  const loaded = lowerExpressions(stored, (expr, out) => {
    if (expr.kind === 'length' && expr.buffer === buffer) return { ...expr, buffer: columns[0] };
    if (expr.kind !== 'load' || !isWhole(expr.place)) return expr;
    const place = out.temporaryIndices(expr.place);
    return construct(
      element,
      element.fields.map(({ type }, field) => (used.includes(field) ? load(fieldOf(place, field)) : zero(type))),
    );
  });

  const body = mapPlaces(loaded, (place) => {
    const [index, step, ...rest] = place.path;
    return place.root === buffer && step.kind === 'field'
      ? movedTo(place, columns[step.field], [index, ...rest])
      : place;
  });
  return { ...kernel, parameters: kernel.parameters.flatMap((each) => (each === buffer ? columns : each)), body };
}

/** Whether a thread reaches only one element, so that what it loads from a field is that element's. */
function hasOneIndex(body: Block, buffer: Variable): boolean {
  const values = Values.of(body);
  const indices = new Set<unknown>();
  walkPlaces(body, (place) => place.root === buffer && indices.add(values.of(indicesOf(place)[0])));
  return indices.size === 1;
}
