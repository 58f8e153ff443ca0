// WGSL's subgroup and quad functions. Outside a kernel, the caller is the only active thread of its subgroup.
import { lift, type Unary } from './lift.js';
import type { IntegerVector, NumberVector } from './vector-types.js';
import { vec4u } from './vectors.js';

type OfNumbers = Unary<NumberVector>;

type FromThread = {
  (x: number, thread: number): number;
  <V extends NumberVector>(x: V, thread: number): V;
};

const own = <T>(x: T): T => x;

/** The sum over the subgroup. */
export const subgroupAdd: OfNumbers = own;
/** The sum up to and including this thread. */
export const subgroupInclusiveAdd: OfNumbers = own;
/** The sum over the threads before this one. */
export const subgroupExclusiveAdd: OfNumbers = /* @__PURE__ */ lift(() => 0);
/** The product over the subgroup. */
export const subgroupMul: OfNumbers = own;
/** The product up to and including this thread. */
export const subgroupInclusiveMul: OfNumbers = own;
/** The product over the threads before this one. */
export const subgroupExclusiveMul: OfNumbers = /* @__PURE__ */ lift(() => 1);
/** The least in the subgroup. */
export const subgroupMin: OfNumbers = own;
/** The greatest in the subgroup. */
export const subgroupMax: OfNumbers = own;
/** The bitwise and over the subgroup. */
export const subgroupAnd: Unary<IntegerVector> = own;
/** The bitwise or over the subgroup. */
export const subgroupOr: Unary<IntegerVector> = own;
/** The bitwise xor over the subgroup. */
export const subgroupXor: Unary<IntegerVector> = own;
/** Whether the condition holds in every thread. */
export const subgroupAll: (condition: boolean) => boolean = own;
/** Whether the condition holds in some thread. */
export const subgroupAny: (condition: boolean) => boolean = own;
/** A bit for each thread in which the condition holds. */
export const subgroupBallot = (condition: boolean): vec4u => vec4u(condition, 0, 0, 0);
/** True in the first active thread only. */
export const subgroupElect = (): boolean => true;

/** The first active thread's value. */
export const subgroupBroadcastFirst: OfNumbers = own;
/** The value of one thread, whose id is a build-time constant. */
export const subgroupBroadcast: FromThread = own;
/** The value of the thread with that id. */
export const subgroupShuffle: FromThread = own;
/** The value of the thread whose id is this one's xor a uniform mask. */
export const subgroupShuffleXor: FromThread = own;
/** The value of the thread that is a uniform distance before this one. */
export const subgroupShuffleUp: FromThread = own;
/** The value of the thread that is a uniform distance after this one. */
export const subgroupShuffleDown: FromThread = own;
/** The value of one of the four threads of this quad, whose id is a build-time constant. */
export const quadBroadcast: FromThread = own;
/** The value of the thread whose id is this one's xor 1. */
export const quadSwapX: OfNumbers = own;
/** The value of the thread whose id is this one's xor 2. */
export const quadSwapY: OfNumbers = own;
/** The value of the thread whose id is this one's xor 3. */
export const quadSwapDiagonal: OfNumbers = own;
