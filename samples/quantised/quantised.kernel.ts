import { kernel, localIndex, shared, workgroupBarrier, workgroupId, type f32, type i32, type i8 } from 'typekernel';

const THREADS = 64;
/** The bytes that a thread takes at a time. A row is a whole number of these. */
export const CHUNK = 16;

/** An int8 matrix, stored by rows with a scale for each, times an int8 vector. A workgroup sums one row, exactly. */
export const multiplyQuantised = kernel(
  { workgroupSize: THREADS },
  (weights: readonly i8[], scales: readonly f32[], vector: readonly i8[], product: f32[]) => {
    const row = workgroupId.x;
    const columns = vector.length;
    let sum = 0;
    for (let chunk = localIndex; chunk < Math.floor(columns / CHUNK); chunk += THREADS) {
      const start = CHUNK * chunk;
      for (let k = 0; k < CHUNK; k++) sum += weights[row * columns + start + k] * vector[start + k];
    }

    const sums = shared<i32>(THREADS);
    sums[localIndex] = sum;
    for (let half = THREADS / 2; half > 0; half >>= 1) {
      workgroupBarrier();
      if (localIndex < half) sums[localIndex] += sums[localIndex + half];
    }
    if (localIndex === 0) product[row] = sums[0] * scales[row];
  },
);
