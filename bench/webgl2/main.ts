// Times a step of 500,000 particles on WebGL2 in Chromium. With --hardware it asks for the real GPU, not SwiftShader.
import { parseArgs } from 'node:util';
import { bundle, openModule } from '../../test/support/browser/page.js';
import { processorClock } from '../processor-clock.js';

const { values } = parseArgs({
  options: {
    hardware: { type: 'boolean' },
    rounds: { type: 'string', default: '9' },
    steps: { type: 'string', default: '10' },
    work: { type: 'string', multiple: true, default: ['fall', 'curl'] },
  },
});
const steps = Number(values.steps);
const source = `
  import { start } from './bench/webgl2/page.ts';
  import { gpuJs, three } from './bench/webgl2/peers.js';
  export { renderer, time } from './bench/webgl2/page.ts';
  export const startAll = (work) => start(work, { 'three.js': three, 'gpu.js': gpuJs });`;
const browser = await openModule(await bundle({ source }), values);
const processorTime = await processorClock(browser);

const median = (numbers: number[]): number => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

try {
  console.log(`${await browser.call('renderer')}\n`);
  console.log('| Step | Version | ms | × by hand | Processor ms | × by hand |\n|---|---|---|---|---|---|');
  for (const work of values.work) {
    const names = await browser.call<string[]>('startAll', work);
    const times = names.map(() => [[], []] as number[][]);
    for (let round = 0; round < Number(values.rounds); round++) {
      for (const [index, name] of names.entries()) {
        const before = await processorTime();
        times[index][0].push((await browser.call<number>('time', name, round, steps)) / steps);
        times[index][1].push(((await processorTime()) - before) / steps);
      }
    }
    names.forEach((name, index) => {
      const cells = times[index].flatMap((rounds, clock) => [
        median(rounds).toFixed(1),
        median(rounds.map((time, round) => time / times[0][clock][round])).toFixed(2),
      ]);
      console.log(`| ${[work, name, ...cells].join(' | ')} |`);
    });
  }
} finally {
  await browser.close();
}
