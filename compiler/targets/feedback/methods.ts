// Says which methods a plan uses and why, for the reflection data.
import type { SourceLocation } from '../../../runtime/core/format.js';
import { MAX_CAPTURED_WORDS } from '../../../runtime/webgl2/program.js';
import type { Kernel, Label, Variable } from '../../ir/nodes.js';
import { locate, type Span } from '../../ir/span.js';
import { isBarrier, someStatement, walkStatements } from '../../ir/walk.js';
import { holdsCut } from '../../passes/lower/cut/facts.js';
import type { Cut } from '../../passes/lower/cut/index.js';
import { fitsOnePass, isOwn, writesIn } from './own-indices.js';
import { needsAnswer } from './requests.js';

/** From the fastest to the slowest. */
export const METHODS = ['transform-feedback', 'scatter', 'atomics', 'phases', 'polled-phases'] as const;

export interface Choice extends SourceLocation {
  readonly method: (typeof METHODS)[number];
  readonly reason: string;
}

/** `flushed` is `marked` with all the barriers at which it is cut. The slowest method comes first. */
export function choicesOf(marked: Kernel, flushed: Kernel, cut: Cut, marker: Variable): Choice[] {
  const choices: Choice[] = [];
  const note = (method: Choice['method'], span: Span, reason: string): void => {
    choices.push({ method, reason, ...locate(span) });
  };
  for (const [memory, writes] of writesIn(marked.body)) {
    const name = `'${memory.name}'`;
    const atomic = writes.find((write) => write.kind === 'atomic' && !['store', 'exchange'].includes(write.operation));
    const partial = writes.find((write) => write.kind === 'atomic' && write.bytes);
    const stray = writes.find(({ place }) => !isOwn(place, marker));
    if (atomic) note('atomics', atomic.span, `${name} is updated atomically`);
    else if (partial) note('scatter', partial.span, `threads store parts of the words of ${name}`);
    else if (!stray) note('transform-feedback', writes[0].span, `each thread writes only its own element of ${name}`);
    else if (fitsOnePass(memory))
      note('scatter', stray.span, `${name} is written at an index that is not known to be the thread's own`);
    else note('scatter', stray.span, `an element of ${name} has more than ${4 * MAX_CAPTURED_WORDS} bytes`);
  }

  const causes = new Map<Label, string>();
  const explained = new Set<Span>();
  walkStatements(marked.body, (statement) => {
    if (statement.kind === 'loop' && holdsCut(statement)) causes.set(statement.label, 'holds a barrier');
    else if (statement.kind === 'loop' && someStatement([statement], needsAnswer))
      causes.set(statement.label, "needs an atomic update's result");
    const { span } = statement;
    if (statement.kind === 'log') note('phases', span, 'the threads run again to find the lines that they log');
    else if (isBarrier(statement)) note('phases', span, 'the kernel is cut at a barrier');
    else if (needsAnswer(statement))
      note('phases', span, `the kernel is cut to put the atomic updates of '${statement.place.root.name}' in order`);
    else if (statement.kind !== 'loop') return;
    explained.add(span);
  });
  walkStatements(flushed.body, (statement) => {
    if (isBarrier(statement) && !explained.has(statement.span))
      note(
        'phases',
        statement.span,
        'the kernel is cut where a shader would scatter too much, or reach too many buffers',
      );
    if (statement.kind !== 'loop' || !holdsCut(statement)) return;
    const { label, span } = statement;
    const what = `a loop that ${causes.get(label) ?? 'scatters'} runs one iteration at a time`;
    if (cut.polled.has(label))
      note('polled-phases', span, `${what}, and the GPU is asked whether threads are still in it`);
    else note('phases', span, what);
  });
  return choices.sort((a, b) => METHODS.indexOf(b.method) - METHODS.indexOf(a.method));
}
