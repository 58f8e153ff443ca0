// A compiled kernel has a parameter for each column. This gets from the caller's arguments to those.
import type { Recorder } from '../core/api.js';
import { DeviceBuffer } from '../core/buffer.js';
import { fail } from '../core/errors.js';
import { isWritten, type BufferParameter, type CompiledKernel, type Parameter } from '../core/format.js';
import { withScratch } from '../core/internals.js';
import { overlap } from '../core/overlap.js';
import type { ColumnsKernel, Issuer } from '../core/recorder.js';
import { dataType } from '../lang/data-type.js';
import { asColumns } from './buffer.js';

/** The parameters before any were merged, with all that the kernel does to each. */
function unmergedParameters({ parameters, merges = [] }: CompiledKernel): Parameter[] {
  const merged = merges.flatMap(({ columns }) => columns);
  return parameters.slice(0, merges[0]?.parameter).map((parameter, index) => {
    const column = merged.find((each) => each.parameter === index);
    return column ? { ...(parameter as BufferParameter), access: column.access } : parameter;
  });
}

/** The names of the parameters that the source has. */
export function sourceNames(kernel: CompiledKernel): string[] {
  const names = unmergedParameters(kernel).map(({ name }) => name);
  for (const { name, element, first } of kernel.columns?.toReversed() ?? [])
    names.splice(first, element.fields.length, name);
  return names;
}

export function assertArgumentCount(kernel: string, names: readonly string[], given: readonly unknown[]): void {
  if (given.length < names.length) fail('argument', `${kernel}: ${names[given.length]} is missing`);
  if (given.length > names.length) fail('argument', `${kernel} takes ${names.length} arguments, not ${given.length}`);
}

export function withColumns(compiled: CompiledKernel): ColumnsKernel {
  const { name, columns = [], merges } = compiled;
  const names = sourceNames(compiled);
  const parameters = unmergedParameters(compiled);
  // The CPU has no limit on bindings, so its program reaches every column in place.
  const unmerged = { ...compiled, parameters };

  const kernel: ColumnsKernel = {
    ...compiled,
    dispatch(on: Issuer, launch, given, issue = (...run) => on.issue(...run)) {
      assertArgumentCount(name, names, given);
      const args = [...given];
      for (const { name: parameter, element, first } of columns) {
        args.splice(first, 1, ...asColumns(`${name}: ${parameter}`, args[first], element).columns);
      }
      if (!merges) issue(kernel, launch, args);
      else if (on.device.backend === 'cpu') issue(unmerged, launch, args);
      else runMerged(on, kernel, parameters, args, () => issue(kernel, launch, args));
    },
  };
  return kernel;
}

/** Copies the merged columns into scratch memory, adds that and their starts to `args`, and copies back what changes. */
function runMerged(
  on: Issuer,
  kernel: CompiledKernel,
  parameters: Parameter[],
  args: unknown[],
  run: () => void,
): void {
  const { name, merges = [] } = kernel;
  // The shader does not bind these columns, so the run itself would not notice a fault in them.
  for (const { parameter, access } of merges.flatMap(({ columns }) => columns)) {
    const [column, what] = [args[parameter] as DeviceBuffer, parameters[parameter].name];
    const memory = column.memoryFor(`${name}: ${what}`, on.device.heap, column.allocation.graph);
    parameters.forEach((other, k) => {
      if (k === parameter || other.kind !== 'buffer' || (args[k] as DeviceBuffer)?.allocation?.memory !== memory)
        return;
      if ((isWritten(access) || isWritten(other.access)) && overlap(column, args[k] as DeviceBuffer))
        fail('aliased', `${name}: ${what} and ${other.name} share memory, and one is written`);
    });
  }
  withScratch(on as unknown as Recorder, (scratch) => {
    const copies = merges.flatMap(({ parameter, columns }) => {
      const { element, stride } = kernel.parameters[parameter] as BufferParameter;
      const size = columns.reduce((sum, column) => sum + (args[column.parameter] as DeviceBuffer).byteLength, 0);
      const { allocation } = (args[parameter] = scratch(dataType(element), size / stride)) as unknown as DeviceBuffer;
      let end = 0;
      return columns.map(({ parameter: position, start, access }) => {
        const column = args[position] as DeviceBuffer;
        const copy = new DeviceBuffer(allocation, column.type, column.length, end);
        args[start] = end / stride;
        end += column.byteLength;
        return { column, copy, access, staging: { kernel: name, column: parameters[position].name } };
      });
    });
    for (const { column, copy, access, staging } of copies)
      on.copy(column, copy, { ...staging, isUnread: access === 'write' });
    run();
    for (const { column, copy, access, staging } of copies) if (isWritten(access)) on.copy(copy, column, staging);
  });
}
