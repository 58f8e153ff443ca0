// `Columns<T>` parameters, as docs/native.md describes them. This host keeps each column in a GL buffer of its own.
import type { Reflection } from '../../compiler/output/reflection.js';
import type { BufferParameter } from '../../runtime/core/format.js';
import type { CaseArgument } from '../conformance/case.js';
import type { Results } from './host.js';
import { elementNumbers, slotsOf } from './values.js';

type Numbers = number[];

/** Cuts a row of numbers into pieces of those sizes, over and over, and gives each size's pieces joined. */
function deal(numbers: ArrayLike<number>, sizes: number[]): Numbers[] {
  const owners = sizes.flatMap((size, k) => Array<number>(size).fill(k));
  return sizes.map((_, k) => Array.from(numbers).filter((_, at) => owners[at % owners.length] === k));
}

/** An argument for each of the reflection's parameters, but for the merged buffers and their starts. */
export function splitArguments({ columns = [] }: Reflection, given: readonly CaseArgument[]): any[] {
  const args: any[] = [...given];
  for (const { element, first } of columns) {
    const sizes = element.fields.map(({ layout }) => slotsOf(layout).length);
    args.splice(first, 1, ...deal(elementNumbers(element, args[first].data), sizes).map((data) => ({ data })));
  }
  return args;
}

/** The results by the positions of the source's parameters. */
export function joinResults({ columns = [], parameters }: Reflection, results: Results): Results {
  const joined: (ArrayLike<number> | undefined)[] = parameters.map((_, k) => results[k]);
  for (const { element, first } of columns.toReversed()) {
    const sizes = element.fields.map((_, k) => slotsOf((parameters[first + k] as BufferParameter).element).length);
    const parts = joined.slice(first, first + sizes.length).map((part) => Array.from(part!));
    const numbers: Numbers = [];
    while (parts[0].length > 0) parts.forEach((part, k) => numbers.push(...part.splice(0, sizes[k])));
    joined.splice(first, sizes.length, numbers);
  }
  return Object.fromEntries(joined.flatMap((numbers, k) => (numbers ? [[k, numbers]] : [])));
}
