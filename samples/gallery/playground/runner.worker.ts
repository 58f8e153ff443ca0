// Runs one kernel once. Each run has a worker of its own, which the page can end at any time.
import * as typekernel from 'typekernel';
import type { AnyBuffer, Buffer, DataType, Device, Image, ImageFormat, Kernel } from 'typekernel';
import * as compiled from 'typekernel/compiled';
import { messageOf } from '../shell/dom.js';
import { filled, parseArgument, parseThreads, typeName, type Layout, type Parameter } from './arguments.js';
import type { Result, RunReply, RunRequest } from './messages.js';

type CompiledKernel = Parameters<typeof compiled.defineKernel>[0];

const MOST_SHOWN = 256;
const MOST_BYTES = 2 ** 26;

/** Evaluates the compiled file, and catches the kernel as it is defined, whether it is exported or not. */
function loadKernel(script: string, name: string): CompiledKernel {
  let found: CompiledKernel | undefined;
  const defineKernel = (kernel: CompiledKernel): unknown =>
    compiled.defineKernel(kernel.name === name ? (found = kernel) : kernel);
  const require = (specifier: string): unknown => {
    if (specifier === 'typekernel') return typekernel;
    if (specifier === 'typekernel/compiled') return { ...compiled, defineKernel };
    throw new Error(`The playground can import only typekernel, not ${specifier}.`);
  };
  new Function('require', 'exports', script)(require, {});
  return found as CompiledKernel;
}

function dataTypeOf(name: string, layout: Layout): DataType<unknown> {
  if (layout.kind === 'struct') return compiled.defineStruct(layout);
  const type: unknown = Reflect.get(typekernel, typeName(layout).replace('boolean', 'bool'));
  if (!type)
    throw new TypeError(`The playground cannot make ${name}, a buffer of ${typeName(layout)}. Put that in a struct.`);
  return type as DataType<unknown>;
}

function makeArgument(gpu: Device, parameter: Parameter, given: unknown, threads: [number, number, number]): unknown {
  if (parameter.kind === 'uniform') return given ?? filled(parameter.layout, 1);
  const length = threads[0] * threads[1] * threads[2];
  const isRead = parameter.access.startsWith('read');
  if (parameter.kind === 'buffer') {
    const { name, element, stride } = parameter;
    if (given === undefined && length * stride > MOST_BYTES)
      throw new RangeError(`${name} would have more than ${MOST_BYTES} bytes.`);
    const contents = given ?? (isRead ? Array.from({ length }, (_, index) => filled(element, index)) : length);
    return gpu.buffer(dataTypeOf(name, element), contents as number);
  }
  const format = parameter.format === 'sampled' ? 'rgba32float' : parameter.format;
  const channels = format.startsWith('rgba') ? 4 : 1;
  const counting = (): number[] =>
    Array.from({ length: channels * length }, (_, index) => Math.floor(index / channels) % 128);
  const size = threads.slice(0, parameter.dimensions) as [number, number];
  return gpu.image(format, size, (given as number[] | undefined) ?? (isRead ? counting() : undefined));
}

function format(value: unknown): string {
  if (typeof value === 'number') return String(Number.isInteger(value) ? value : Number(value.toPrecision(7)));
  if (typeof value !== 'object' || value === null) return String(value);
  // Vectors and matrices are array-like.
  if (0 in value) return `[${Array.from(value as unknown as ArrayLike<unknown>, format).join(', ')}]`;
  return `{ ${Object.entries(value)
    .map(([name, field]) => `${name}: ${format(field)}`)
    .join(', ')} }`;
}

function list(values: ArrayLike<unknown>, total: number): string {
  const texts = Array.from({ length: Math.min(total, MOST_SHOWN) }, (_, index) => format(values[index]));
  if (total > MOST_SHOWN) texts.push(`and ${total - MOST_SHOWN} more`);
  return texts.join(typeof values[0] === 'object' ? '\n' : ', ');
}

async function readResult({ kind, name }: Parameter, argument: unknown): Promise<Result> {
  if (kind === 'buffer') {
    const { length } = argument as AnyBuffer;
    return { name, text: list(await (argument as Buffer<object>).read(0, Math.min(length, MOST_SHOWN)), length) };
  }
  const image = argument as Image<ImageFormat>;
  const texels = await image.read();
  const picture = image.format === 'rgba8unorm' ? new ImageData(new Uint8ClampedArray(texels), image.width) : undefined;
  return { name, text: list(texels, texels.length), picture };
}

async function run(request: RunRequest, logs: string[]): Promise<Result[]> {
  const threads = parseThreads(request.threads);
  const kernel = loadKernel(request.script, request.kernel);
  const gpu = await typekernel.createDevice({
    ...(request.backend === 'checked-cpu' ? { check: true } : { backend: request.backend }),
    log: ({ thread, text }) => logs.push(thread ? `thread ${thread.join(', ')}: ${text}` : text),
  });
  const { parameters } = kernel;
  const args = parameters.map((parameter, index) =>
    makeArgument(gpu, parameter, parseArgument(parameter, request.arguments[index]), threads),
  );
  gpu.run(kernel as unknown as Kernel<unknown[]>, { threads }, ...(args as never[]));
  // A fault rejects every read, so there is one even if the kernel writes nothing.
  await gpu.buffer(typekernel.u32, 1).read();
  const written = parameters.flatMap((parameter, index) =>
    parameter.kind !== 'uniform' && parameter.access.endsWith('write') ? readResult(parameter, args[index]) : [],
  );
  return Promise.all(written);
}

onmessage = async ({ data }: MessageEvent<RunRequest>) => {
  const logs: string[] = [];
  const reply: RunReply = await run(data, logs).then(
    (results) => ({ results, logs }),
    (error) => ({ results: [], logs, failure: messageOf(error) }),
  );
  postMessage(reply);
};
