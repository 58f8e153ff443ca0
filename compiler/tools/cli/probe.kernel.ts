import { globalId, kernel, type i32 } from 'typekernel';

/** What `typekernel doctor` runs on each backend. */
export const square = kernel((values: i32[]) => {
  values[globalId.x] *= values[globalId.x];
});
