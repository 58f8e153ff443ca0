// NVIDIA's GLSL compiler may take `list[0].b` for unchanged by `list[k].b = x` or `list[k] = item`, and reuse what it
// loaded before. It does so only within straight code, and not for a buffer or a plain array of numbers or vectors.
import type { Kernel, Statement } from '../../ir/nodes.js';
import { rewriteBodies, rewriteStatements } from '../../ir/rewrite.js';
import { when } from '../../ir/statements.js';
import { indicesOf } from '../../ir/walk.js';
import { ALWAYS } from './only-break.js';

function mayBeMissed(statement: Statement): boolean {
  if (statement.kind !== 'store' || statement.place.root.space === 'buffer') return false;
  const { place } = statement;
  const isPlain = place.path.length === 1 && (place.type.kind === 'scalar' || place.type.kind === 'vector');
  return !isPlain && indicesOf(place).some(({ kind }) => kind !== 'literal');
}

/** A test of the index is not enough, since the driver may settle that. */
export const branchAroundIndexedStores = (kernel: Kernel): Kernel =>
  rewriteBodies(kernel, (body) =>
    rewriteStatements(body, (each) => (mayBeMissed(each) ? when(ALWAYS, [each], each.span) : each)),
  );
