import type { Block, Kernel, Variable } from '../../ir/nodes.js';
import { rewriteStatements } from '../../ir/rewrite.js';
import { allBodies, walkExpressions } from '../../ir/walk.js';
import type { Context } from '../lowering/context.js';
import type { Session } from '../lowering/session.js';
import { checkScratch } from '../packages/scratch.js';
import { resolveAliases } from '../references/aliases.js';
import { checkAppends } from '../arrays/appends.js';
import { checkSlices } from '../arrays/slices.js';
import { checkCopies } from '../references/copies.js';
import { checkBorrows } from '../references/borrows.js';
import { withoutMarkers } from '../classes/instances.js';
import { warnOfSharedVectors } from '../components/races.js';
import { storeWholeVectors, writesComponents } from '../components/writes.js';
import { checkListings } from '../types/field-order.js';

/** What can be settled only once a whole body has been lowered. */
export function finishBody(cx: Context, lowered: Block): Block {
  const { attempt } = cx;
  const body = withoutMarkers(attempt, lowered);
  checkAppends(cx, body);
  checkListings(cx);
  checkScratch(cx, body);
  checkCopies(cx, body);
  checkSlices(cx, body);
  checkBorrows(body, attempt);
  const resolved = dropUnusedResults(resolveAliases(body, attempt));
  if (!writesComponents(cx)) return resolved;
  warnOfSharedVectors(resolved, attempt);
  return storeWholeVectors(resolved);
}

/** Adds the tables that it reads. */
export function finishKernel(session: Session, kernel: Kernel): Kernel {
  const read = new Set(allBodies(kernel).flatMap((block) => [...variablesRead(block)]));
  return { ...kernel, constants: [...read].flatMap((variable) => session.tables.get(variable) ?? []) };
}

export function variablesRead(body: Block): Set<Variable> {
  const found = new Set<Variable>();
  walkExpressions(body, (expr) => expr.kind === 'load' && found.add(expr.place.root));
  return found;
}

/** An atomic update is cheaper without its result, on WebGL2 above all. */
function dropUnusedResults(body: Block): Block {
  const used = variablesRead(body);
  return rewriteStatements(body, (statement) =>
    statement.kind === 'atomic' && statement.result && !used.has(statement.result)
      ? { ...statement, result: undefined }
      : statement,
  );
}
