// A conformance case, and how to run one. Nothing here needs Node or a test runner.
import { columns } from '../../runtime/columns/index.js';
import type { AnyKernel, DataType, Device, Extent, ImageFormat, Launch, StructType } from '../../runtime/index.js';
import { compareValues } from './compare.js';
import type { KernelInterface } from '../../runtime/core/format.js';

export type CaseArgument =
  /** Elements one by one (a vector or matrix as its plain numbers, a struct as an object), or a typed array. */
  | { readonly buffer: DataType<any>; readonly data: ArrayLike<any> }
  | { readonly buffer: DataType<any>; readonly length: number }
  /** For a `Columns<T>` parameter. */
  | { readonly buffer: DataType<any>; readonly data: ArrayLike<any>; readonly inColumns: boolean }
  /** Channels as `image.read()` gives them: bytes for the 8-bit formats, numbers for the others. */
  | {
      readonly image: ImageFormat;
      readonly size: readonly number[];
      readonly data?: ArrayLike<number>;
      /** The size's third number counts layers. */
      readonly layers?: 'array' | 'cube';
      /** The data of the levels after the first. */
      readonly mipmaps?: readonly ArrayLike<number>[];
    }
  | { readonly value: unknown };

export interface Case {
  /** Needed only where a topic has several cases of one kernel, or a kernel from a factory. */
  readonly name?: string;
  readonly kernel: AnyKernel;
  readonly launch: { readonly threads: Extent } | { readonly workgroups: Extent };
  readonly args: readonly CaseArgument[];
  /** The right contents of buffers and images, by the argument's position, in the form that `data` has. */
  readonly expect: { readonly [position: number]: ArrayLike<any> };
  /** Allows `tolerance * max(1, |right value|)` in floats, and that many steps in 8-bit texels. Default: exact. */
  readonly tolerance?: number;
}

export interface NamedCase extends Case {
  /** `topic/name`, with `#2` and so on after a name that repeats. Lists of refusals use it. */
  readonly id: string;
}

export function nameCases(topic: string, cases: readonly Case[]): NamedCase[] {
  const counts = new Map<string, number>();
  return cases.map((item) => {
    const name = item.name ?? item.kernel.name;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return { ...item, id: `${topic}/${name}${count > 1 ? `#${count}` : ''}` };
  });
}

/** Throws unless the contents, by position and in any form that `expect` may have, are the right ones. */
export function assertResults(item: Case, results: { readonly [position: number]: ArrayLike<unknown> }): void {
  const positions = Object.keys(item.expect).map(Number);
  if (positions.length === 0) throw new Error(`A case of ${item.kernel.name} expects nothing`);
  const differences = positions.flatMap((position) =>
    compareValues(item.args[position], results[position], item.expect[position], item.tolerance ?? 0).map(
      (difference) => `argument ${position}${difference}`,
    ),
  );
  if (differences.length > 0) throw new Error(`${item.kernel.name} gave wrong results:\n${differences.join('\n')}`);
}

/** A case lists the members of an object of buffers one by one, as the reflection data does. */
function inObjects({ kernel }: Case, args: any[]): any[] {
  const rest = [...args];
  const put = (object: any, [key, ...path]: readonly string[]): any =>
    key === undefined ? rest.shift() : { ...object, [key]: put(object?.[key], path) };
  return (kernel as unknown as KernelInterface).signature?.map(({ members }) => members.reduce(put, {})) ?? args;
}

/** Runs a case, and gives the contents that it has expectations of, by position. */
export async function readResults(device: Device, item: Case): Promise<Case['expect']> {
  const args: any[] = item.args.map((arg) => {
    if ('value' in arg) return arg.value;
    if ('image' in arg) return createImage(device, arg);
    if ('inColumns' in arg) return device.buffer(columns(arg.buffer as StructType<any>), arg.data);
    return device.buffer(arg.buffer, 'data' in arg ? arg.data : arg.length);
  });
  try {
    device.run(item.kernel as any, item.launch as Launch, ...inObjects(item, args));
    const reads = Object.keys(item.expect).map(async (position) => [position, await args[Number(position)].read()]);
    return Object.fromEntries(await Promise.all(reads));
  } finally {
    item.args.forEach((arg, position) => 'value' in arg || args[position].dispose());
  }
}

/** Rejects with the differences, or with the runtime's own error, unless the case passes. */
export async function runCase(device: Device, item: Case): Promise<void> {
  assertResults(item, await readResults(device, item));
}

function createImage(device: Device, arg: Extract<CaseArgument, { image: unknown }>) {
  const { image: format, size, data, layers, mipmaps = [] } = arg;
  const options = { levels: 1 + mipmaps.length, layers: layers && size[2], cube: layers === 'cube' };
  const image = device.image(format, size.slice(0, layers ? 2 : 3) as [number, number], options);
  [data, ...mipmaps].forEach((texels, level) => texels && image.level(level).write(texels));
  return image;
}
