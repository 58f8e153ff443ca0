// A radix pass for subgroups of 32 threads or more. Ballots tell each thread which others hold a key of its digit.
import {
  array,
  countOneBits,
  countTrailingZeros,
  kernel,
  numWorkgroups,
  shared,
  subgroupBallot,
  subgroupInvocationId,
  subgroupShuffle,
  subgroupSize,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type i32,
  type u32,
} from '../../lang/index.js';
import { inUse } from './in-use.js';
import { DIGIT_BITS, digitOf, DIGITS, type KeyOrder } from './key-order.js';
import { INTEGER_SUM, MODES } from './monoid.js';
import { rowLoader, startOf, tileCounter, type RadixPass } from './radix.js';
import { subgroupTeam } from './team.js';

/** The threads that rank their keys together: a subgroup, or a part of a wider one. */
export const SQUAD = 32;

/** A bit for each thread of the squad that has this digit. */
function peersOf(digit: i32): i32 {
  let peers = -1;
  for (let bit = 0; bit < DIGIT_BITS; bit++) {
    const isSet = (digit & (1 << bit)) !== 0;
    const ballot = subgroupBallot(isSet);
    const votes = subgroupSize > SQUAD ? ballot[subgroupInvocationId >> 5] : ballot.x;
    peers &= isSet ? votes | 0 : ~votes;
  }
  return peers;
}

/** A workgroup has a thread for each digit. It sorts its tile in shared memory, so keys of one digit leave side by side. */
export function ballotPass(items: number): RadixPass {
  const size = DIGITS;
  const squads = size / SQUAD;
  const tile = size * items;
  const team = subgroupTeam<u32>(INTEGER_SUM, size);
  const loadRows = rowLoader(items, SQUAD);

  /** How many of the squad's earlier keys have this digit. */
  const rankInSquad = (counters: Atomic<i32>[], first: i32, digit: i32): i32 => {
    const peers = peersOf(digit);
    const below = countOneBits(peers & ~(-1 << subgroupInvocationId));
    let before = 0;
    if (below === 0) before = counters[first + digit].add(countOneBits(peers));
    return subgroupShuffle(before, (subgroupInvocationId & -SQUAD) + countTrailingZeros(peers)) + below;
  };

  /** Turns each squad's count of a digit into its start in the sorted tile. Gives the digit's own start. */
  const scanCounters = (counters: Atomic<i32>[], memory: u32[], digit: i32): i32 => {
    const starts = array<i32>(squads);
    let sum = 0;
    for (let squad = 0; squad < squads; squad++) {
      starts[squad] = sum;
      sum += counters[squad * DIGITS + digit].load();
    }
    const before = team.scan(memory, digit, sum >>> 0, MODES.add).before | 0;
    for (let squad = 0; squad < squads; squad++) counters[squad * DIGITS + digit].store(before + starts[squad]);
    return before;
  };

  const moveKeys = kernel(
    { workgroupSize: size, boundsChecks: false },
    (
      keys: readonly u32[],
      values: readonly u32[],
      count: readonly u32[],
      ends: readonly u32[],
      movedKeys: u32[],
      movedValues: u32[],
      order: KeyOrder,
      shift: i32,
    ) => {
      const staged = shared<u32>(tile);
      const counters = shared<Atomic<i32>>(squads * DIGITS);
      const offsets = shared<i32>(DIGITS);
      const memory = shared<u32>(team.memory);
      const base = workgroupId.x * tile;
      const end = inUse(keys.length, count);
      if (base >= end) return;
      const rank = team.rank();
      const first = base + (rank & -SQUAD) * items + (rank & (SQUAD - 1));
      const ownCounters = (rank >> 5) * DIGITS;

      const rows = loadRows(keys, first, end);
      const startInOutput = startOf(ends, rank * numWorkgroups.x + workgroupId.x);
      const places = array<i32>(items);
      for (let row = 0; row < items; row++) {
        // Places past the end take the highest digit, so they stay last.
        const digit = digitOf(rows[row], order, shift) | (first + row * SQUAD < end ? 0 : DIGITS - 1);
        places[row] = (rankInSquad(counters, ownCounters, digit) << DIGIT_BITS) | digit;
      }
      workgroupBarrier();
      offsets[rank] = startInOutput - scanCounters(counters, memory, rank);
      workgroupBarrier();
      for (let row = 0; row < items; row++) {
        places[row] = (places[row] >> DIGIT_BITS) + counters[ownCounters + (places[row] & (DIGITS - 1))].load();
        staged[places[row]] = rows[row];
      }
      workgroupBarrier();

      const targets = array<i32>(items);
      for (let row = 0; row < items; row++) {
        const place = row * size + rank;
        const key = staged[place];
        targets[row] = offsets[digitOf(key, order, shift)] + place;
        if (base + place < end) movedKeys[targets[row]] = key;
      }
      if (values.length === 0) return;

      const carried = loadRows(values, first, end);
      workgroupBarrier();
      for (let row = 0; row < items; row++) staged[places[row]] = carried[row];
      workgroupBarrier();
      for (let row = 0; row < items; row++) {
        if (base + row * size + rank < end) movedValues[targets[row]] = staged[row * size + rank];
      }
    },
  );

  return { countDigits: tileCounter(size, items), moveKeys, tile, threads: size };
}
