// Compiles programs, and compares what each runner makes of them with plain JavaScript.
import fc from 'fast-check';
import { Compiler, pipelineOptions } from '../../compiler/compiler.js';
import type { Diagnostic } from '../../compiler/diagnostics/diagnostic.js';
import { memoryFileSystem } from '../../compiler/front/workspace/file-system.js';
import type { Kernel } from '../../compiler/ir/nodes.js';
import { emitKernel, type EmittedKernel } from '../../compiler/pipeline.js';
import { disk, packageDirectory } from '../../compiler/tools/disk.js';
import { runAsJavaScript } from './oracle.js';
import { KINDS, type Kind, type Program } from './programs.js';
import { RUNNERS, type RunnerName, type Session } from './runners.js';
import type { Trial } from './trial.js';

export interface Outcome {
  /** `rejected`: a compile error, which no generated program deserves. `refused`: the target cannot run it. */
  readonly status: 'agreed' | 'refused' | 'inapplicable' | 'rejected' | 'failed';
  /** A diagnostic's code, or the kind of failure. */
  readonly cause?: string;
  readonly detail?: string;
}

export interface Prepared {
  readonly program: Program;
  readonly trial: Trial;
  readonly kernel?: Kernel;
  readonly diagnostics: readonly Diagnostic[];
  /** By target and options, since runners share them. */
  readonly builds: Map<string, { emitted?: EmittedKernel; errors: Diagnostic[] }>;
}

export const isFault = ({ status }: Outcome): boolean => status === 'rejected' || status === 'failed';

/** Program number `n` is the same in every run, so its number is all that it takes to repeat a fault. */
export const programNumber = (seed: number, kind: Kind = 'programs'): Program =>
  fc.sample(KINDS[kind], { seed, numRuns: 1, unbiased: true })[0];

const compiler = new Compiler({ rootDirectory: '/random', packageDirectory });

/** Takes all the programs through the front end at once. */
export async function prepare(batch: readonly Program[]): Promise<Prepared[]> {
  const files = new Map(batch.map(({ source }, k) => [`/random/${k}.kernel.ts`, source]));
  const compiled = compiler.compile(
    [...files.keys()],
    memoryFileSystem(files, disk),
    await pipelineOptions({ targets: [] }),
  );
  return batch.map((program, k) => ({
    program,
    trial: { threads: program.threads, args: program.args, expect: runAsJavaScript(program) },
    kernel: compiled[k].kernels[0]?.kernel,
    diagnostics: compiled[k].diagnostics,
    builds: new Map(),
  }));
}

function outcomeOf(status: Outcome['status'], { code, message, span }: Diagnostic): Outcome {
  return {
    status,
    cause: code,
    detail: `${message}\nat: ${span.source.text.slice(span.start, span.end).slice(0, 200)}`,
  };
}

export async function compare(name: RunnerName, session: Session, prepared: Prepared): Promise<Outcome> {
  const { kernel, diagnostics, builds, trial } = prepared;
  if (!kernel || diagnostics.length > 0) return outcomeOf('rejected', diagnostics[0]);
  const { target, optimize } = RUNNERS[name];
  const key = `${target} ${optimize}`;
  if (!builds.has(key)) {
    const errors: Diagnostic[] = [];
    builds.set(key, {
      emitted: emitKernel(kernel, await pipelineOptions({ targets: [target], optimize }), errors),
      errors,
    });
  }
  const { emitted, errors } = builds.get(key)!;
  if (!emitted) return outcomeOf('rejected', errors[0]);
  const refusal = emitted.refusals.get(target);
  if (refusal) return outcomeOf('refused', refusal);
  try {
    return { status: (await session.run(emitted, trial)) === false ? 'inapplicable' : 'agreed' };
  } catch (error) {
    const detail = String(error);
    return { status: 'failed', cause: detail.includes('wrong results') ? 'wrong results' : 'error', detail };
  }
}

/** The smallest program found within the time that still has the fault, and how it shows. */
export async function shrink(name: RunnerName, session: Session, program: Program, fault: Outcome, seconds: number) {
  let smallest = { program, outcome: fault };
  const property = fc.asyncProperty(KINDS.programs, async (candidate) => {
    // Dropping a declaration or a label can leave a program that JavaScript cannot run.
    const [prepared] = await prepare([candidate]).catch(() => []);
    const outcome = prepared && (await compare(name, session, prepared));
    if (outcome?.cause !== fault.cause) return true;
    smallest = { program: candidate, outcome };
    return false;
  });
  await fc.check(property, { examples: [[program]], numRuns: 1, skipAllAfterTimeLimit: seconds * 1000 });
  return smallest;
}
