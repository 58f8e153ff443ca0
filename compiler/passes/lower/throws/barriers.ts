// A thread that has thrown cannot leave while others will wait for it. It goes on to each barrier, and skips all that
// it can on the way. The uniformity analysis says what that is: whatever does not steer a barrier.
import { checkUniformity, isCollective } from '../../../analysis/uniformity.js';
import { binary, literal, read, unary, zero } from '../../../ir/build.js';
import type { Block, Expr, Kernel, Label, Statement, Variable } from '../../../ir/nodes.js';
import { mapBlocks, rewriteStatements } from '../../../ir/rewrite.js';
import { assign, elementAt, storeTo, when } from '../../../ir/statements.js';
import { arrayType, BOOL } from '../../../ir/types.js';
import { blocksOf, declaredBy, expressionsOf, someExpr, someStatement } from '../../../ir/walk.js';
import { flattenJumps } from '../jumps.js';

interface Throwing {
  /** Zero, or the number of the thread's throw. */
  readonly thrown: Variable;
  /** For each throw, the statement that sets `thrown`. */
  readonly notes: ReadonlyMap<Statement, Statement>;
  /** The whole kernel around a body. */
  reporting(body: Block): Kernel;
}

export const hasThrown = (thrown: Variable): Expr => binary('!=', read(thrown), literal('u32', 0));

const isUniform = (kernel: Kernel): boolean =>
  !someStatement(kernel.body, isCollective) || checkUniformity(flattenJumps(kernel)).length === 0;

/** Gives `leaving`, in which each throw ends its thread at once, unless that keeps threads from a barrier. */
export function pastBarriers(kernel: Kernel, leaving: Kernel, throwing: Throwing): Kernel {
  if (isUniform(leaving)) return leaving;
  const [exits, skipped] = [new Set<Statement>(), new Set<Statement>()];
  const body = (): Block => afterThrows(kernel.body, throwing, exits, skipped);
  const holds = (): boolean => isUniform(throwing.reporting(body()));
  // Then the fault is the kernel's own.
  if (!holds()) return leaving;

  addWhile(holds, exits, [...throwing.notes.keys()]);
  const first = kernel.body.findIndex((top) => someStatement([top], (each) => throwing.notes.has(each)));
  for (let level = kernel.body.slice(first); level.length > 0;) {
    addWhile(holds, skipped, level.filter(isWorthSkipping));
    level = level.flatMap((statement) => (skipped.has(statement) ? [] : blocksOf(statement).flat()));
  }
  const stop: Variable = { name: 'anyThrown', type: arrayType(BOOL, 1), space: 'shared', span: kernel.span };
  const going = body();
  const stopping = stopPolling(going, throwing.thrown, stop);
  return { ...throwing.reporting(stopping), shared: stopping === going ? kernel.shared : [...kernel.shared, stop] };
}

/** Adds as many candidates to the set as it can while `holds` does. Few fail, so it tries them by halves. */
function addWhile(holds: () => boolean, set: Set<Statement>, candidates: readonly Statement[]): void {
  if (candidates.length === 0) return;
  for (const each of candidates) set.add(each);
  if (holds()) return;
  for (const each of candidates) set.delete(each);
  const half = candidates.length >> 1;
  if (half > 0) for (const part of [candidates.slice(0, half), candidates.slice(half)]) addWhile(holds, set, part);
}

/** Plain arithmetic does no harm, and later passes must see how indices are made. A call may never return. */
function isWorthSkipping(statement: Statement): boolean {
  if (statement.kind !== 'let' && statement.kind !== 'var') return !someStatement([statement], isCollective);
  const isRisky = (part: Expr): boolean =>
    part.kind === 'call' ||
    part.kind === 'imageLoad' ||
    (part.kind === 'load' && part.place.path.some((step) => step.kind === 'index'));
  return expressionsOf(statement).some((expr) => someExpr(expr, isRisky));
}

/** A throw among `exits` ends its thread. After any other, the thread does nothing of what is `skipped`. */
function afterThrows(
  body: Block,
  { thrown, notes }: Throwing,
  exits: ReadonlySet<Statement>,
  skipped: ReadonlySet<Statement>,
): Block {
  const isAlive = unary('!', hasThrown(thrown));
  const lower = (statement: Statement, within?: Label): Block => {
    const { span } = statement;
    if (!within && skipped.has(statement)) {
      const label = { name: 'alive' };
      return onlyIf(isAlive, statement, (inner) => [{ kind: 'block', label, body: lower(inner, label), span }]);
    }
    const note = notes.get(statement);
    if (!note) return [mapBlocks(statement, (block) => block.flatMap((each) => lower(each, within)))];
    const noted = within ? note : when(isAlive, [note], span);
    if (exits.has(statement)) return [noted, statement];
    return within ? [noted, { kind: 'break', label: within, span }] : [noted];
  };
  return body.flatMap((statement) => lower(statement));
}

/** What the statement declares stays in scope, and is zero if it does not run. */
function onlyIf(condition: Expr, statement: Statement, lower: (statement: Statement) => Block): Block {
  const { span } = statement;
  const variable = declaredBy(statement);
  if (!variable) return [when(condition, lower(statement), span)];
  const held: Variable = { ...variable, space: 'local' };
  const result = { ...variable };
  const work: Block =
    statement.kind === 'let' || statement.kind === 'var'
      ? [assign(held, statement.value, span)]
      : [{ ...statement, result } as Statement, assign(held, read(result), span)];
  return [
    { kind: 'var', variable: held, value: zero(variable.type), span },
    when(condition, work, span),
    { kind: statement.kind === 'var' ? 'var' : 'let', variable, value: read(held), span },
  ];
}

/** Whether each iteration steps a variable that the loop's condition reads. */
function isCounted({ condition, continuing }: Extract<Statement, { kind: 'loop' }>): boolean {
  const isTested = (root: Variable): boolean =>
    !!condition && someExpr(condition, (part) => part.kind === 'load' && part.place.root === root);
  return continuing.some((step) => step.kind === 'store' && isTested(step.place.root));
}

/** A loop may wait for what the thread that threw was to write, or end only by a throw. There the whole workgroup ends. */
function stopPolling(body: Block, thrown: Variable, stop: Variable): Block {
  return rewriteStatements(body, (loop) => {
    if (loop.kind !== 'loop') return loop;
    const holds = (wanted: Statement['kind']): boolean => someStatement([loop], ({ kind }) => kind === wanted);
    if (!holds('uniformLoad') && (!holds('barrier') || isCounted(loop))) return loop;
    const { span } = loop;
    const result: Variable = { ...stop, type: BOOL, space: 'value' };
    const test: Block = [
      when(hasThrown(thrown), [storeTo(elementAt(stop, 0), literal('bool', true), span)], span),
      { kind: 'uniformLoad', result, place: elementAt(stop, 0), span },
      when(read(result), [{ kind: 'return', span }], span),
    ];
    return { ...loop, body: [...test, ...loop.body] };
  });
}
