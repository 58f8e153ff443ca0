import type { KernelInterface } from '../../../runtime/core/format.js';
import type { Webgl2Program } from '../../../runtime/webgl2/program.js';
import { interfaceOf } from '../../analysis/interface.js';
import { I32 } from '../../ir/types.js';
import { removeDeadCode } from '../../passes/optimise/dead-code.js';
import { packMemory } from '../../passes/lower/packed/index.js';
import { OPTIMISE } from '../../passes/optimise/index.js';
import { runPasses } from '../../passes/run.js';
import type { Target } from '../target.js';
import { extendArguments, type Extended } from './arguments.js';
import { compileFragments, type CompiledFragments } from './fragments/index.js';
import { splitLargeAccesses } from './large-accesses.js';
import { numberLogs } from './logs.js';
import { findNumbering } from './own-indices.js';
import { compilePlan, type CompiledPlan } from './plan.js';
import { reflect } from './reflection.js';
import { assertRunnable } from './refusals.js';

export const webgl2: Target = {
  name: 'webgl2',
  cites: 'lines',
  emit(source, described, { optimize }) {
    assertRunnable(source);
    const prepared = runPasses(source, [
      numberLogs,
      removeDeadCode,
      ...(optimize ? OPTIMISE : []),
      packMemory({ forWebgl2: true }),
      splitLargeAccesses,
    ]);
    const extended = extendArguments(prepared);
    // Only the launch can tell whether an index is the thread's own, so a plan that assumes nothing comes last.
    const numbering = findNumbering(extended.kernel);
    const plans = [...(numbering ? [numbering] : []), undefined].map((assumed) =>
      compilePlan(extended, described.parameters.length, assumed),
    );
    const layout = uniformLayout(extended, plans);
    const fragments = compileFragments(prepared, extended);
    const wrappers = [...wrappersFor(plans[0]), ...(fragments ? ['withWebgl2Fragments'] : [])];
    const program = { code: programScript(layout, plans, fragments), mappings: [], wrappers };
    return { ...reflect(described, layout, plans), program };
  },
};

function wrappersFor({ phases, log }: CompiledPlan): string[] {
  const hasRequests = phases.some(({ scatters }) => scatters.some(({ answers }) => answers !== undefined));
  return [...(hasRequests ? ['withWebgl2Requests'] : []), ...(log ? ['withWebgl2Logs'] : [])];
}

export type UniformLayout = Omit<Webgl2Program, 'plans' | 'fragments'>;

function uniformLayout({ kernel, firstThread, images }: Extended, plans: readonly CompiledPlan[]): UniformLayout {
  const value = { name: 'value', type: I32, space: 'uniform', span: kernel.span } as const;
  const parameters = [...kernel.parameters, value];
  const described: KernelInterface = interfaceOf({ ...kernel, parameters, body: [] });
  const wordOf = (uniform: (typeof parameters)[number]): number => {
    const parameter = described.parameters[parameters.indexOf(uniform)];
    return 'offset' in parameter ? parameter.offset / 4 : NaN;
  };
  return {
    uniformWords: Math.max(...plans.map(({ uniformSize }) => uniformSize)) / 4,
    batchWord: wordOf(firstThread),
    imageWords: Object.fromEntries([...images].map(([image, { size }]) => [parameters.indexOf(image), wordOf(size)])),
    valuesWord: wordOf(value),
  };
}

function programScript(layout: UniformLayout, plans: readonly CompiledPlan[], fragments?: CompiledFragments): string {
  const members = (data: object): string => JSON.stringify(data).slice(1, -1);
  const scripts = plans.map(({ applies, schedule, scratch, phases, poll, log }) => {
    const functions = Object.entries({ applies, schedule }).flatMap(([key, code]) => (code ? `${key}: ${code}, ` : []));
    return `{ ${functions.join('')}${members({ scratch, phases, poll, log })} }`;
  });
  const { applies, ...shader } = { ...fragments };
  const second = fragments ? `, fragments: { applies: ${applies}, ${members(shader)} }` : '';
  return `{ ${members(layout)}, plans: [${scripts.join(', ')}]${second} }`;
}
