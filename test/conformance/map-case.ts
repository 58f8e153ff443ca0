import type { DataType } from '../../runtime/index.js';
import type { Case } from './case.js';

/** A case for a kernel that takes one buffer and fills another, element for element. */
export function mapCase<T>(
  kernel: Case['kernel'],
  inputType: DataType<any>,
  data: readonly T[],
  outputType: DataType<any>,
  rightValue: (element: T, index: number) => unknown,
  tolerance?: number,
): Case {
  return {
    kernel,
    launch: { threads: data.length },
    args: [
      { buffer: inputType, data },
      { buffer: outputType, length: data.length },
    ],
    expect: { 1: data.map((element, index) => rightValue(element, index)) },
    tolerance,
  };
}
