// From what was typed for a parameter, if anything, to its argument on a device.
import * as typekernel from 'typekernel';
import type { DataType, Device } from 'typekernel';
import { defineStruct } from 'typekernel/compiled';
import { messageOf } from '../shell/dom.js';
import { filled, typeName, type Described, type Input } from './arguments.js';
import type { Threads } from './threads.js';
import { withBigints } from './values.js';

const MOST_BYTES = 2 ** 26;

type Of<Kind> = Extract<Input, { kind: Kind }>;

function parse({ name }: Input, text: string): unknown {
  try {
    return text.trim() ? JSON.parse(text) : undefined;
  } catch (error) {
    throw new SyntaxError(`${name} must be JSON. ${messageOf(error)}`, { cause: error });
  }
}

function dataTypeOf({ element, inColumns }: Of<'buffer'>): DataType<unknown> {
  if (element.kind === 'struct') {
    const struct = defineStruct(element);
    return (inColumns ? typekernel.columns(struct) : struct) as DataType<unknown>;
  }
  const type: unknown = Reflect.get(typekernel, typeName(element).replace('boolean', 'bool'));
  if (!type) throw new TypeError(`The playground cannot make a buffer of ${typeName(element)}. Put that in a struct.`);
  return type as DataType<unknown>;
}

function makeBuffer(gpu: Device, input: Of<'buffer'>, given: unknown, threads: number): unknown {
  const { element, stride, access } = input;
  if (Number(given ?? threads) * stride > MOST_BYTES && !Array.isArray(given))
    throw new RangeError(`data would have more than ${MOST_BYTES} bytes.`);
  const counting = (): unknown[] => Array.from({ length: threads }, (_, index) => filled(element, index));
  const data = given ?? (access.startsWith('read') ? counting() : threads);
  if (typeof data === 'number') return gpu.buffer(dataTypeOf(input), data);
  if (!Array.isArray(data)) throw new TypeError(`data must be an array or a length, not ${JSON.stringify(data)}`);
  return gpu.buffer(
    dataTypeOf(input),
    data.map((value) => withBigints(value, element) as never),
  );
}

function makeImage(gpu: Device, input: Of<'image'>, given: unknown, threads: Threads): unknown {
  const format = input.format === 'sampled' ? 'rgba32float' : input.format;
  const channels = /^[rgba]+/.exec(format)![0].length;
  const size = threads.slice(0, input.dimensions) as [number, number];
  const length = size.reduce((product, side) => product * side, channels);
  const counting = (): number[] => Array.from({ length }, (_, index) => Math.floor(index / channels) % 128);
  if (given !== undefined && !Array.isArray(given)) throw new TypeError(`data must be an array of ${length} numbers`);
  return gpu.image(format, size, given ?? (input.access.startsWith('read') ? counting() : undefined));
}

export function makeArgument(gpu: Device, input: Input, text: string, threads: Threads): unknown {
  const given = parse(input, text);
  if (input.kind === 'uniform') return withBigints(given === undefined ? filled(input.layout, 1) : given, input.layout);
  try {
    if (input.kind === 'image') return makeImage(gpu, input, given, threads);
    return makeBuffer(gpu, input, given, threads[0] * threads[1] * threads[2]);
  } catch (error) {
    // The device does not know which parameter the memory is for.
    const message = messageOf(error).replace(/^(data|texels)\b|^/, (word) => (word ? input.name : `${input.name}: `));
    throw new Error(message, { cause: error });
  }
}

/** Puts the members of each object of buffers together, as `run` takes them. */
export function groupArguments({ signature }: Described, flat: readonly unknown[]): unknown[] {
  const rest = [...flat];
  const place = (object: unknown, [key, ...path]: readonly string[]): unknown =>
    key === undefined ? rest.shift() : { ...Object(object), [key]: place(Object(object)[key], path) };
  return signature?.map(({ members }) => members.reduce(place, {})) ?? rest;
}
