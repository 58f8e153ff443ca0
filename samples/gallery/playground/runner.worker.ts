// Runs one kernel once. Each run has a worker of its own, which the page can end at any time.
import * as typekernel from 'typekernel';
import type { AnyBuffer, Buffer, DeviceOptions, Image, ImageFormat, Kernel, LogLine } from 'typekernel';
import * as compiled from 'typekernel/compiled';
import { messageOf } from '../shell/dom.js';
import { inputsOf, labelOf, type Input } from './arguments.js';
import { groupArguments, makeArgument } from './make-arguments.js';
import type { Result, RunEvent, RunRequest } from './messages.js';
import { parseThreads } from './threads.js';
import { formatList, MOST_SHOWN } from './values.js';
import type { Work } from './work.js';

type CompiledKernel = Parameters<typeof compiled.defineKernel>[0];

/** A thread that takes more iterations than this in a trial is taken to be in an endless loop. */
const MOST_STEPS = 1_000_000;

const tell = (event: RunEvent): void => postMessage(event);
const tellLog = ({ thread, text }: LogLine): void =>
  tell({ kind: 'log', line: thread ? `thread ${thread.join(', ')}: ${text}` : text });

/** Evaluates the compiled file, and catches the kernel as it is defined, whether it is exported or not. */
function loadKernel(script: string, name: string): CompiledKernel {
  let found: unknown;
  const catching = (define: (kernel: CompiledKernel) => unknown) => (kernel: CompiledKernel) =>
    kernel.name === name ? (found = define(kernel)) : define(kernel);
  const definers = {
    defineKernel: catching(compiled.defineKernel),
    defineColumnsKernel: catching(compiled.defineColumnsKernel),
  };
  const require = (specifier: string): unknown => {
    if (specifier === 'typekernel') return typekernel;
    if (specifier === 'typekernel/compiled') return { ...compiled, ...definers };
    throw new Error(`The playground can import only typekernel, not ${specifier}.`);
  };
  new Function('require', 'exports', script)(require, {});
  return found as CompiledKernel;
}

async function readResult(input: Input, argument: unknown): Promise<Result> {
  const { name } = input;
  if (input.kind === 'buffer') {
    const { length } = argument as AnyBuffer;
    const values = await (argument as Buffer<object>).read(0, Math.min(length, MOST_SHOWN));
    return { name, text: formatList(values, length, input.element) };
  }
  const image = argument as Image<ImageFormat>;
  const texels = await image.read();
  const picture = image.format === 'rgba8unorm' ? new ImageData(new Uint8ClampedArray(texels), image.width) : undefined;
  return { name, text: formatList(texels, texels.length), picture };
}

async function runOn(options: DeviceOptions, kernel: CompiledKernel, work: Work, ready: RunEvent): Promise<Result[]> {
  const threads = parseThreads(work.threads);
  const gpu = await typekernel.createDevice(options);
  const inputs = inputsOf(kernel);
  const args = inputs.map((input) => makeArgument(gpu, input, work.arguments[labelOf(input)] ?? '', threads));
  tell(ready);
  gpu.run(kernel as unknown as Kernel<unknown[]>, { threads }, ...(groupArguments(kernel, args) as never[]));
  // A fault rejects every read, so there is one even if the kernel writes nothing.
  await gpu.buffer(typekernel.u32, 1).read();
  const written = inputs.flatMap((input, index) =>
    input.kind !== 'uniform' && input.access.endsWith('write') ? readResult(input, args[index]) : [],
  );
  return Promise.all(written);
}

/** Nothing can stop a shader, so a kernel with loops is tried on the CPU. Other faults are left to the real run. */
async function findEndlessLoop(kernel: CompiledKernel, work: Work): Promise<string | undefined> {
  const logs: LogLine[] = [];
  const check = { maxSteps: MOST_STEPS, races: false, outOfRange: false };
  const error = await runOn({ check, log: (line) => logs.push(line) }, kernel, work, { kind: 'trial' }).catch(
    (reason: unknown) => reason,
  );
  if (!(error instanceof typekernel.CheckError && error.findings.some(({ kind }) => kind === 'step-budget')))
    return undefined;
  logs.forEach(tellLog);
  return `Not sent to the GPU, where an endless loop could freeze the page. On the CPU:\n${error.message}`;
}

async function run({ script, kernel: name, work, hasTrial }: RunRequest): Promise<RunEvent> {
  const sides = parseThreads(work.threads)
    .join(' × ')
    .replace(/( × 1)+$/, '');
  const kernel = loadKernel(script, name);
  const endless = hasTrial && (await findEndlessLoop(kernel, work));
  if (endless) return { kind: 'failed', reason: endless, isEndless: true };
  const device = work.backend === 'checked-cpu' ? { check: true } : { backend: work.backend };
  const results = await runOn({ ...device, log: tellLog }, kernel, work, { kind: 'launch' });
  return { kind: 'done', launch: `${sides} ${sides === '1' ? 'thread' : 'threads'}`, results };
}

onmessage = ({ data }: MessageEvent<RunRequest>) =>
  run(data).then(tell, (error) => tell({ kind: 'failed', reason: messageOf(error) }));
