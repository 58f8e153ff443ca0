// A program's arguments and right results, as plain data that also reaches a browser page.
import { f32, f64, i16, i32, i8, u16, u32, u8, type Device } from 'typekernel';
import {
  defineColumnsKernel,
  defineConstants,
  defineKernel,
  defineStruct,
  defineThrows,
  withConstants,
  withWebgl2Fragments,
  withWebgl2Requests,
} from 'typekernel/compiled';
import type { CompiledKernel } from '../../runtime/core/format.js';
import { assertResults, readResults, type Case } from '../conformance/case.js';
import type { Argument, Triple } from './programs.js';

export interface Trial {
  readonly threads: Triple;
  readonly args: readonly Argument[];
  readonly expect: Case['expect'];
  /** How far each float of a buffer may be from its right value, by position. Default: not at all. */
  readonly bounds?: Readonly<Record<number, readonly number[]>>;
  /** Other arguments, with each of which the kernel must throw. */
  readonly throwing?: readonly (readonly Argument[])[];
}

export const PLANTED_THROW = "throw new RangeError('planted');";
export const isPlanted = (error: unknown): boolean => /RangeError: planted$/.test(String(error));

export function caseOf(kernel: CompiledKernel, { threads, args, expect }: Trial): Case {
  const typeOf = (element: string, name: string) =>
    ({ f32, f64, i32, u32, u8, i8, u16, i16 })[element] ??
    defineStruct(([...kernel.parameters, ...(kernel.columns ?? [])].find((each) => each.name === name) as any).element);
  const defined = (kernel.columns ? defineColumnsKernel : defineKernel)(
    kernel.constants ? withConstants(kernel) : { ...kernel },
  );
  if (kernel.throws) defineThrows(defined);
  withWebgl2Fragments(withWebgl2Requests(kernel.programs.webgl2));
  return {
    kernel: kernel.constants ? defineConstants(defined) : defined,
    launch: { threads },
    args: args.map((arg) => {
      if ('value' in arg) return { value: arg.value };
      if ('image' in arg) return arg;
      const buffer = { buffer: typeOf(arg.element, arg.name), data: arg.data };
      return arg.declared.startsWith('Columns') ? { ...buffer, inColumns: true } : buffer;
    }),
    expect,
  };
}

function assertRight(item: Case, { expect, bounds = {} }: Trial, results: Case['expect']): void {
  const forgiven = Object.entries(bounds).map(([position, allowed]) => {
    const [got, right] = [results[Number(position)], expect[Number(position)]];
    return [position, Array.from(got, (value, k) => (Math.abs(value - right[k]) <= allowed[k] ? right[k] : value))];
  });
  assertResults(item, { ...results, ...Object.fromEntries(forgiven) });
}

export async function checkTrial(
  kernel: CompiledKernel,
  trial: Trial,
  run: (item: Case) => Promise<Case['expect']>,
): Promise<void> {
  const item = caseOf(kernel, trial);
  assertRight(item, trial, await run(item));
  for (const args of trial.throwing ?? []) {
    const ending = await run({ ...caseOf(kernel, { ...trial, args }), kernel: item.kernel }).then(
      () => 'no throw',
      String,
    );
    if (!isPlanted(ending)) throw new Error(`JavaScript throws for ${JSON.stringify(args[0])}, but got: ${ending}`);
  }
}

export const runTrial = (device: Device, kernel: CompiledKernel, trial: Trial): Promise<void> =>
  checkTrial(kernel, trial, (item) => readResults(device, item));

const NOT_FINITE = ['NaN', 'Infinity', '-Infinity'];

export const trialText = (trial: Trial): string =>
  JSON.stringify(trial, (_, value) => (typeof value === 'number' && !Number.isFinite(value) ? String(value) : value));

export const parseTrial = (text: string): Trial =>
  JSON.parse(text, (_, value) => (NOT_FINITE.includes(value) ? Number(value) : value));

/** From the text of an expression that gives it. */
export const evaluateKernel = (text: string): CompiledKernel => new Function(`'use strict'; return ${text};`)();
