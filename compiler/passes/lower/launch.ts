// Makes a dispatch behave as the launch that was asked for: exactly its threads, at any number of workgroups.
import { LAUNCH_OFFSETS } from '../../../runtime/core/format.js';
import { binary, construct, convert, literal, read, select, swizzle, vectorInput } from '../../ir/build.js';
import type { Block, Expr, InputName, Kernel, Statement } from '../../ir/nodes.js';
import { rewriteExpressions } from '../../ir/rewrite.js';
import { assign, when } from '../../ir/statements.js';
import { VEC3I } from '../../ir/types.js';
import { Emitter } from '../../ir/emitter.js';
import { blockField } from './uniform-block.js';
import { sidesVector } from '../../ir/formulas.js';

const unsignedAt = (vector: Expr, axis: number): Expr => convert(swizzle(vector, [axis]), 'u32');
const signed = (value: Expr): Expr => convert(value, 'i32');
const anyOf = (conditions: readonly Expr[]): Expr => conditions.reduce((left, right) => binary('||', left, right));

/**
 * Needs a workgroup size, and runs after `useUniformBlock`. Afterwards the inputs that are left mean the hardware's
 * own: `localId`, `localIndex`, `workgroupId`, `numWorkgroups` and those of the subgroup.
 */
export const addLaunchPrologue = (kernel: Kernel): Kernel => withPrologue(kernel, true);

/** The same for a launch that is known not to be folded. */
export const addUnfoldedPrologue = (kernel: Kernel): Kernel => withPrologue(kernel, false);

function withPrologue(kernel: Kernel, mayBeFolded: boolean): Kernel {
  const { workgroupSize, span } = kernel;
  if (!workgroupSize) throw new Error('The launch prologue needs a workgroup size');
  const out = new Emitter(span);
  const threads = blockField(kernel, LAUNCH_OFFSETS.threads);
  const workgroups = blockField(kernel, LAUNCH_OFFSETS.workgroups);
  const leave: Statement = { kind: 'return', span };

  const workgroupId = mayBeFolded
    ? findWorkgroupId(blockField(kernel, LAUNCH_OFFSETS.folded), workgroups, out)
    : vectorInput('workgroupId');
  const firstThread = binary('*', workgroupId, sidesVector(workgroupSize));
  const globalId = mayBeFolded
    ? read(out.bind('globalId', binary('+', firstThread, vectorInput('localId'))))
    : vectorInput('globalId');
  const roundedAxes = kernel.wholeWorkgroups ? [] : [0, 1, 2].filter((axis) => workgroupSize[axis] !== 1);
  const isSpare = (axis: number): Expr => binary('>=', unsignedAt(globalId, axis), unsignedAt(threads, axis));
  if (roundedAxes.length > 0) out.emit(when(anyOf(roundedAxes.map(isSpare)), [leave], span));

  const meanings: Partial<Record<InputName, Expr>> = {
    globalId,
    workgroupId,
    workgroupSize: sidesVector(workgroupSize),
    numWorkgroups: workgroups,
    threadCount: threads,
  };
  return { ...kernel, body: [...out.statements, ...replaceInputs(kernel.body, meanings)] };
}

export const replaceInputs = (block: Block, meanings: Partial<Record<InputName, Expr>>): Block =>
  rewriteExpressions(block, (expr) => {
    if (expr.kind === 'swizzle') return swizzle(expr.of, expr.components);
    return expr.kind === 'input' ? (meanings[expr.name] ?? expr) : expr;
  });

/** A folded launch of one row, which is the usual kind, takes no branch. */
function findWorkgroupId(foldedWord: Expr, workgroups: Expr, out: Emitter): Expr {
  const { span } = out;
  const idOf = (...parts: Expr[]): Expr => construct(VEC3I, parts.map(signed));
  const folded = read(out.bind('folded', binary('!=', foldedWord, literal('u32', 0))));
  const serial = read(out.bind('serial', serialNumberOfWorkgroup()));
  const inOneRow = idOf(serial, literal('i32', 0), literal('i32', 0));
  const id = out.local('workgroupId', select(folded, inOneRow, vectorInput('workgroupId')));

  const [columns, rows, layers] = [0, 1, 2].map((axis) => unsignedAt(workgroups, axis));
  const row = binary('/', serial, columns);
  const unfold = [
    assign(id, idOf(binary('%', serial, columns), binary('%', row, rows), binary('/', row, rows)), span),
    when(binary('>=', unsignedAt(read(id), 2), layers), [{ kind: 'return', span }], span),
  ];
  out.emit(when(binary('&', folded, binary('>=', serial, columns)), unfold, span));
  return read(id);
}

function serialNumberOfWorkgroup(): Expr {
  const [id, count] = [vectorInput('workgroupId'), vectorInput('numWorkgroups')];
  const within = (axis: number, outer: Expr): Expr =>
    binary('+', unsignedAt(id, axis), binary('*', unsignedAt(count, axis), outer));
  return within(0, within(1, unsignedAt(id, 2)));
}
