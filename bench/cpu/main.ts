// The CPU backend beside hand-written loops, which compute in doubles and check no bounds, and beside the peers.
// Each run takes about a millisecond: the data stays in the cache, and the least time is one that nothing interrupted.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { check } from '../../samples/check.js';
import type { Row } from '../harness.js';
import { tableOf } from '../table.js';
import { vectorAddition } from './add.js';
import { bouncingParticles } from './bounce.js';
import { curlParticles } from './curl.js';
import { nBody } from './nbody.js';
import { reduction } from './reduction.js';
import type { Prepare, Work } from './work.js';

const TARGET = 1.3;
const { values } = parseArgs({
  options: { rounds: { type: 'string', default: '300' }, 'no-peers': { type: 'boolean' } },
});

/** Checks one run against the hand-written loop. Gives what times another, in nanoseconds a step. */
function stopwatch(work: Work, name: string, prepare: Prepare, count: number): () => number {
  const [entry, right] = [prepare(count), work.handWritten(count)];
  entry.run();
  right.run();
  check(`${work.name}, ${name}`, entry.output(), right.output(), work.tolerance);
  return () => {
    const start = performance.now();
    entry.run();
    return ((performance.now() - start) * 1e6) / (work.steps?.(count) ?? count);
  };
}

/** The least time of each, taken in turns. */
function fastest(stopwatches: readonly (() => number)[], rounds: number): number[] {
  const times = Array.from({ length: rounds }, () => stopwatches.map((time) => time()));
  return stopwatches.map((_, k) => Math.min(...times.map((round) => round[k])));
}

const works = [vectorAddition, bouncingParticles, curlParticles, nBody, reduction];
const results = works.map((work) => {
  const pair = (['ours', 'handWritten'] as const).map((name) => stopwatch(work, name, work[name], work.count));
  return fastest(pair, Number(values.rounds));
});

// The peers come last, since their garbage would disturb the others.
const rows = works.flatMap((work, k): Row[] => {
  const [ours, byHand] = results[k];
  const row = (against: string, time: number, atMost?: number): Row => ({
    work: work.name,
    milliseconds: ours,
    against,
    againstMilliseconds: time,
    atMost,
  });
  const peers = [
    ['gpu.js, cpu', work.gpuJs?.('cpu'), work.count],
    ['gpu.js, webasm', work.gpuJs?.('webasm'), work.count],
    ['TypeGPU, simulate', work.typeGpu, work.smallCount],
  ] as const;
  const peerRows = peers.flatMap(([name, prepare, count]) =>
    prepare && !values['no-peers'] ? [row(name, fastest([stopwatch(work, name, prepare, count)], 20)[0])] : [],
  );
  return [row('hand-written', byHand, TARGET), ...peerRows];
});

console.log(
  `${cpus()[0].model}, Node ${process.versions.node}, one thread\n\n${tableOf(rows).replaceAll('| ms ', '| ns ')}`,
);
