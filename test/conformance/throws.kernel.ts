import { globalId, kernel, localIndex, shared, workgroupBarrier, type f32, type i32 } from 'typekernel';

function unreachable(): never {
  throw new Error('unreachable');
}

function component(index: number, x: number) {
  switch (index) {
    case 0:
      return x;
    case 1:
      return -x;
    default:
      throw new Error('index is out of range: ' + index);
  }
}

function sign(x: number) {
  if (x >= 0) return 1;
  if (x < 0) return -1;
  return unreachable();
}

const half = (x: number) => (x % 2 === 0 ? x / 2 : undefined);

export function guarded(x: i32) {
  if (x > 100) unreachable();
  return component(x & 1, x) + 10 * sign(x) + 100 * (half(2 * x) ?? unreachable()) + (x < 50 ? 1000 : unreachable());
}

export const passesGuards = kernel((x: readonly i32[], out: f32[]) => {
  out[globalId.x] = guarded(x[globalId.x]);
});

export const guardsBeforeBarrier = kernel({ workgroupSize: 4 }, (x: readonly i32[], out: f32[]) => {
  const tile = shared<f32>(4);
  tile[localIndex] = guarded(x[globalId.x]);
  workgroupBarrier();
  out[globalId.x] = tile[3 - localIndex];
});
