// Apart from buffer.ts, so that the package's declarations do not lead to the runtime's own classes.
import { fail } from '../core/errors.js';
import type { StructType } from '../lang/index.js';
import type { ColumnsType } from './api.js';
import { columnsType } from './buffer.js';

/** The type of a buffer that keeps each field of the struct in an array of its own, for a `Columns<T>` parameter. */
export function columns<T>(struct: StructType<T>): ColumnsType<T> {
  if (struct?.layout?.kind !== 'struct') fail('argument', 'columns takes a struct type, as struct<T>() gives');
  return columnsType(struct) as unknown as ColumnsType<T>;
}
