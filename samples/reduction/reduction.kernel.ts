import { globalId, kernel, localIndex, shared, workgroupBarrier, workgroupId, type f32 } from 'typekernel';

export const TILE = 128;

export const partialSums = kernel({ workgroupSize: TILE }, (data: readonly f32[], sums: f32[]) => {
  const tile = shared<f32>(TILE);
  tile[localIndex] = globalId.x < data.length ? data[globalId.x] : 0;
  workgroupBarrier();
  for (let step = TILE / 2; step > 0; step >>= 1) {
    if (localIndex < step) tile[localIndex] += tile[localIndex + step];
    workgroupBarrier();
  }
  if (localIndex === 0) sums[workgroupId.x] = tile[0];
});
