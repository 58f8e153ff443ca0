// Threads that work together through shared memory and barriers.
import {
  array,
  globalId,
  inverseSqrt,
  dot,
  kernel,
  localId,
  localIndex,
  numWorkgroups,
  shared,
  storageBarrier,
  vec3f,
  workgroupBarrier,
  workgroupId,
  workgroupUniformLoad,
  type Atomic,
  type f32,
  type i32,
  type u32,
  type vec4f,
} from 'typekernel';

const TILE = 16;

export const tiledPulls = kernel({ workgroupSize: TILE }, (bodies: readonly vec4f[], pulls: vec3f[]) => {
  const tile = shared<vec4f>(TILE);
  const own = bodies[globalId.x].xyz;
  let pull = vec3f(0);
  for (let start = 0; start < bodies.length; start += TILE) {
    tile[localIndex] = bodies[start + localIndex];
    workgroupBarrier();
    for (let k = 0; k < TILE; k++) {
      const apart = tile[k].xyz.sub(own);
      const inverse = inverseSqrt(dot(apart, apart) + 0.25);
      pull = pull.add(apart.mul(tile[k].w * inverse * inverse * inverse));
    }
    workgroupBarrier();
  }
  pulls[globalId.x] = pull;
});

export const bitonicSort = kernel({ workgroupSize: 4 }, (data: i32[]) => {
  const keys = shared<i32>(8);
  for (let k = localIndex; k < 8; k += 4) keys[k] = data[8 * workgroupId.x + k];
  for (let run = 2; run <= 8; run *= 2) {
    for (let gap = run >> 1; gap > 0; gap >>= 1) {
      workgroupBarrier();
      const low = 2 * localIndex - (localIndex & (gap - 1));
      const [a, b] = [keys[low], keys[low + gap]];
      if (a > b === ((low & run) === 0)) {
        keys[low] = b;
        keys[low + gap] = a;
      }
    }
  }
  workgroupBarrier();
  for (let k = 0; k < 2; k++) data[8 * workgroupId.x + 2 * localIndex + k] = keys[2 * localIndex + k];
});

export const transposeTiles = kernel({ workgroupSize: [4, 4] }, (from: readonly i32[], to: i32[]) => {
  const tile = shared<i32>(16);
  const width = 4 * numWorkgroups.x;
  tile[localId.y * 4 + localId.x] = from[globalId.y * width + globalId.x];
  workgroupBarrier();
  to[globalId.y * width + globalId.x] = tile[localId.x * 4 + localId.y];
});

export const sharedHistogram = kernel({ workgroupSize: 8 }, (values: readonly u32[], bins: Atomic<u32>[]) => {
  const local = shared<Atomic<u32>>(4);
  if (globalId.x < values.length) local[values[globalId.x] & 3].add(1);
  workgroupBarrier();
  if (localIndex < 4) bins[localIndex].add(local[localIndex].load());
});

export const turnsFromMemory = kernel({ workgroupSize: 4 }, (turns: readonly i32[], out: i32[]) => {
  const count = shared<i32>(1);
  const ring = shared<i32>(4);
  if (localIndex === 0) count[0] = turns[workgroupId.x];
  const limit = workgroupUniformLoad(count, 0);
  let held = localIndex;
  for (let turn = 0; turn < limit; turn++) {
    ring[localIndex] = held + 10;
    workgroupBarrier();
    held = ring[(localIndex + 1) % 4];
    workgroupBarrier();
  }
  out[globalId.x] = held;
});

export const throughTheBuffer = kernel({ workgroupSize: 4 }, (data: i32[]) => {
  data[globalId.x] *= 2;
  storageBarrier();
  const neighbour = data[globalId.x ^ 1];
  storageBarrier();
  data[globalId.x] += 100 * neighbour;
});

export const keepsAnArray = kernel({ workgroupSize: 2 }, (scale: f32, out: f32[]) => {
  const tile = shared<f32>(2);
  const kept = array<f32>(70);
  for (let k = 0; k < 70; k++) kept[k] = k + 100 * globalId.x;
  for (let weight = scale; weight < 2; weight *= 2) {
    tile[localIndex] += kept[69 - localIndex] * weight;
    workgroupBarrier();
  }
  out[globalId.x] = tile[1 - localIndex] + kept[globalId.x];
});
