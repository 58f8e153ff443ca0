import { globalId, kernel, type u32 } from 'typekernel';

export const raise = kernel((totals: u32[], amount: u32) => {
  totals[globalId.x] += amount;
});
