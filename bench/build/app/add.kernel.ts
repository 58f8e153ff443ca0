import { globalId, kernel, type f32 } from 'typekernel';

export const add = kernel((a: readonly f32[], b: readonly f32[], sum: f32[]) => {
  const i = globalId.x;
  sum[i] = a[i] + b[i];
});
