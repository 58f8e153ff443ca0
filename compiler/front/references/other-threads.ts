// What the other threads of a workgroup, which run the same code, may do to the place that an alias names.
import { Ownership } from '../../analysis/ownership.js';
import type { Block, Place, Statement } from '../../ir/nodes.js';
import { isBarrier } from '../../ir/walk.js';
import type { Attempt } from '../lowering/context.js';
import { runFlow } from './flow.js';
import { aliasOf, overwrites, storedBack, writesInside, type Alias } from './places.js';

/** What may have happened since the last barrier: that barrier, a store to a place, or the overwrite of an alias. */
type Event = Statement | Place | Alias;

export class OtherThreads {
  /** The aliases whose place another thread may overwrite after they are bound. */
  readonly overwritten = new Set<Alias>();
  private readonly before = new Map<Statement, Set<Event>>();
  /** For each barrier, the aliases that may be overwritten before the next. */
  private readonly after = new Map<Event, Set<Alias>>();
  private readonly ownership: Ownership;

  constructor(body: Block, { aliases, workgroupSize }: Attempt) {
    this.ownership = new Ownership({ body, workgroupSize, wholeWorkgroups: workgroupSize !== undefined });
    const bound = new Map<Statement, Alias[]>();
    runFlow<Alias>(body, {
      read: () => undefined,
      apply: (statement, earlier) => {
        if (aliases.has(statement)) earlier.add(aliases.get(statement)!);
        else if (statement.kind === 'store') bound.set(statement, [...earlier]);
      },
    });
    runFlow<Event>(body, {
      read: () => undefined,
      apply: (statement, events) => {
        if (aliases.has(statement)) events.delete(aliases.get(statement)!);
        else if (isBarrier(statement)) {
          this.before.set(statement, new Set(events));
          if (!this.after.has(statement)) this.after.set(statement, new Set());
          events.clear();
          events.add(statement);
        } else if (statement.kind === 'store' && statement.place.root.space !== 'local') {
          const { place } = statement;
          events.add(place);
          const source = storedBack(statement);
          for (const alias of bound.get(statement)!) {
            if (!overwrites(place, alias) || (source && aliasOf(source) === alias) || !this.mayMeet(place, alias))
              continue;
            for (const event of events.add(alias)) this.after.get(event)?.add(alias);
            this.overwritten.add(alias);
          }
        }
      },
    });
  }

  /** Whether this barrier may bring another thread's overwrite of the alias's place. */
  bringsOverwrite(barrier: Statement, alias: Alias): boolean {
    return this.before.get(barrier)!.has(alias);
  }

  /** Whether that may happen between this barrier and the next. */
  overwritesNext(barrier: Statement, alias: Alias): boolean {
    return this.after.get(barrier)!.has(alias);
  }

  /** Whether the barrier may bring another thread's write to a part of it. */
  bringsChange(barrier: Statement, alias: Alias): boolean {
    const events = [...this.before.get(barrier)!];
    return events.some((event) => 'root' in event && writesInside(event, alias) && this.mayMeet(event, alias));
  }

  private mayMeet(stored: Place, { place }: Alias): boolean {
    return !this.ownership.keepsThreadsApart(stored, place);
  }
}
