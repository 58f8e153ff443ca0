// The single-pass kernels, with their tiles dealt backwards: a workgroup starts before all those that it waits for.
import { numWorkgroups, workgroupId, type i32 } from 'typekernel';
import { onePassCompact, onePassScan } from '../../runtime/primitives/kernels/one-pass.js';
import { sweep } from '../../runtime/primitives/kernels/radix-sweep.js';

const backwards = (): i32 => numWorkgroups.x - 1 - workgroupId.x;

export const lateScan = onePassScan({ size: 32, chunks: 3, items: 1 }, 4, backwards);
export const lateCompact = onePassCompact(32, 3, 4, backwards);
export const lateSweep = sweep(128, 2, 2, 2, backwards);
