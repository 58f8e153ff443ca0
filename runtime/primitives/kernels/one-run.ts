// A reduction of 32-bit numbers in one run. Each workgroup posts its total and takes a ticket, and the one with the last
// ticket combines the posts in a fixed order. WGSL does not promise that it sees them: it works out any that it does not.
import {
  array,
  bitcastToF32,
  bitcastToU32,
  kernel,
  localIndex,
  numWorkgroups,
  shared,
  storageBarrier,
  workgroupId,
  type Atomic,
  type f32,
  type i32,
  type Kernel,
  type u32,
} from '../../lang/index.js';
import { inUse } from './in-use.js';
import { agreeOn, WORDS_A_TILE } from './look-back.js';
import { MODES, type Coding, type Monoid } from './monoid.js';
import { portableTeam } from './team.js';

/** The most workgroups that may share one total. */
export const MAX_POSTS = 1024;
/** The posts' low halves come first, then their high ones, and then the count of tickets. */
const TICKETS = WORDS_A_TILE * MAX_POSTS;
/** A device's runs share these words. They start as zeros, and need no clearing: runs take turns to set and clear `TURN`. */
export const TALLY_WORDS = TICKETS + 1;
const TURN = 1 << 16;
const HALF = TURN - 1;

export interface OneRun<T> {
  /** Gives the total of each part of `span` elements, a workgroup for each. If `span` is 0, gives the total of all. */
  readonly kernel: Kernel<
    [input: readonly T[], count: readonly u32[], tally: Atomic<u32>[], output: T[], span: i32, mode: i32]
  >;
  readonly tile: number;
}

export interface Bits<T> {
  readonly toBits: (value: T) => u32;
  readonly fromBits: (bits: u32) => T;
}

export const WORD_BITS: Bits<u32> = { toBits: (word) => word, fromBits: (bits) => bits };
export const FLOAT_BITS: Bits<f32> = { toBits: (value) => bitcastToU32(value), fromBits: (bits) => bitcastToF32(bits) };

const never = (): boolean => false;

/** The operator must be commutative. A workgroup that `isLate` posts nothing, for tests. */
export function oneRun<T>(
  monoid: Monoid<T>,
  { encode, decode }: Coding<T>,
  { toBits, fromBits }: Bits<T>,
  size: number,
  rows: number,
  isLate = never,
): OneRun<T> {
  const { identity, combine } = monoid;
  const team = portableTeam<T>(monoid, size);
  const tile = size * rows;
  const postsEach = MAX_POSTS / size;

  /** This thread's share of the tiles that begin at `start` and are `step` apart. */
  const shareOf = (input: readonly T[], start: i32, step: i32, end: i32, mode: i32): T => {
    let share = identity(mode);
    for (let base = start; base < end; base += step) {
      const first = base + localIndex;
      const values = array<T>(rows);
      if (base + tile <= end) {
        for (let row = 0; row < rows; row++) values[row] = input[first + row * size];
      } else {
        const neutral = decode(identity(mode), mode);
        for (let row = 0; row < rows; row++) values[row] = input[Math.min(first + row * size, end - 1)];
        for (let row = 0; row < rows; row++) values[row] = first + row * size < end ? values[row] : neutral;
      }
      const add = (known: i32, coded: i32): void => {
        let sum = identity(known);
        for (let row = 0; row < rows; row++) sum = combine(sum, encode(values[row], coded), known);
        share = combine(share, sum, known);
      };
      // Telling the operators apart at each element would take longer than reading it.
      if (mode === MODES.add) add(MODES.add, MODES.add);
      else if (mode === MODES.mul) add(MODES.mul, MODES.mul);
      else add(MODES.max, mode);
    }
    return share;
  };

  const reduce = kernel(
    { workgroupSize: size, boundsChecks: false },
    (input: readonly T[], count: readonly u32[], tally: Atomic<u32>[], output: T[], span: i32, mode: i32) => {
      const memory = shared<T>(team.memory);
      const next = shared<Atomic<i32>>(1);
      const common = shared<i32>(1);
      const length = inUse(input.length, count);
      const parts = numWorkgroups.x;
      // Only the thread that takes the ticket reads this, so it does so before the last workgroup changes it.
      let turn = localIndex === 0 && span === 0 && parts > 1 ? ~tally[TICKETS].load() & TURN : 0;
      let part = workgroupId.x;
      let hasTicket = false;
      let share = identity(mode);

      // A missing post goes through the same code as any other, so that it has the same bits.
      while (part >= 0) {
        const first = part * (span > 0 ? span : tile);
        const end = span > 0 ? Math.min(first + span, length) : length;
        const total = team.total(memory, shareOf(input, first, span > 0 ? tile : parts * tile, end, mode), mode);
        if (span > 0 || parts === 1) {
          if (localIndex === 0) output[part] = decode(total, mode);
          return;
        }
        if (localIndex === 0 && (hasTicket || !isLate())) {
          tally[part].store(turn | (toBits(total) & HALF));
          tally[MAX_POSTS + part].store(turn | (toBits(total) >>> 16));
        }
        if (hasTicket) storageBarrier();
        else {
          if (localIndex === 0) next[0].store(tally[TICKETS].add(1) | 0);
          const ticket = agreeOn(next, common);
          if ((ticket & HALF) < parts - 1) return;
          turn = ~ticket & TURN;
          hasTicket = true;
        }

        share = identity(mode);
        const words = array<u32>(WORDS_A_TILE * postsEach);
        for (let k = 0; k < WORDS_A_TILE * postsEach; k++) words[k] = tally[k * size + localIndex].load();
        const neutral = identity(mode);
        let missing = 0;
        for (let k = 0; k < postsEach; k++) {
          const other = k * size + localIndex;
          const [low, high] = [words[k], words[postsEach + k]];
          const posted = fromBits(((low & HALF) | (high << 16)) >>> 0);
          share = combine(share, other < parts ? posted : neutral, mode);
          missing = other < parts && (((low ^ turn) | (high ^ turn)) & TURN) !== 0 ? other + 1 : missing;
        }
        if (missing > 0) next[0].max(missing);
        part = agreeOn(next, common) - 1;
      }

      // The next run must find no word that looks like its own.
      for (let other = parts + localIndex; other < MAX_POSTS; other += size) {
        tally[other].store(turn);
        tally[MAX_POSTS + other].store(turn);
      }
      if (localIndex === 0) tally[TICKETS].store(turn);
      const total = team.total(memory, share, mode);
      if (localIndex === 0) output[0] = decode(total, mode);
    },
  );
  return { kernel: reduce, tile };
}
