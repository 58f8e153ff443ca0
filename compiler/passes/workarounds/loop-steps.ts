// Of several steps in a loop's head, as in `for (; …; a, b)`, NVIDIA's GLSL compiler may run some on the iteration that
// breaks. So only a lone assignment stays there. The rest, which a head could not hold anyway, moves into the body.
import { literal, read, unary } from '../../ir/build.js';
import { Emitter } from '../../ir/emitter.js';
import type { Block, Kernel } from '../../ir/nodes.js';
import { rewriteLoops } from '../../ir/rewrite.js';
import { assign, breakUnless, when } from '../../ir/statements.js';
import { someStatement } from '../../ir/walk.js';

const fitsHead = ([step, ...more]: Block): boolean =>
  more.length === 0 && step?.kind === 'store' && step.place.root.space === 'local' && 'scalar' in step.place.type;

/** Afterwards no loop has a `breakIf`, and its `continuing` is empty or one store. Takes flat jumps. */
export function moveLoopStepsInside(kernel: Kernel): Kernel {
  return rewriteLoops(kernel, (loop) => {
    const { condition, body, continuing, breakIf, label, span } = loop;
    if (!breakIf && (continuing.length === 0 || fitsHead(continuing))) return loop;
    const steps = breakIf ? [...continuing, breakUnless(unary('!', breakIf), loop)] : continuing;
    if (!someStatement(body, (statement) => statement.kind === 'continue' && statement.label === label))
      return { kind: 'loop', label, condition, body: [...body, ...steps], continuing: [], span };

    // `continue` must not skip the steps, so each iteration starts with those of the one before.
    const out = new Emitter(span);
    const again = out.local('again', literal('bool', false));
    const opening = [when(read(again), steps, span), ...(condition ? [breakUnless(condition, loop)] : [])];
    const step = assign(again, literal('bool', true), span);
    return [...out.statements, { kind: 'loop', label, body: [...opening, ...body], continuing: [step], span }];
  });
}
