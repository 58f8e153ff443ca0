// Marks the accesses in which thread n reaches element n. Transform feedback and vertex attributes serve just those.
import { MAX_CAPTURED_WORDS } from '../../../runtime/webgl2/program.js';
import { Ownership, sameNumbering, type Numbering } from '../../analysis/ownership.js';
import { load, read } from '../../ir/build.js';
import { addTo } from '../../ir/collections.js';
import type { Block, Expr, Kernel, Place, Statement, Variable } from '../../ir/nodes.js';
import { rewriteExpressions, rewriteStatements } from '../../ir/rewrite.js';
import { memberType } from '../../ir/types.js';
import { walkStatements } from '../../ir/walk.js';
import { strideInWords } from '../../memory/words.js';
import { countsByWorkgroup } from './inputs.js';
import { formulaOf, lengthFormula, sameFormula, threadsIn } from '../../ir/formulas.js';

export type Write = Extract<Statement, { kind: 'store' | 'atomic' }>;

export const isMemory = ({ space }: Variable): boolean => space === 'buffer' || space === 'shared';

export const isWrite = (statement: Statement): statement is Write =>
  (statement.kind === 'store' && isMemory(statement.place.root)) ||
  (statement.kind === 'atomic' && statement.operation !== 'load');

export function writesIn(block: Block): Map<Variable, Write[]> {
  const writes = new Map<Variable, Write[]>();
  walkStatements(block, (statement) => isWrite(statement) && addTo(writes, statement.place.root, statement));
  return writes;
}

/** Whether the place is in the thread's own element. `marker` stands for that element's index. */
export function isOwn({ path: [first] }: Place, marker: Variable): boolean {
  return first?.kind === 'index' && first.index.kind === 'load' && first.index.place.root === marker;
}

/** The memories of which threads write only their own elements. */
export function capturedIn(block: Block, marker: Variable): Set<Variable> {
  const owned = [...writesIn(block)].filter(([, writes]) => writes.every(({ place }) => isOwn(place, marker)));
  return new Set(owned.map(([root]) => root));
}

/** Tells which of the block's statements go through the thread's record. */
export function scatterTest(block: Block, marker: Variable): (statement: Statement) => statement is Write {
  const captured = capturedIn(block, marker);
  return (statement): statement is Write => isWrite(statement) && !captured.has(statement.place.root);
}

export const fitsOnePass = (memory: Variable): boolean => strideInWords(memberType(memory.type)) <= MAX_CAPTURED_WORDS;

function indexOf({ root, path: [first] }: Place): Expr | undefined {
  return isMemory(root) && !root.isOneRun && fitsOnePass(root) && first?.kind === 'index' ? first.index : undefined;
}

/** That of the first buffer which is only ever stored to at one such index. */
export function findNumbering(kernel: Kernel): Numbering | undefined {
  if (countsByWorkgroup(kernel)) return undefined;
  const ownership = new Ownership(kernel);
  for (const [root, writes] of writesIn(kernel.body)) {
    const found = writes.map(({ kind, place }) => {
      const index = kind === 'store' && root.space === 'buffer' ? indexOf(place) : undefined;
      return index && ownership.numberingOf(index);
    });
    const [first] = found;
    if (first && found.every((numbering) => sameNumbering(numbering, first))) return first;
  }
  return undefined;
}

/** Puts `marker` in place of each index that is the thread's own: in buffers by `numbering`, if there is one. */
export function markOwnIndices(kernel: Kernel, marker: Variable, numbering?: Numbering): Kernel {
  const ownership = new Ownership(kernel);
  const isOwnIndex = ({ space, type }: Variable, index: Expr): boolean =>
    space === 'buffer'
      ? !!numbering && sameNumbering(ownership.numberingOf(index), numbering)
      : sameFormula(lengthFormula(type), formulaOf(threadsIn(kernel.workgroupSize!))) && ownership.isLocalIndex(index);
  const mark = (place: Place): Place => {
    const index = indexOf(place);
    if (!index || !isOwnIndex(place.root, index)) return place;
    const own = { kind: 'index', index: read(marker), inRange: place.root.space === 'shared' } as const;
    return { ...place, path: [own, ...place.path.slice(1)] };
  };
  const stores = rewriteStatements(kernel.body, (statement) =>
    statement.kind === 'store' ? { ...statement, place: mark(statement.place) } : statement,
  );
  return {
    ...kernel,
    body: rewriteExpressions(stores, (expr) => (expr.kind === 'load' ? load(mark(expr.place)) : expr)),
  };
}
