// A loop's test that needs statements of its own, as a checked conversion does, has moved into the body. Where those
// give the same each time, they can go ahead of the loop, which is then a counting loop again.
import { accessesOf } from '../../analysis/access.js';
import { unary } from '../../ir/build.js';
import type { Block, Expr, Kernel, Statement } from '../../ir/nodes.js';
import { mapBlocks } from '../../ir/rewrite.js';
import { assignedIn, declaredBy } from '../../ir/walk.js';

export function hoistLoopBounds(kernel: Kernel): Kernel {
  const accesses = accessesOf(kernel.body);
  const hoistIn = (block: Block): Block => {
    const done: Statement[] = [];
    for (const original of block) {
      const loop = mapBlocks(original, hoistIn);
      const count = loop.kind === 'loop' && !loop.condition ? loop.body.findIndex(({ kind }) => kind !== 'let') : -1;
      const exit = loop.kind === 'loop' && count > 0 ? exitTest(loop.body[count], loop.label) : undefined;
      if (loop.kind !== 'loop' || !exit) {
        done.push(loop);
        continue;
      }
      const ahead = loop.body.slice(0, count);
      // A counter stays beside its loop.
      const counter = done.at(-1)?.kind === 'var' ? done.slice(-1) : [];
      const changed = new Set([...assignedIn([loop]), ...counter.map(declaredBy)]);
      const isFixed = [...accessesOf(ahead).keys()].every((variable) =>
        ['buffer', 'shared', 'image'].includes(variable.space)
          ? variable.space !== 'shared' && accesses.get(variable) === 'read'
          : !changed.has(variable),
      );
      if (isFixed) done.splice(done.length - counter.length, 0, ...ahead);
      done.push(isFixed ? { ...loop, condition: negated(exit), body: loop.body.slice(count + 1) } : loop);
    }
    return done;
  };
  return { ...kernel, body: hoistIn(kernel.body) };
}

function exitTest(statement: Statement, label: object): Expr | undefined {
  if (statement.kind !== 'if' || statement.then.length !== 1 || statement.otherwise.length > 0) return undefined;
  const [jump] = statement.then;
  return jump.kind === 'break' && jump.label === label ? statement.condition : undefined;
}

const negated = (test: Expr): Expr => (test.kind === 'unary' ? test.operand : unary('!', test));
