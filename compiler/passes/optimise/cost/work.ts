// How much work code does. Sizes count statements and expressions. The numbers in this folder come from timing
// bench/everyday on NVIDIA Hopper GPUs.
import { isConst, isKnownToDriver } from '../../../ir/formulas.js';
import type { Block, Expr, Kernel, Statement, Variable } from '../../../ir/nodes.js';
import { isInteger, memberCount, scalarOf } from '../../../ir/types.js';
import {
  allBodies,
  assignedIn,
  blocksOf,
  expressionsOf,
  operandsOf,
  walkExpr,
  walkExpressions,
} from '../../../ir/walk.js';
import { numbersOf } from '../fold-expr.js';
import { hasLongLoop, iterationsOf, sizeWrittenOut } from '../loops.js';
import { isMemoryLoad } from '../thread-dependence.js';

/** What a long loop is taken to run. */
const GUESSED_ITERATIONS = 32;
/** A GPU has no instruction for it. */
const WORK_OF_DIVISION = 80;
/** The counter's declaration, and the sum with its first value. */
const SAVED_BY_WRITING_OUT = 4;
const LARGEST_TINY = 16;
/** In instructions. */
const MOST_BEHIND_MASK = 12;
const MOST_IN_VAIN = 20;

/** Such a kernel takes its time even in a small launch, so its workgroups should spread evenly over the GPU. */
export const isLongRunning = (kernel: Kernel): boolean => allBodies(kernel).some(hasLongLoop);

/** Visits each statement, with how often a thread is expected to run it. */
export function walkWeighted(block: Block, visit: (statement: Statement, weight: number) => unknown, weight = 1): void {
  block.forEach((statement, k) => {
    const times = weight * (statement.kind === 'loop' ? (iterationsOf(block, k) ?? GUESSED_ITERATIONS) : 1);
    if (statement.kind === 'loop' && statement.unrollsLater) {
      visit(statement, weight);
      return walkWeighted(statement.body, visit, times);
    }
    visit(statement, times);
    for (const inner of blocksOf(statement)) walkWeighted(inner, visit, times);
  });
}

function workOfOperation(expr: Expr): number {
  const isDivision =
    expr.kind === 'binary' && (expr.operator === '/' || expr.operator === '%') && isInteger(scalarOf(expr.type));
  if (isDivision && !isKnownToDriver(expr.right)) return WORK_OF_DIVISION;
  return expr.kind === 'binary' || expr.kind === 'builtin' ? (memberCount(expr.type) ?? 1) : 1;
}

/** About the size of the code, with its loops unrolled and its calls inlined. */
export function workOf(block: Block, known = new Map<Block, number>()): number {
  let work = known.get(block) ?? 0;
  if (work > 0) return work;
  // What follows from `Const`s costs no more than a literal.
  const settled = new Set<Variable>();
  const isSettled = (expr: Expr): boolean => {
    if (expr.kind === 'load') return isConst(expr) || (settled.has(expr.place.root) && expr.place.path.length === 0);
    const unknown = operandsOf(expr).filter((operand) => !numbersOf(operand));
    return unknown.length > 0 && !isMemoryLoad(expr) && unknown.every(isSettled);
  };
  const workIn = (expr: Expr): number =>
    isSettled(expr)
      ? 1
      : operandsOf(expr).reduce(
          (sum, operand) => sum + workIn(operand),
          expr.kind === 'call' ? workOf(expr.callee.body, known) : workOfOperation(expr),
        );
  walkWeighted(block, (statement, weight) => {
    if (statement.kind === 'let' && isSettled(statement.value)) settled.add(statement.variable);
    else if (statement.kind === 'loop' && statement.unrollsLater) {
      for (const counter of assignedIn(statement.continuing)) settled.add(counter);
      work -= weight * SAVED_BY_WRITING_OUT;
    } else work += weight * expressionsOf(statement).reduce((sum, root) => sum + workIn(root), 1);
  });
  known.set(block, work);
  return work;
}

/** About how many instructions the polyfills of these take. Any other operation takes one for each component. */
const INSTRUCTIONS: readonly (readonly [RegExp, number])[] = [
  [/^(Math\.(a?sin|a?cos|a?tan|pow|cbrt|hypot|expm1|log1)|(sin|cos|tan)Of|reducedAngle|powerOf)/, 16],
  [/[rR]emainder|Divide|[qQ]uotient/, 10],
  [/^(Math\.|saturateTo|wrap|normalize|length|distance|smoothstep|sqrt|exp|log|pow|sin|cos)/, 4],
];

export function instructionsOfOperation(expr: Expr): number {
  if (expr.kind === 'call') return workOf(expr.callee.body) / 2;
  if (expr.kind === 'builtin')
    return INSTRUCTIONS.find(([names]) => names.test(expr.name))?.[1] ?? workOfOperation(expr);
  if (expr.kind === 'binary') return workOfOperation(expr) === WORK_OF_DIVISION ? 10 : workOfOperation(expr);
  return isMemoryLoad(expr) ? 4 : Number(expr.kind === 'convert' || expr.kind === 'select');
}

function instructionsOf(value: Expr): number {
  let count = 0;
  walkExpr(value, (expr) => (count += instructionsOfOperation(expr)));
  return count;
}

/** Whether a value is better worked out by all of a tile's threads than behind each one's mask, where none can share it. */
export const outweighsMask = (value: Expr): boolean => instructionsOf(value) > MOST_BEHIND_MASK;

/** Whether to work it out in vain costs more than a branch around it. */
export const outweighsBranch = (value: Expr): boolean => instructionsOf(value) > MOST_IN_VAIN;

/** With a copy of each function for each call. */
export function inlinedSize(block: Block, known = new Map<Block, number>()): number {
  let size = known.get(block) ?? 0;
  if (size > 0) return size;
  walkExpressions(block, (expr) => (size += expr.kind === 'call' ? inlinedSize(expr.callee.body, known) : 0));
  known.set(block, (size += sizeWrittenOut(block)));
  return size;
}

export const largestThatFits = (counts: readonly number[], size: number, room: number): number =>
  counts.find((count) => count * size <= room) ?? 1;

export interface Load {
  readonly expr: Expr;
  readonly weight: number;
}

/** From buffers, images and shared memory. */
export function loadsOf(block: Block): Load[] {
  const loads: Load[] = [];
  const isLoad = (expr: Expr): boolean =>
    isMemoryLoad(expr) || (expr.kind === 'load' && expr.place.root.space === 'shared');
  walkWeighted(block, (statement, weight) => {
    for (const root of expressionsOf(statement)) walkExpr(root, (expr) => isLoad(expr) && loads.push({ expr, weight }));
  });
  return loads;
}

export const weightOf = (loads: readonly Load[]): number => loads.reduce((sum, { weight }) => sum + weight, 0);

/** Arithmetic on a number or two, as in `a[i] + b[i]`. */
export const isTiny = (kernel: Kernel): boolean => inlinedSize(kernel.body) <= LARGEST_TINY;

/** A workgroup of one thread is for a little bookkeeping, which needs no second shader. */
export const isSerial = ({ workgroupSize }: Kernel): boolean => workgroupSize?.every((side) => side === 1) ?? false;
