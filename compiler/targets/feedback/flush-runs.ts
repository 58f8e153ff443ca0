// Each load consults the writes that the thread has made in its phase, and each draw that captures a part of the record
// repeats the code before it. Both grow as the square of a phase's length, so a long one is cut.
import type { Block, Kernel, Statement, Variable } from '../../ir/nodes.js';
import { mapBlocks } from '../../ir/rewrite.js';
import { scalarCount } from '../../ir/scalars-of.js';
import { blocksOf, expressionsOf, isBarrier, walkExpr, walkStatements } from '../../ir/walk.js';
import { holdsCut } from '../../passes/lower/cut/facts.js';
import { MAX_CAPTURED_WORDS } from '../../../runtime/webgl2/program.js';
import { scatterTest } from './own-indices.js';

const MAX_RECORD_WORDS = 4 * MAX_CAPTURED_WORDS;
/** Of a loaded word's address with that of a write. */
const MAX_COMPARISONS = 128;

/** What a stretch of code costs. */
interface Run {
  words: number;
  comparisons: number;
  /** The number of statements that scatter to each memory. */
  readonly writes: Map<Variable, number>;
}

const emptyRun = (): Run => ({ words: 0, comparisons: 0, writes: new Map() });
const fits = ({ words, comparisons }: Run): boolean => words <= MAX_RECORD_WORDS && comparisons <= MAX_COMPARISONS;

export function flushLongRuns(kernel: Kernel, marker: Variable): Kernel {
  const scatters = scatterTest(kernel.body, marker);
  const extended = (start: Run, statement: Statement): Run => {
    const run = { ...start, writes: new Map(start.writes) };
    const writesTo = (memory: Variable): number => run.writes.get(memory) ?? 0;
    walkStatements([statement], (part) => {
      for (const root of expressionsOf(part))
        walkExpr(root, (expr) => {
          if (expr.kind === 'load' && writesTo(expr.place.root))
            run.comparisons += writesTo(expr.place.root) * scalarCount(expr.type);
        });
      if (part.kind === 'atomic' && part.result) run.comparisons += writesTo(part.place.root);
      if (!scatters(part)) return;
      run.words += 1 + scalarCount(part.place.type);
      run.writes.set(part.place.root, writesTo(part.place.root) + 1);
    });
    return run;
  };

  let run = emptyRun();
  const cut = (block: Block): Block =>
    block.flatMap((statement): Block => {
      if (isBarrier(statement) || holdsCut(statement)) {
        run = emptyRun();
        return [mapBlocks(statement, cut)];
      }
      const longer = extended(run, statement);
      if (fits(longer)) return ((run = longer), [statement]);
      const barrier: Block = run.words > 0 ? [{ kind: 'barrier', memory: 'buffer', span: statement.span }] : [];
      run = extended(emptyRun(), statement);
      if (fits(run) || blocksOf(statement).length === 0) return [...barrier, statement];
      run = emptyRun();
      return [...barrier, mapBlocks(statement, cut)];
    });
  return { ...kernel, body: cut(kernel.body) };
}
