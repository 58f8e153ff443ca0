// Finds the accesses in which thread n reaches element n. Transform feedback and vertex attributes serve just those.
import { MAX_CAPTURED_WORDS } from '../../../runtime/webgl2/program.js';
import { allOf, binary, load, member, read } from '../../ir/build.js';
import { sameExpr } from '../../ir/equal.js';
import type { Block, Expr, Kernel, Place, Statement, Variable } from '../../ir/nodes.js';
import { rewriteExpressions, rewriteStatements } from '../../ir/rewrite.js';
import { memberCount, memberType, VEC3I } from '../../ir/types.js';
import { walkStatements } from '../../ir/walk.js';
import { AffineAnalysis, type Affine } from './affine.js';
import { int, isLiteral, times } from './arithmetic.js';
import { countsByWorkgroup } from './inputs.js';
import { strideInWords } from './words.js';

export type Write = Extract<Statement, { kind: 'store' | 'atomic' }>;

export const isMemory = ({ space }: Variable): boolean => space === 'buffer' || space === 'shared';

export const isWrite = (statement: Statement): statement is Write =>
  (statement.kind === 'store' && isMemory(statement.place.root)) ||
  (statement.kind === 'atomic' && statement.operation !== 'load');

export function writesIn(block: Block): Map<Variable, Write[]> {
  const writes = new Map<Variable, Write[]>();
  walkStatements(block, (statement) => {
    if (!isWrite(statement)) return;
    const { root } = statement.place;
    if (!writes.get(root)?.push(statement)) writes.set(root, [statement]);
  });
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

export const fitsOnePass = (memory: Variable): boolean => strideInWords(memberType(memory.type)) <= MAX_CAPTURED_WORDS;

/** `x + row·y + slice·z`, which is the thread's number in launches of the right shape. */
export interface Numbering {
  readonly row: Expr;
  readonly slice: Expr;
}

function numberingOf(affine: Affine | undefined): Numbering | undefined {
  return affine && isLiteral(affine[0], 1) && isLiteral(affine[3], 0)
    ? { row: affine[1], slice: affine[2] }
    : undefined;
}

const sameNumbering = (a: Numbering | undefined, b: Numbering): boolean =>
  a !== undefined && sameExpr(a.row, b.row) && sameExpr(a.slice, b.slice);

function indexOf({ root, path: [first] }: Place): Expr | undefined {
  return isMemory(root) && fitsOnePass(root) && first?.kind === 'index' ? first.index : undefined;
}

/** That of the first buffer which is only ever stored to at one such index. */
export function findNumbering(kernel: Kernel): Numbering | undefined {
  if (countsByWorkgroup(kernel)) return undefined;
  const analysis = new AffineAnalysis(kernel);
  for (const [root, writes] of writesIn(kernel.body)) {
    const found = writes.map(({ kind, place }) => {
      const index = kind === 'store' && root.space === 'buffer' ? indexOf(place) : undefined;
      return index && numberingOf(analysis.of(index, 'globalId'));
    });
    const [first] = found;
    if (first && found.every((numbering) => sameNumbering(numbering, first))) return first;
  }
  return undefined;
}

/** Whether the launch has the shape that the numbering assumes. */
export function matchesLaunch({ wholeWorkgroups, workgroupSize }: Kernel, { row, slice }: Numbering): Expr {
  const counts: Expr = { kind: 'input', type: VEC3I, name: wholeWorkgroups ? 'numWorkgroups' : 'threadCount' };
  const [x, y, z] = [0, 1, 2].map((k) => times(member(counts, k), wholeWorkgroups ? workgroupSize![k] : 1));
  const fits = (extent: Expr, coefficient: Expr, wanted: Expr): Expr => {
    const isFlat = binary('==', extent, int(1));
    return isLiteral(coefficient, 0) ? isFlat : binary('||', isFlat, binary('==', coefficient, wanted));
  };
  return allOf([fits(y, row, x), fits(z, slice, times(x, y))]);
}

/** Puts `marker` in place of each index that is the thread's own: in buffers by `numbering`, if there is one. */
export function markOwnIndices(kernel: Kernel, marker: Variable, numbering?: Numbering): Kernel {
  const analysis = new AffineAnalysis(kernel);
  const [width, height, depth] = kernel.workgroupSize ?? [1, 1, 1];
  const isOwnIndex = (root: Variable, index: Expr): boolean => {
    if (root.space === 'buffer')
      return !!numbering && sameNumbering(numberingOf(analysis.of(index, 'globalId')), numbering);
    const local = memberCount(root.type) === width * height * depth && numberingOf(analysis.of(index, 'localId'));
    if (!local) return false;
    return (height === 1 || isLiteral(local.row, width)) && (depth === 1 || isLiteral(local.slice, width * height));
  };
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
