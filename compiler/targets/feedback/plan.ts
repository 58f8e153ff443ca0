// Compiles one way to run a kernel: cuts it into phases, and gives them their scratch memory.
import type { Phase as CompiledPhase, Plan, Scratch } from '../../../runtime/webgl2/program.js';
import { isKnownToHost } from '../../analysis/affine.js';
import { interfaceOf, logStatements } from '../../analysis/interface.js';
import { axesOf, matchesLaunch, type Numbering } from '../../analysis/ownership.js';
import { int } from '../../ir/arithmetic.js';
import { binary, literal, read } from '../../ir/build.js';
import type { Variable } from '../../ir/nodes.js';
import { elementAt, storeTo, when } from '../../ir/statements.js';
import { arrayType, I32, memberType, U32 } from '../../ir/types.js';
import { strideInWords } from '../../memory/words.js';
import { cutAtBarriers, type Cut, type Phase } from '../../passes/lower/cut/index.js';
import { hostScript, scheduleScript } from '../js/schedule-script.js';
import type { Extended } from './arguments.js';
import { SavedVariables } from './carried.js';
import { flushLoops } from './flush-loops.js';
import { flushLongRuns } from './flush-runs.js';
import { LogMemory } from './logs.js';
import { cutAtRequests, needsAnswer } from './requests.js';
import { skipQuietIterations } from './skip-iterations.js';
import { someStatement } from '../../ir/walk.js';
import { MAX_CAPTURED_WORDS } from '../../../runtime/webgl2/program.js';
import { countsByWorkgroup, type Order } from './inputs.js';
import { choicesOf, type Choice } from './methods.js';
import { markOwnIndices } from './own-indices.js';
import { compilePhase, type PlanContext } from './phase.js';
import { asStored, formulaOf, lengthFormula, operation, threadsIn } from '../../ir/formulas.js';
import type { Formula } from '../../../runtime/constants/format.js';

/** A `Plan`, with its functions as source text. */
export interface CompiledPlan {
  readonly applies?: string;
  readonly schedule?: string;
  readonly scratch: readonly Scratch[];
  readonly phases: readonly CompiledPhase[];
  readonly poll?: CompiledPhase;
  readonly log?: Plan['log'];
  readonly uniformSize: number;
  readonly choices: readonly Choice[];
}

/** More than any batch has. */
const ALL_THREADS = 2 ** 30;
/** That the vertex shaders of every device have. */
const MAX_TEXTURES = 16;

/** `parameterCount` is the source's. Without a numbering, no buffer's index counts as the thread's own. */
export function compilePlan(extended: Extended, parameterCount: number, numbering?: Numbering): CompiledPlan {
  const plan = planWithin(extended, parameterCount, numbering);
  const fits = plan.phases.every(({ textures }) => textures.length <= MAX_TEXTURES);
  // The other half are for the variables that phases keep.
  return fits ? plan : planWithin(extended, parameterCount, numbering, MAX_TEXTURES / 2);
}

