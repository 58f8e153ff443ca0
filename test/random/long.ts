// A long run of random kernels: npm run script test/random/long.ts -- --from 0 --count 5000
import { parseArgs } from 'node:util';
import { compare, isFault, prepare, programNumber, shrink } from './comparison.js';
import type { Kind } from './programs.js';
import { RUNNERS, type RunnerName } from './runners.js';

const BATCH = 25;

const { values } = parseArgs({
  options: {
    from: { type: 'string', default: '0' },
    count: { type: 'string', default: '1000' },
    // Or `formulas`.
    kind: { type: 'string', default: 'programs' },
    on: { type: 'string', default: Object.keys(RUNNERS).join() },
    // Seconds to spend on shrinking each fault.
    shrink: { type: 'string', default: '0' },
  },
});
const [from, end] = [Number(values.from), Number(values.from) + Number(values.count)];
const names = values.on.split(',') as RunnerName[];
const sessions = await Promise.all(names.map((name) => RUNNERS[name].open()));
const tally = Object.fromEntries(names.map((name) => [name, {} as Record<string, number>]));

for (let first = from; first < end; first += BATCH) {
  const numbers = Array.from({ length: Math.min(BATCH, end - first) }, (_, k) => first + k);
  const batch = await prepare(numbers.map((number) => programNumber(number, values.kind as Kind)));
  for (const [position, prepared] of batch.entries()) {
    let reported: string | undefined;
    for (const [k, name] of names.entries()) {
      const outcome = await compare(name, sessions[k], prepared);
      const counted = outcome.status === 'refused' ? `refused ${outcome.cause}` : outcome.status;
      tally[name][counted] = (tally[name][counted] ?? 0) + 1;
      if (!isFault(outcome)) continue;
      process.exitCode = 1;
      console.log(`program ${numbers[position]} on ${name}: ${outcome.status}, ${outcome.cause}`);
      if (reported === outcome.cause) continue;
      reported = outcome.cause;
      const seconds = Number(values.shrink);
      const smallest = seconds > 0 ? await shrink(name, sessions[k], prepared.program, outcome, seconds) : undefined;
      console.log(`${(smallest?.outcome ?? outcome).detail?.slice(0, 600)}\n${smallest?.program.source ?? ''}`);
    }
  }
  console.log(`programs ${from} to ${numbers.at(-1)}: ${JSON.stringify(tally)}`);
}
for (const session of sessions) await session.close();
