// A long run of random kernels: npm run script test/random/long.ts -- --from 0 --count 5000
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { compare, isFault, prepare, programNumber, shrink } from './comparison.js';
import { KINDS, type Kind } from './programs.js';
import { RUNNERS, type RunnerName } from './runners.js';
import { addTo, tallyText, type Tally } from './tally.js';

/** One TypeScript program and checker serve a whole batch. */
const BATCH = 100;

const { values } = parseArgs({
  options: {
    from: { type: 'string', default: '0' },
    count: { type: 'string', default: '1000' },
    // One of `KINDS`.
    kind: { type: 'string', default: 'programs' },
    on: { type: 'string', default: process.env.DEFAULT_RUNNERS ?? Object.keys(RUNNERS).join() },
    // Seconds to spend on shrinking each fault.
    shrink: { type: 'string', default: '0' },
    // Processes to split the range over.
    jobs: { type: 'string', default: '1' },
  },
});

function wholeNumber(option: 'from' | 'count' | 'shrink' | 'jobs', least: number): number {
  const number = Number(values[option]);
  if (Number.isInteger(number) && number >= least) return number;
  throw new RangeError(`--${option} takes a whole number from ${least} up, not "${values[option]}"`);
}

function keyOf<T extends object>(table: T, key: string): keyof T {
  if (Object.hasOwn(table, key)) return key as keyof T;
  throw new RangeError(`"${key}" is none of ${Object.keys(table).join(', ')}`);
}

const [from, count, seconds] = [wholeNumber('from', 0), wholeNumber('count', 1), wholeNumber('shrink', 0)];
const jobs = Math.min(wholeNumber('jobs', 1), count);
const kind: Kind = keyOf(KINDS, values.kind);
const names: RunnerName[] = values.on.split(',').map((name) => keyOf(RUNNERS, name));

interface Progress {
  readonly programs: number;
  readonly tally: Tally;
  readonly devices: readonly string[];
}

async function runHere(report: (progress: Progress) => unknown): Promise<void> {
  const sessions = await Promise.all(names.map((name) => RUNNERS[name].open()));
  const devices = sessions.flatMap(({ device }, k) => (device ? [`${names[k]} ran on ${device}`] : []));
  for (let first = from; first < from + count; first += BATCH) {
    const numbers = Array.from({ length: Math.min(BATCH, from + count - first) }, (_, k) => first + k);
    const batch = await prepare(numbers.map((number) => programNumber(number, kind)));
    const tally: Tally = {};
    for (const [position, prepared] of batch.entries()) {
      if (prepared.threads) addTo(tally, { threads: prepared.threads });
      let shown: string | undefined;
      for (const [k, name] of names.entries()) {
        const outcome = await compare(name, sessions[k], prepared);
        const { status, cause } = outcome;
        addTo(tally, { [name]: { [cause && !isFault(outcome) ? `${status} ${cause}` : status]: 1 } });
        if (!isFault(outcome)) continue;
        process.exitCode = 1;
        const lines = [`program ${numbers[position]} on ${name}: ${status}, ${cause}`];
        if (shown !== cause) {
          const smallest = seconds ? await shrink(name, sessions[k], prepared.program, outcome, seconds) : undefined;
          lines.push(`${(smallest?.outcome ?? outcome).detail?.slice(0, 600)}`, smallest?.program.source ?? '');
        }
        shown = cause;
        // In one piece, since other jobs print too.
        console.log(lines.join('\n'));
      }
    }
    await report({ programs: numbers.length, tally, devices });
  }
  for (const session of sessions) await session.close();
}

async function runInJob(job: number, report: (progress: Progress) => void): Promise<void> {
  const [first, end] = [job, job + 1].map((k) => from + Math.floor((count * k) / jobs));
  const range = ['--from', String(first), '--count', String(end - first), '--jobs', '1'];
  const child = fork(process.argv[1], [...process.argv.slice(2), ...range]);
  let next = first;
  child.on('message', (progress: Progress) => {
    next += progress.programs;
    report(progress);
  });
  const [code, signal] = await once(child, 'close');
  if (code !== 0) process.exitCode = 1;
  if (next < end || signal)
    console.log(`A job ended with ${signal ?? code}, and left ${end - next} programs from ${next}`);
}

if (process.send) {
  await runHere((progress) => new Promise((sent) => process.send!(progress, sent)));
  process.disconnect!();
} else {
  const [total, devices]: [Tally, Set<string>] = [{}, new Set()];
  let done = 0;
  const report = (progress: Progress) => {
    addTo(total, progress.tally);
    for (const device of progress.devices) devices.add(device);
    done += progress.programs;
    if (done % 1000 < progress.programs && done < count) console.error(`${done} of ${count}`);
  };
  await (jobs > 1 ? Promise.all(Array.from({ length: jobs }, (_, job) => runInJob(job, report))) : runHere(report));
  console.log([`${done} of ${count} from ${from}, of the kind ${kind}`, ...devices, tallyText(total)].join('\n'));
}
