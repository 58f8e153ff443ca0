// The single-pass kernels, with their tiles dealt backwards: a workgroup starts before all those that it waits for.
import { numWorkgroups, workgroupId, type f32, type i32 } from 'typekernel';
import { FLOAT_ARITHMETIC, noCoding } from '../../runtime/primitives/kernels/monoid.js';
import { onePassCompact, onePassScan } from '../../runtime/primitives/kernels/one-pass.js';
import { FLOAT_BITS, oneRun } from '../../runtime/primitives/kernels/one-run.js';
import { sweep } from '../../runtime/primitives/kernels/radix-sweep.js';

const backwards = (): i32 => numWorkgroups.x - 1 - workgroupId.x;

export const lateScan = onePassScan({ size: 32, chunks: 3, items: 1 }, 4, backwards);
export const lateCompact = onePassCompact(32, 2, 4, backwards);
export const lateSweep = sweep(128, 2, 2, 2, true, backwards);

/** The odd workgroups never post their totals. */
export const lateTotals = oneRun<f32>(
  FLOAT_ARITHMETIC,
  noCoding<f32>(),
  FLOAT_BITS,
  256,
  2,
  () => workgroupId.x % 2 === 1,
);
