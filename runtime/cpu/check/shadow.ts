// Remembers enough of the accesses to one buffer, image or shared variable to find a race with any later one.
//
// Two accesses are ordered if one thread made both, or if a barrier for that memory lies between them in one workgroup.
// Workgroups run one after the other, and an epoch is the stretch between two barriers. So for each cell and kind of
// access, two witnesses will do: one from an earlier workgroup, or else two threads of the latest epoch.
import type { CheckSite } from '../program.js';

export const ACCESS_KINDS: readonly CheckSite['access'][] = ['read', 'write', 'atomic read', 'atomic write'];

/** For each kind, those that it conflicts with. */
const CONFLICTS: readonly (readonly number[])[] = [[1, 3], [1, 3, 0, 2], [1], [1, 0]];

const PAGE_BITS = 8;
/** A witness is its site plus one (zero for none), its thread and its epoch. */
const WITNESS_WORDS = 3;

/** A page has a table for each kind's first and second witnesses, made when it gets its first. */
type Page = (Uint32Array | undefined)[];

/** Who makes an access. Threads are numbered through the whole launch, workgroup by workgroup. */
export interface Actor {
  site: number;
  kind: number;
  thread: number;
  epoch: number;
  /** The numbers of its workgroup's first thread, and of the next one's. */
  groupStart: number;
  groupEnd: number;
}

export class Shadow {
  private readonly pages = new Map<number, Page>();
  private lastKey = -1;
  private lastPage: Page = [];
  /** After `touch` has found a race: the earlier access. */
  rivalSite = 0;
  rivalThread = 0;

  /** `perWorkgroup`: each workgroup has this memory to itself. */
  constructor(private readonly perWorkgroup: boolean) {}

  /** Records the access, and says whether it races with an earlier one. */
  touch(cell: number, actor: Actor): boolean {
    const page = this.pageOf(cell >>> PAGE_BITS);
    const at = (cell & ((1 << PAGE_BITS) - 1)) * WITNESS_WORDS;
    const conflicts = CONFLICTS[actor.kind];
    let races = false;
    for (let k = 0; k < conflicts.length && !races; k++) {
      const first = conflicts[k] * 2;
      races = this.isRival(page[first], at, actor) || this.isRival(page[first + 1], at, actor);
    }
    this.remember(page, at, actor);
    return races;
  }

  private pageOf(key: number): Page {
    if (key !== this.lastKey) {
      if (!this.pages.has(key)) this.pages.set(key, new Array<undefined>(ACCESS_KINDS.length * 2).fill(undefined));
      this.lastKey = key;
      this.lastPage = this.pages.get(key)!;
    }
    return this.lastPage;
  }

  private isRival(table: Uint32Array | undefined, at: number, actor: Actor): boolean {
    if (!table || table[at] === 0) return false;
    const thread = table[at + 1];
    const ordered = isInGroup(thread, actor)
      ? thread === actor.thread || table[at + 2] !== actor.epoch
      : this.perWorkgroup;
    if (ordered) return false;
    this.rivalSite = table[at] - 1;
    this.rivalThread = thread;
    return true;
  }

  private remember(page: Page, at: number, actor: Actor): void {
    let slot = actor.kind * 2;
    const first = page[slot];
    if (first && first[at] !== 0) {
      const inGroup = isInGroup(first[at + 1], actor);
      // A witness from an earlier workgroup races with all that this one would.
      if (!inGroup && !this.perWorkgroup) return;
      if (inGroup && first[at + 2] === actor.epoch) {
        if (first[at + 1] === actor.thread) return;
        slot++;
      }
    }
    const table = (page[slot] ??= new Uint32Array(WITNESS_WORDS << PAGE_BITS));
    table[at] = actor.site + 1;
    table[at + 1] = actor.thread;
    table[at + 2] = actor.epoch;
  }
}

const isInGroup = (thread: number, actor: Actor): boolean => thread >= actor.groupStart && thread < actor.groupEnd;
