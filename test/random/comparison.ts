// Compiles programs, and compares what each runner makes of them with plain JavaScript.
import fc from 'fast-check';
import { Compiler, pipelineOptions, type CompiledFile } from '../../compiler/compiler.js';
import type { Diagnostic } from '../../compiler/diagnostics/diagnostic.js';
import { PROBLEMS } from '../../compiler/diagnostics/problems.js';
import { memoryFileSystem } from '../../compiler/front/workspace/file-system.js';
import type { Kernel } from '../../compiler/ir/nodes.js';
import { emitKernel, type EmittedKernel } from '../../compiler/pipeline.js';
import { disk, packageDirectory } from '../../compiler/tools/disk.js';
import { onlyFor, withInputs } from './javascript/program.js';
import { unreported } from './javascript/reports.js';
import { trace } from './javascript/trace.js';
import { runAsJavaScript } from './oracle.js';
import { KINDS, type Kind, type Program } from './programs.js';
import { kernelText, RUNNERS, type Runner, type RunnerName, type Session } from './runners.js';
import { evaluateKernel, type Trial } from './trial.js';

export interface Outcome {
  /**
   * `rejected`: a compile error that the program does not deserve. `refused`: one that it may, or the target cannot run
   * it. `reported`: the checked CPU reported on some threads, and the others agreed.
   */
  readonly status: 'agreed' | 'refused' | 'warned' | 'reported' | 'inapplicable' | 'rejected' | 'failed';
  /** A diagnostic's code, or the kind of failure. */
  readonly cause?: string;
  readonly detail?: string;
}

interface Built {
  readonly kernel: Kernel;
  /** By target and options, since runners share them. */
  readonly builds: Map<string, { emitted?: EmittedKernel; errors: Diagnostic[] }>;
}

export type Prepared = {
  readonly program: Program;
  /** What became of the threads of a program that ignores the rules. */
  readonly threads?: { readonly compared: number; readonly reported: number; readonly undecided: number };
} & ({ readonly settled: Outcome } | (Built & { readonly trial: Trial }));

export const isFault = ({ status }: Outcome): boolean => status === 'rejected' || status === 'failed';

/** Program number `n` is the same in every run, so its number is all that it takes to repeat a fault. */
export const programNumber = (seed: number, kind: Kind = 'programs'): Program =>
  fc.sample(KINDS[kind], { seed, numRuns: 1, unbiased: true })[0];

/** Where the programs find the repository's own packages. */
const ROOT = `${packageDirectory}/test/random`;
const compiler = new Compiler({ rootDirectory: ROOT, packageDirectory });

/** Takes all the programs through the front end at once. */
export async function prepare(batch: readonly Program[]): Promise<Prepared[]> {
  const files = new Map(batch.map(({ source }, k) => [`${ROOT}/${k}.kernel.ts`, source]));
  const compiled = compiler.compile(
    [...files.keys()],
    memoryFileSystem(files, disk),
    await pipelineOptions({ targets: [] }),
  );
  const prepared: Prepared[] = [];
  for (const [k, program] of batch.entries()) {
    // Dropping a declaration or a label, as shrinking does, can leave a program that JavaScript cannot run.
    const broken = (error: unknown): Prepared => ({
      program,
      settled: { status: 'failed', cause: 'no right answer', detail: String(error) },
    });
    prepared.push(await prepareOne(program, compiled[k]).catch(broken));
  }
  return prepared;
}

async function prepareOne(program: Program, { kernels, diagnostics, warnings }: CompiledFile): Promise<Prepared> {
  const { ignoresRules, threads, args } = program;
  if (diagnostics.length > 0) {
    const undeserved = diagnostics.find(
      ({ code, span }) => !ignoresRules || code === PROBLEMS.internal.code || span.end === 0,
    );
    return { program, settled: undeserved ? outcomeOf('rejected', undeserved) : outcomeOf('refused', diagnostics[0]) };
  }
  const built: Built = { kernel: kernels[0].kernel, builds: new Map() };
  if (!ignoresRules) return { ...built, program, trial: { threads, args, expect: runAsJavaScript(program) } };
  if (warnings.length > 0) return { program, settled: outcomeOf('warned', warnings[0]) };

  const { emitted, errors } = await buildFor(RUNNERS.checked, built);
  if (!emitted) return { program, settled: outcomeOf('rejected', errors[0]) };
  const { decided, throwing, bounds } = trace(program);
  const checked = evaluateKernel(kernelText(emitted));
  const compared = await unreported(checked, program, decided);
  const throwers = await unreported(checked, program, throwing.slice(0, 1));
  const counts = {
    compared: compared.length,
    reported: decided.length - compared.length,
    undecided: threads[0] - decided.length - throwing.length,
  };
  if (decided.length + throwing.length === 0) return { program, threads: counts, settled: { status: 'inapplicable' } };
  const narrowed = { ...program, args: onlyFor(args, compared) };
  const trial = {
    threads,
    args: narrowed.args,
    expect: runAsJavaScript(narrowed),
    bounds,
    throwing: throwers.map((thread) => onlyFor(args, [...compared, thread])),
  };
  return { ...built, program, threads: counts, trial };
}

function outcomeOf(status: Outcome['status'], { code, message, span }: Diagnostic): Outcome {
  return {
    status,
    cause: code,
    detail: `${message}\nat: ${span.source.text.slice(span.start, span.end).slice(0, 200)}`,
  };
}

async function buildFor({ target, optimize }: Runner, { kernel, builds }: Built) {
  const key = `${target} ${optimize}`;
  if (!builds.has(key)) {
    const errors: Diagnostic[] = [];
    builds.set(key, {
      emitted: emitKernel(kernel, await pipelineOptions({ targets: [target], optimize }), errors),
      errors,
    });
  }
  return builds.get(key)!;
}

export async function compare(name: RunnerName, session: Session, prepared: Prepared): Promise<Outcome> {
  if ('settled' in prepared) return prepared.settled;
  const { emitted, errors } = await buildFor(RUNNERS[name], prepared);
  if (!emitted) return outcomeOf('rejected', errors[0]);
  const refusal = emitted.refusals.get(RUNNERS[name].target);
  if (refusal) return outcomeOf('refused', refusal);
  try {
    if ((await session.run(emitted, prepared.trial)) === false) return { status: 'inapplicable' };
    return { status: prepared.threads?.reported ? 'reported' : 'agreed' };
  } catch (error) {
    const detail = String(error);
    if (!detail.includes('wrong results')) return { status: 'failed', cause: 'error', detail };
    const { program } = prepared;
    return {
      status: 'failed',
      cause: 'wrong results',
      detail: program.ignoresRules ? withInputs(program, detail) : detail,
    };
  }
}

/** The smallest program found within the time that still has the fault, and how it shows. */
export async function shrink(name: RunnerName, session: Session, program: Program, fault: Outcome, seconds: number) {
  let smallest = { program, outcome: fault };
  const property = fc.asyncProperty(KINDS.programs, async (candidate) => {
    const [prepared] = await prepare([candidate]);
    const outcome = await compare(name, session, prepared);
    if (outcome.cause !== fault.cause) return true;
    smallest = { program: candidate, outcome };
    return false;
  });
  await fc.check(property, { examples: [[program]], numRuns: 1, skipAllAfterTimeLimit: seconds * 1000 });
  return smallest;
}
