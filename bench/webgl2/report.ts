import { parseArgs } from 'node:util';
import type { Contest } from './page.js';

export const { values: options } = parseArgs({
  options: {
    hardware: { type: 'boolean' },
    rounds: { type: 'string', default: '9' },
    steps: { type: 'string', default: '10' },
    work: { type: 'string', multiple: true, default: ['fall', 'curl', 'stencil', 'blur'] },
  },
});

const median = (numbers: number[]): number => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

type Remote<T> = {
  [K in keyof T]: T[K] extends (...args: infer A) => infer R ? (...args: A) => R | Promise<Awaited<R>> : never;
};

/** Versions take turns, and each ratio is to the faster hand-written one in the same round. */
export async function report(contest: Remote<Contest>): Promise<void> {
  console.log(`${await contest.renderer()}\n`);
  console.log('| Work | Version | ms | × the faster by hand | ms in the call |\n|---|---|---|---|---|');
  for (const work of options.work) {
    const names = await contest.start(work);
    const rounds: number[][][] = [];
    while (rounds.length < Number(options.rounds)) {
      const times = [];
      for (const name of names) times.push(await contest.time(name, Number(options.steps)));
      rounds.push(times);
    }
    const fastest = (times: number[][]): number =>
      Math.min(...times.filter((_, k) => names[k].startsWith('hand-written')).map(([whole]) => whole));
    names.forEach((name, k) => {
      const [whole, call] = [0, 1].map((clock) => median(rounds.map((times) => times[k][clock])).toPrecision(3));
      const ratio = median(rounds.map((times) => times[k][0] / fastest(times))).toFixed(2);
      console.log(`| ${[work, name, whole, ratio, call].join(' | ')} |`);
    });
  }
}
