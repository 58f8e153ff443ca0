// Products with few rows, which spend all their time loading `b`. So they read its halves as they are.
import {
  globalId,
  kernel,
  localId,
  localIndex,
  shared,
  workgroupBarrier,
  workgroupId,
  type f32,
  type Kernel,
} from '../../lang/index.js';
import { termsOf, type Product } from './product.js';

type Multiply<T> = Kernel<[a: readonly f32[], b: readonly T[], output: f32[], product: Product]>;

/** A thread for each number of the output. */
export const byElements = <T extends number>(): Multiply<T> =>
  kernel(
    { workgroupSize: 128, boundsChecks: false },
    (a: readonly f32[], b: readonly T[], output: f32[], product: Product) => {
      const line = Math.trunc(globalId.x / product.n);
      const layer = Math.trunc(line / product.m);
      const terms = termsOf(product, layer);
      const inA = terms.a + (line - layer * product.m) * product.a.outer;
      const inB = terms.b + (globalId.x - line * product.n) * product.b.outer;
      let sum: f32 = 0;
      for (let term = terms.first; term < terms.end; term++)
        sum += a[inA + term * product.a.inner] * b[inB + term * product.b.inner];
      output[globalId.x] = sum;
    },
  );

export const TEAM = 32;
export const TEAMS = 4;

/** A team of threads for each number of the output, for a `b` whose terms are neighbours in memory. */
export const byTeams = <T extends number>(): Multiply<T> =>
  kernel(
    { workgroupSize: [TEAM, TEAMS], boundsChecks: false },
    (a: readonly f32[], b: readonly T[], output: f32[], product: Product) => {
      const sums = shared<f32>(TEAM * TEAMS);
      const terms = termsOf(product, workgroupId.z);
      const column = workgroupId.x * TEAMS + localId.y;
      const inA = terms.a + workgroupId.y * product.a.outer;
      const inB = terms.b + Math.min(column, product.n - 1) * product.b.outer;
      let sum: f32 = 0;
      for (let term = terms.first + localId.x; term < terms.end; term += TEAM)
        sum += a[inA + term * product.a.inner] * b[inB + term];
      sums[localIndex] = sum;
      workgroupBarrier();
      if (localId.x > 0 || column >= product.n) return;
      for (let lane = 1; lane < TEAM; lane++) sum += sums[localIndex + lane];
      output[(workgroupId.z * product.m + workgroupId.y) * product.n + column] = sum;
    },
  );