function planWithin(
  extended: Extended,
  parameterCount: number,
  numbering?: Numbering,
  mostMemories?: number,
): CompiledPlan {
  const { kernel, images } = extended;
  const { span, parameters } = kernel;
  const described = interfaceOf(kernel);
  const marker: Variable = { name: 'own', type: I32, space: 'uniform', span };
  const marked = markOwnIndices(kernel, marker, numbering);
  const wordArray = (name: string): Variable => ({ name, type: arrayType(U32), space: 'buffer', span });
  const [flag, answers] = [wordArray('running'), wordArray('answers')];
  const requesting = cutAtRequests(skipQuietIterations(marked), answers, marker);
  const flushed = flushLongRuns(flushLoops(requesting, marker), marker, mostMemories);
  const unrehearsed = cutAtBarriers(
    flushed,
    (leaf) => isKnownToHost(leaf) && (leaf.kind !== 'load' || leaf.place.root !== marker),
  );
  const saved = new SavedVariables(unrehearsed, marker, extended);
  const log = logStatements(kernel).length > 0 ? new LogMemory(kernel, wordArray('firstLines')) : undefined;
  const cut = log?.rehearse(unrehearsed) ?? unrehearsed;

  const slots = new Map<Variable | string, number>(parameters.map((parameter, k) => [parameter, k]));
  for (const [image, { texels }] of images) slots.set(texels, parameters.indexOf(image));
  const scratch: Scratch[] = [];
  const reserve = (key: Variable | string, words: Formula, threads: Formula, zeroed: boolean): number => {
    const index = (slots.get(key) ?? parameterCount + scratch.length) - parameterCount;
    const most = scratch[index] ? operation('max', words, scratch[index].words) : words;
    scratch[index] = { words: asStored(most), threads: asStored(threads), zeroed };
    slots.set(key, parameterCount + index);
    return parameterCount + index;
  };
  const invocations = formulaOf(threadsIn(kernel.workgroupSize ?? [1, 1, 1]));
  if (cut.polled.size > 0) reserve(flag, 1, ALL_THREADS, false);
  for (const array of kernel.shared)
    reserve(array, operation('*', lengthFormula(array.type), strideInWords(memberType(array.type))), invocations, true);
  for (const buffer of saved.buffers) reserve(buffer, strideInWords(memberType(buffer.type)), 1, true);
  const arrays = saved.partsOf();
  for (const { captured, fetched, parts } of arrays)
    slots.set(fetched, reserve(captured, operation('*', parts, MAX_CAPTURED_WORDS), 1, true));
  if (someStatement(marked.body, needsAnswer)) reserve(answers, 1, 1, false);
  if (log) {
    reserve(log.answers, 1, 1, false);
    slots.set(log.count, reserve(log.lines, log.wordsInLine * (log.mostLines + 1), ALL_THREADS, true));
  }

  const context: PlanContext = {
    extended,
    marker,
    saved,
    order: orderOf(extended, numbering),
    scratch: [
      ...saved.buffers,
      flag,
      answers,
      ...arrays.flatMap(({ captured, fetched }) => [captured, fetched]),
      ...(log ? [log.count, log.lines] : []),
    ],
    slotOf: (memory) => slots.get(memory)!,
    recordSlot: (part, words, vertices) =>
      vertices
        ? reserve(`lines ${part}`, words * vertices, ALL_THREADS, false)
        : reserve(`records ${part}`, words, 1, false),
  };
  let { uniformSize } = described;
  const compile = (phase: Phase): CompiledPhase => {
    const { uniformSize: size, ...compiled } = compilePhase(phase, context);
    uniformSize = Math.max(uniformSize, size);
    return compiled;
  };
  const phases = [...cut.phases.values()].map(compile);
  const poll = cut.polled.size > 0 ? compile(pollingPhase(cut, flag)) : undefined;
  const isStraight = cut.schedule.every((s) => s.kind === 'barrier' || (s.kind === 'block' && cut.phases.has(s.label)));
  return {
    applies: numbering && hostScript(kernel, described, matchesLaunch(kernel, numbering)),
    schedule: isStraight ? undefined : scheduleScript(kernel, described, cut),
    scratch,
    phases,
    poll,
    log: log && { slot: slots.get(log.lines)!, wordsInLine: log.wordsInLine },
    uniformSize,
    choices: choicesOf(marked, flushed, cut, marker),
  };
}

function orderOf({ kernel }: Extended, numbering?: Numbering): Order {
  if (countsByWorkgroup(kernel)) return 'workgroups';
  return numbering && axesOf(numbering) === 1 ? 'line' : 'rows';
}

function pollingPhase({ waiting }: Cut, flag: Variable): Phase {
  const { span } = flag;
  const raise = storeTo(elementAt(flag, 0), literal('u32', 1), span);
  const body = [when(binary('==', read(waiting!), int(0)), [raise], span)];
  return { body, span, common: [], restores: [waiting!], saves: [] };
}
