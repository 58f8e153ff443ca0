// How threads that store to the same word come together in one invocation.
import { areFixed } from '../../../ir/formulas.js';
import type { Kernel, Variable } from '../../../ir/nodes.js';
import { collect, indicesOf } from '../../../ir/walk.js';
import { offsetOf } from '../../../memory/layout.js';
import { canInterleave, structuredBody } from '../../optimise/coarsen.js';
import { hasLongLoop } from '../../optimise/loops.js';
import type { Require } from '../../optimise/specialise.js';
import { ThreadDependence } from '../../optimise/thread-dependence.js';
import { typicalOf } from '../../optimise/typical-values.js';
import type { Pass } from '../../run.js';
import { DigitAnalysis, toOwnWords, type Digits } from './digits.js';
import { findGrouping, type Grouping } from './groups.js';
import { canRelay, relayStores, runNeighboursInStep, storesInLoop } from './neighbours.js';
import { splitBuffers } from './own-blocks.js';
import { threadsToFill } from './whole-groups.js';

/** With neither a grouping nor a pass, each thread makes its own stores. */
export interface Sharing {
  /** Of the buffers whose stores split words, where they are known. */
  readonly indices: readonly Digits[];
  readonly grouping?: Grouping;
  readonly neighbours?: Neighbours;
}

/** After the pass, one invocation makes the stores of so many threads along x to those buffers. */
interface Neighbours {
  readonly threads: number;
  readonly buffers: readonly Variable[];
  readonly isInStep: boolean;
  pass(require?: Require): Pass;
}

/** The ways for a launch that fills the GPU, and for one that needs all its threads apart. They may be one object. */
export interface Sharings {
  readonly large: Sharing;
  readonly small: Sharing;
}

/** `packed` are the variables that the shader sees as words. Needs a workgroup size. */
export function findSharings(kernel: Kernel, packed: readonly Variable[]): Sharings | undefined {
  const buffers = splitBuffers(kernel.body, packed);
  if (buffers.length === 0) return undefined;
  const analysis = new DigitAnalysis(kernel);
  const indices = buffers.flatMap((buffer) => analysis.of(buffer) ?? []);
  const apart: Sharing = { indices };
  const always = (sharing: Sharing): Sharings => ({ large: sharing, small: sharing });

  const threadsFor = ({ buffer, lane }: Digits): number => {
    if (!lane) return 1;
    // A step that only the run knows may be odd.
    const step = typicalOf(lane.step, kernel.typicalValues);
    return threadsToFill(offsetOf(buffer.type, 1) * (step.kind === 'literal' ? Number(step.value) : 1));
  };
  const gaining = indices.filter((each) => threadsFor(each) > 1 && toOwnWords(each, threadsFor(each)));
  const threads = Math.max(1, ...gaining.map(threadsFor));
  const sides = kernel.workgroupSize!;
  const isDivisible = typeof sides[0] !== 'number' || sides[0] % threads === 0;
  const gainers = gaining.map(({ buffer }) => buffer);
  const relayed: Sharing | false = threads > 1 &&
    isDivisible &&
    canRelay(kernel, gainers) && {
      indices,
      neighbours: { threads, buffers: gainers, isInStep: false, pass: () => relayStores(gainers, threads) },
    };

  const sharesLoop = gaining.some(({ lane }) => lane!.shared);
  const unknown = buffers.filter((buffer) => !indices.some((each) => each.buffer === buffer));
  const inTurn = Math.max(threads, ...unknown.map((buffer) => likelyNeighbours(kernel, buffer)));
  const grouping =
    findGrouping(kernel, packed) ??
    (inTurn > 1 && !sharesLoop && !kernel.wholeWorkgroups && areFixed(sides)
      ? ({ threads: inTurn, axis: 0, groups: 1 } as const)
      : undefined);
  if (grouping) {
    const large = { indices, grouping };
    return hasLongLoop(kernel.body) ? { large, small: relayed || apart } : always(large);
  }
  if (relayed || threads === 1) return always(relayed || apart);

  // Threads that each have a stretch of their own would take turns at the one word that is held.
  const hasStretches = gaining.some(
    ({ buffer, lane }) => !lane!.shared && storesInLoop(kernel.body, [buffer]) && lane!.step.kind !== 'literal',
  );
  const body = structuredBody(kernel);
  if (hasStretches || !isDivisible || !canInterleave(body, new ThreadDependence(body, 1))) return always(apart);
  return always({
    indices,
    neighbours: { threads, buffers, isInStep: true, pass: (require) => runNeighboursInStep(threads, require) },
  });
}

/** An index that is worked out from the id alone, as a row and a column may be, tends to keep neighbours in one word. */
function likelyNeighbours(kernel: Kernel, buffer: Variable): number {
  const body = structuredBody(kernel);
  const [store, other] = collect(body, (each) => each.kind === 'store' && each.place.root === buffer && each);
  if (!store || other || hasLongLoop(body) || storesInLoop(body, [buffer])) return 1;
  const isAlongX = new ThreadDependence(body, 1).of(indicesOf(store.place)[0]) === 1;
  return isAlongX ? threadsToFill(offsetOf(buffer.type, 1)) : 1;
}
