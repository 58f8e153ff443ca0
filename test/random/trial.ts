// A program's arguments and right results, as plain data that also reaches a browser page.
import { i32, u32 } from 'typekernel';
import { defineKernel, defineStruct } from 'typekernel/compiled';
import type { CompiledKernel } from '../../runtime/core/format.js';
import type { Case } from '../conformance/case.js';
import type { Argument } from './programs.js';

export interface Trial {
  readonly threads: number;
  readonly args: readonly Argument[];
  readonly expect: Case['expect'];
}

export function caseOf(kernel: CompiledKernel, { threads, args, expect }: Trial): Case {
  const typeOf = (element: string, position: number) =>
    ({ i32, u32 })[element] ?? defineStruct((kernel.parameters[position] as any).element);
  return {
    kernel: defineKernel(kernel),
    launch: { threads },
    args: args.map((arg, k) =>
      'value' in arg ? { value: arg.value } : { buffer: typeOf(arg.element, k), data: arg.data },
    ),
    expect,
  };
}

/** From the text of an expression that gives it. */
export const evaluateKernel = (text: string): CompiledKernel => new Function(`'use strict'; return ${text};`)();
