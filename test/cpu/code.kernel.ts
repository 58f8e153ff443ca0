import {
  array,
  copy,
  f16,
  globalId,
  kernel,
  localIndex,
  quadBroadcast,
  quadSwapDiagonal,
  shared,
  struct,
  subgroupAdd,
  subgroupAll,
  subgroupAnd,
  subgroupAny,
  subgroupBallot,
  subgroupBroadcast,
  subgroupBroadcastFirst,
  subgroupElect,
  subgroupExclusiveAdd,
  subgroupInclusiveAdd,
  subgroupInclusiveMul,
  subgroupInvocationId,
  subgroupMax,
  subgroupMin,
  subgroupShuffle,
  subgroupShuffleDown,
  subgroupShuffleUp,
  subgroupShuffleXor,
  subgroupSize,
  vec2f,
  workgroupBarrier,
  type f32,
  type FixedArray,
  type i32,
  type u32,
  type vec4u,
} from 'typekernel';

export const rounding = kernel((big: f32, third: f32, odd: u32, out: f32[]) => {
  const sum = big + 1;
  out[0] = sum - big;
  out[1] = big + 1 === big ? 1 : 0;
  out[2] = third * 5 + 12582912 - 12582912;
  let total = big;
  for (let k = 0; k < out.length; k++) total += 1;
  out[3] = total - big;
  out[4] = Math.floor(third * 3 + 0.99999994 - third * 3 + big - big);
  out[5] = (odd & 0x1ffffff) * 1.0 - big;
  out[6] = (odd & 0xffffff) * 0.5 + big - big;
  const own = array<f32>(2);
  own[odd & 1] = big + 1;
  out[7] = own[odd & 1] - big;
});

export const toHalves = kernel((values: readonly f32[], halves: f16[], back: f32[]) => {
  const half = f16(values[globalId.x]);
  halves[globalId.x] = half;
  back[globalId.x] = half;
});
export const fromHalves = kernel((halves: readonly f16[], values: f32[]) => {
  values[globalId.x] = halves[globalId.x];
});

export interface Row {
  id: i32;
  cells: FixedArray<f32, 80>;
}
export const Row = struct<Row>();

export function shifted(row: Readonly<Row>, by: i32): Row {
  const result = copy(row) as Row;
  for (let k = 0; k < 80; k++) result.cells[k] = row.cells[(k + by) % 80] + row.id;
  return { id: row.id + 1, cells: result.cells };
}

export const largeValues = kernel({ workgroupSize: 2 }, (rows: Row[]) => {
  const tile = shared<Row>(2);
  const own = shifted(shifted(rows[globalId.x], 1), localIndex + 2);
  tile[localIndex] = own;
  workgroupBarrier();
  rows[globalId.x] = { id: own.id, cells: tile[1 - localIndex].cells };
});

export interface Lanes {
  size: i32;
  lane: i32;
  sum: vec2f;
  inclusive: i32;
  exclusive: i32;
  product: i32;
  least: i32;
  most: i32;
  common: i32;
  all: boolean;
  any: boolean;
  ballot: vec4u;
  elected: boolean;
  first: i32;
  second: i32;
  mirrored: i32;
  partner: i32;
  up: i32;
  down: i32;
  quad: i32;
  diagonal: i32;
}
export const Lanes = struct<Lanes>();

export const lanes = kernel({ workgroupSize: 128 }, (values: readonly i32[], out: Lanes[]) => {
  const x = values[globalId.x];
  const up = subgroupShuffleUp(x, 1);
  const down = subgroupShuffleDown(x, 1);
  out[globalId.x] = {
    size: subgroupSize,
    lane: subgroupInvocationId,
    sum: subgroupAdd(vec2f(x, 0.5)),
    inclusive: subgroupInclusiveAdd(x),
    exclusive: subgroupExclusiveAdd(x),
    product: subgroupInclusiveMul(x | 1),
    least: subgroupMin(x),
    most: subgroupMax(x),
    common: subgroupAnd(x | 12),
    all: subgroupAll(x > -40),
    any: subgroupAny(x > 40),
    ballot: subgroupBallot(x > 0),
    elected: subgroupElect(),
    first: subgroupBroadcastFirst(x),
    second: subgroupBroadcast(x, 1),
    mirrored: subgroupShuffle(x, subgroupSize - 1 - subgroupInvocationId),
    partner: subgroupShuffleXor(x, 1),
    up: subgroupInvocationId > 0 ? up : 0,
    down: subgroupInvocationId < subgroupSize - 1 ? down : 0,
    quad: quadBroadcast(x, 2),
    diagonal: quadSwapDiagonal(x),
  };
});

export const someLanes = kernel({ workgroupSize: 8, targets: ['cpu'] }, (out: i32[]) => {
  if (localIndex % 2 === 1) out[localIndex] = subgroupInclusiveAdd(localIndex);
  else if (localIndex > 2) out[localIndex] = -subgroupBroadcastFirst(localIndex);
});
