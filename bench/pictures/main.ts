// Times the upload of a 1080p video frame in Chromium. With --hardware it asks for the real GPU, not SwiftShader.
import { parseArgs } from 'node:util';
import { bundle, openModule } from '../../test/support/browser/page.js';
import { processorClock } from '../processor-clock.js';

const [ROUNDS, FRAMES] = [5, 3];

const { values } = parseArgs({ options: { hardware: { type: 'boolean' } } });
const browser = await openModule(await bundle('bench/pictures/page.ts'), values);
const processorTime = await processorClock(browser);

/** Milliseconds a frame, by the wall clock and of the processor. */
async function timeOf(kind: string, way: string): Promise<number[]> {
  await browser.call('makeFrames', kind, FRAMES);
  const before = await processorTime();
  const wall = await browser.call<number>('time', way);
  return [wall / FRAMES, ((await processorTime()) - before) / FRAMES];
}

const median = (numbers: number[]): string => numbers.toSorted((a, b) => a - b)[ROUNDS >> 1].toFixed(2);

try {
  console.log('| Backend | Frame | ms | × raw API | Processor ms | × raw API |\n|---|---|---|---|---|---|');
  for (const backend of ['webgpu', 'webgl2']) {
    await browser.call('start', backend);
    for (const kind of await browser.call<string[]>('kinds')) {
      const rounds: [raw: number[], ours: number[]][] = [];
      while (rounds.length < ROUNDS) rounds.push([await timeOf(kind, 'raw'), await timeOf(kind, 'ours')]);
      await browser.call('check');
      const cells = [0, 1].flatMap((clock) => [
        median(rounds.map(([, ours]) => ours[clock])),
        median(rounds.map(([raw, ours]) => ours[clock] / raw[clock])),
      ]);
      console.log(`| ${[backend, kind, ...cells].join(' | ')} |`);
    }
  }
} finally {
  await browser.close();
}
