// Spreads a suite's cases over processes. Making data and pipelines takes the host far longer than timing takes the GPU,
// so all processes prepare at once, and then take turns to time.
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';

/** Makes a case and checks its results. What it gives times the case, and frees it. */
export type Prepare<Result> = (index: number) => Promise<() => Promise<Result>>;

type Order = { readonly prepare: number } | 'time';

const IS_WORKER = 'TYPEKERNEL_BENCH_WORKER';
/** For the drivers' own threads to finish compiling. */
const SETTLING_MILLISECONDS = 700;

/** The results, in order. With more than one job, this script is started again for each, with the `suite` alone. */
export async function measureAll<Result>(
  { suite, count, jobs, small }: { suite: string; count: number; jobs: number; small: boolean },
  prepare: Prepare<Result>,
): Promise<Result[]> {
  if (process.env[IS_WORKER]) return serve(prepare);
  const results: Result[] = [];
  if (jobs === 1) {
    for (let index = 0; index < count; index++) results.push(await (await prepare(index))());
    return results;
  }
  const workers = Array.from({ length: jobs }, () =>
    fork(process.argv[1], [suite, ...(small ? ['--small'] : [])], {
      env: { ...process.env, [IS_WORKER]: '1' },
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    }),
  );
  try {
    let next = 0;
    await Promise.all(
      workers.map(async (worker) => {
        await answerOf(worker);
        while (next < count) await ask(worker, { prepare: next++ });
      }),
    );
    await setTimeout(SETTLING_MILLISECONDS);
    for (const worker of workers)
      for (const [index, result] of await ask<[number, Result][]>(worker, 'time')) results[index] = result;
    return results;
  } finally {
    for (const worker of workers) worker.kill();
  }
}

function ask<Answer>(worker: ChildProcess, order: Order): Promise<Answer> {
  worker.send(order);
  return answerOf(worker);
}

const answerOf = <Answer>(worker: ChildProcess): Promise<Answer> =>
  new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error('A worker process ended early'));
    worker.once('exit', fail).once('message', (answer) => {
      worker.off('exit', fail);
      resolve(answer as Answer);
    });
  });

async function serve<Result>(prepare: Prepare<Result>): Promise<never> {
  const timers = new Map<number, () => Promise<Result>>();
  process.once('disconnect', () => process.exit(1));
  for (let answer: [number, Result][] = []; ;) {
    process.send!(answer);
    const [order] = (await once(process, 'message')) as [Order];
    answer = [];
    if (order !== 'time') timers.set(order.prepare, await prepare(order.prepare));
    else for (const [index, time] of timers) answer.push([index, await time()]);
  }
}
