// Each load consults the writes that the thread has made in its phase, and each draw that captures a part of the record
// repeats the code before it. Both grow as the square of a phase's length, so a long one is cut. So is one that
// reaches more memories than a shader has samplers.
import { read } from '../../ir/build.js';
import { lowerLazily } from '../../ir/emitter.js';
import type { Block, Kernel, Statement, Variable } from '../../ir/nodes.js';
import { mapBlocks } from '../../ir/rewrite.js';
import { scalarCount } from '../../ir/scalars-of.js';
import { blocksOf, expressionsOf, isBarrier, walkExpr, walkPlaces, walkStatements } from '../../ir/walk.js';
import { holdsCut } from '../../passes/lower/cut/facts.js';
import { MAX_CAPTURED_WORDS } from '../../../runtime/webgl2/program.js';
import { isMemory, scatterTest } from './own-indices.js';

const MAX_RECORD_WORDS = 4 * MAX_CAPTURED_WORDS;
/** Of a loaded word's address with that of a write. */
const MAX_COMPARISONS = 128;

/** What a stretch of code costs. */
interface Run {
  words: number;
  comparisons: number;
  /** The number of statements that scatter to each memory. */
  readonly writes: Map<Variable, number>;
  /** Only if they are limited. */
  readonly memories: Set<Variable>;
}

const emptyRun = (): Run => ({ words: 0, comparisons: 0, writes: new Map(), memories: new Set() });

/** A cut can then go between any two of them. */
const withLoadsApart = (body: Block): Block =>
  lowerLazily(body, (expr, out) =>
    expr.kind === 'load' && isMemory(expr.place.root) ? read(out.bind('loaded', expr)) : expr,
  );

export function flushLongRuns(kernel: Kernel, marker: Variable, mostMemories?: number): Kernel {
  const fits = ({ words, comparisons, memories }: Run): boolean =>
    words <= MAX_RECORD_WORDS && comparisons <= MAX_COMPARISONS && memories.size <= (mostMemories ?? 0);
  const scatters = scatterTest(kernel.body, marker);
  const extended = (start: Run, statement: Statement): Run => {
    const run = { ...start, writes: new Map(start.writes), memories: new Set(start.memories) };
    if (mostMemories) walkPlaces([statement], ({ root }) => isMemory(root) && run.memories.add(root));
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
      const barrier: Block =
        run.words + run.memories.size > 0 ? [{ kind: 'barrier', memory: 'buffer', span: statement.span }] : [];
      run = extended(emptyRun(), statement);
      if (fits(run) || blocksOf(statement).length === 0) return [...barrier, statement];
      run = emptyRun();
      return [...barrier, mapBlocks(statement, cut)];
    });
  return { ...kernel, body: cut(mostMemories ? withLoadsApart(kernel.body) : kernel.body) };
}
