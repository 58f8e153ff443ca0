// Asks the checked CPU, with the options that a user gets by default, on which threads it has something to say.
import { CheckError, createDevice } from 'typekernel';
import type { CompiledKernel } from '../../../runtime/core/format.js';
import { readResults } from '../../conformance/case.js';
import { isOutput } from '../oracle.js';
import type { Program } from '../programs.js';
import { caseOf } from '../trial.js';
import { onlyFor } from './program.js';

/** A kernel throws these where JavaScript goes on. */
const PAST_A_LIMIT = /arrayCapacity|would leave a hole|of no integers/;

async function isReported(kernel: CompiledKernel, { threads, args }: Program, active: readonly number[]) {
  let logged = false;
  const device = await createDevice({ backend: 'cpu', check: true, log: () => (logged = true) });
  try {
    // Any read brings out the findings, but a throw only that of a buffer which the kernel stores to.
    const expect = Object.fromEntries(args.flatMap((arg, k) => (isOutput(arg) ? [[k, []]] : [])));
    await readResults(device, caseOf(kernel, { threads, args: onlyFor(args, active), expect }));
    return logged;
  } catch (error) {
    if (error instanceof CheckError || PAST_A_LIMIT.test(String(error))) return true;
    if ((error as { code?: string }).code === 'thrown') return logged;
    throw error;
  } finally {
    device.dispose();
  }
}

/** A report excuses only the thread that it is about, since a user with the others' inputs would not get it. */
export async function unreported(
  kernel: CompiledKernel,
  program: Program,
  threads: readonly number[],
): Promise<number[]> {
  if (!(await isReported(kernel, program, threads))) return [...threads];
  const silent: number[] = [];
  for (const thread of threads) if (!(await isReported(kernel, program, [thread]))) silent.push(thread);
  return silent;
}
