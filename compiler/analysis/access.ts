import type { Access } from '../../runtime/core/format.js';
import type { Block, Variable } from '../ir/nodes.js';
import { walkExpressions, walkStatements } from '../ir/walk.js';

/** What a block does with each variable that it reads or writes. A buffer's length is no access; an image's size is. */
export function accessesOf(block: Block): Map<Variable, Access> {
  const accesses = new Map<Variable, Access>();
  const note = (variable: Variable, access: Access): void => {
    accesses.set(variable, (accesses.get(variable) ?? access) === access ? access : 'read-write');
  };
  const measured: Variable[] = [];
  walkStatements(block, (statement) => {
    if (statement.kind === 'store') note(statement.place.root, 'write');
    else if (statement.kind === 'imageStore') note(statement.image, 'write');
    else if (statement.kind === 'uniformLoad') note(statement.place.root, 'read');
    // WGSL has atomics only in writable memory, so even an atomic load counts as both.
    else if (statement.kind === 'atomic') note(statement.place.root, 'read-write');
  });
  walkExpressions(block, (expr) => {
    if (expr.kind === 'load') note(expr.place.root, 'read');
    else if (expr.kind === 'imageLoad') note(expr.image, 'read');
    else if (expr.kind === 'imageSize') measured.push(expr.image);
  });
  for (const image of measured) if (!accesses.has(image)) note(image, 'read');
  return accesses;
}
