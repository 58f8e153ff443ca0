// Each iteration of a loop that makes requests costs many draws, and often most make none, as in a search for pairs.
// So each starts with a loop in the shader, which runs iterations until one is about to write to memory. It undoes that
// one, and leaves it to the real loop.
import { literal, read, unary } from '../../ir/build.js';
import { Cloner } from '../../ir/clone.js';
import { Emitter } from '../../ir/emitter.js';
import { hasConstLength } from '../../ir/formulas.js';
import type { Block, Kernel, Statement, StatementOf } from '../../ir/nodes.js';
import { mapBlocks, rewriteStatements } from '../../ir/rewrite.js';
import { assign, when } from '../../ir/statements.js';
import { assignedIn, declaredIn, fallsThrough, isBarrier, jumpsOutOf, someStatement } from '../../ir/walk.js';
import { isWrite } from './own-indices.js';
import { needsAnswer } from './requests.js';

type Loop = StatementOf<'loop'>;

/** It cannot be undone. An atomic load counts, since it may wait for what another thread writes. */
const isStop = (statement: Statement): boolean =>
  statement.kind === 'atomic' || statement.kind === 'log' || isWrite(statement);

/** Threads must meet at a barrier in the same iteration, and no jump may leave a loop's steps. */
const isInTheWay = (statement: Statement): boolean =>
  isBarrier(statement) || (statement.kind === 'loop' && someStatement(statement.continuing, isStop));

export function skipQuietIterations(kernel: Kernel): Kernel {
  const visit = (block: Block): Block =>
    block.map((statement) => {
      const inner = mapBlocks(statement, visit);
      if (statement.kind !== 'loop' || inner.kind !== 'loop') return inner;
      const applies = someStatement(statement.body, needsAnswer) && !someStatement([statement], isInTheWay);
      return applies ? { ...inner, body: [...searchOf(statement), ...inner.body] } : inner;
    });
  return { ...kernel, body: visit(kernel.body) };
}

/** Nothing if every iteration stops. */
function searchOf({ label: outer, condition, body, continuing, breakIf, span }: Loop): Block {
  const label = { name: 'search' };
  const untilStop = (block: Block): Block => {
    const end = block.findIndex(isStop);
    const quiet = block
      .slice(0, end < 0 ? undefined : end)
      .map((each) =>
        each.kind === 'continue' && each.label === outer ? { ...each, label } : mapBlocks(each, untilStop),
      );
    return end < 0 ? quiet : [...quiet, { kind: 'break', label, span }];
  };
  const iteration = untilStop(new Cloner().block(body));
  const goesOn = jumpsOutOf(iteration).some((jump) => jump.kind === 'continue' && jump.label === label);
  const declared = declaredIn(iteration);
  const changed = [...assignedIn(iteration)].filter((variable) => !declared.has(variable));
  if (!(goesOn || fallsThrough(iteration)) || changed.some(({ type }) => hasConstLength(type))) return [];

  const [opening, head] = [new Emitter(span), new Emitter(span)];
  const cloner = new Cloner();
  const steps = [...cloner.block(continuing)];
  if (breakIf) {
    const hasEnded = opening.local('hasEnded', literal('bool', false));
    steps.push(assign(hasEnded, cloner.expr(breakIf), span));
    head.emit(when(read(hasEnded), [{ kind: 'break', label: outer, span }], span));
  }
  if (condition) head.emit(when(unary('!', condition), [{ kind: 'break', label: outer, span }], span));
  const before = changed.map((variable) => head.bind(variable.name, read(variable)));
  const undoing = rewriteStatements(iteration, (each) =>
    each.kind === 'break' && each.label === label
      ? [...changed.map((variable, k) => assign(variable, read(before[k]), span)), each]
      : each,
  );
  return [
    ...opening.statements,
    { kind: 'loop', label, body: [...head.statements, ...undoing], continuing: steps, span },
  ];
}
