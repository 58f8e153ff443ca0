import type { KernelInterface } from '../../../runtime/core/format.js';
import type { Phase, Webgl2Program } from '../../../runtime/webgl2/program.js';
import type { TargetOutput } from '../target.js';
import type { CompiledPlan } from './plan.js';

/** The shader files, and the reflection data that docs/backends.md describes. */
export function reflect(
  { parameters }: KernelInterface,
  layout: Omit<Webgl2Program, 'plans'>,
  plans: readonly CompiledPlan[],
): Omit<TargetOutput, 'program'> {
  const files: { suffix: string; text: string }[] = [];
  const memoryAt = (slot: number): object =>
    slot < parameters.length ? { parameter: parameters[slot].name } : { scratch: slot - parameters.length };

  const described = plans.map(({ applies, schedule, scratch, phases, poll, log, choices }, index) => {
    let count = 0;
    const describePhase = ({ streams, textures, passes, scatters, vertices }: Phase): object => ({
      vertices,
      attributes: streams.flatMap(({ slot, words, location }) =>
        location === undefined ? [] : { ...memoryAt(slot), words, location },
      ),
      samplers: textures.map((slot, unit) => ({ ...memoryAt(slot), name: `memory${unit}` })),
      passes: passes.map(({ code, varyings, outputs }) => {
        const suffix = `${index > 0 ? '.fallback' : ''}${++count > 1 ? `.${count}` : ''}.vert`;
        files.push({ suffix, text: code });
        const captures = outputs.map((output) => ({
          ...memoryAt(streams[output].slot),
          words: streams[output].words,
          ...(streams[output].parts && { parts: streams[output].parts }),
        }));
        return { suffix, varyings, mode: outputs.length > 1 ? 'separate' : 'interleaved', captures };
      }),
      scatters: scatters.map(({ slot, answers, ...scatter }) => ({
        ...memoryAt(slot),
        ...scatter,
        ...(answers !== undefined && { answers: memoryAt(answers) }),
      })),
    });
    return {
      choices,
      applies,
      schedule,
      scratch,
      phases: phases.map(describePhase),
      poll: poll && describePhase(poll),
      log: log && { ...memoryAt(log.slot), wordsInLine: log.wordsInLine },
    };
  });

  const [slowest] = plans[0].choices;
  const reason = slowest ? `${slowest.reason} (line ${slowest.line})` : 'the kernel writes nothing';
  return {
    files,
    reflection: { method: slowest?.method ?? 'transform-feedback', reason, uniforms: layout, plans: described },
  };
}
