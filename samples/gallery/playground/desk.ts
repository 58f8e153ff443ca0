// Which draft is open. Each entry of the browser's history has its own, so Back, Forward and a reload return to it.
import { keepInTab, latestDraft, newDraft, recall, save, setLatest, type Draft } from './drafts.js';
import { hashOf, workInHash, type Work } from './work.js';

/** The history holds the draft itself only where the tab's storage does not. */
type Entry = { readonly id?: string; readonly draft?: Draft } | null;

const PLAIN_ADDRESS = location.pathname + location.search;

export class Desk {
  private draft!: Draft;

  constructor(private readonly firstWork: Work) {}

  /** What this entry held before, or else what its link holds, or else the latest draft. */
  openAddress(): Work {
    const entry = history.state as Entry;
    const linked = workInHash(location.hash);
    const known = entry?.draft ?? recall(entry?.id ?? '');
    this.draft = known ?? (linked ? newDraft(linked) : (latestDraft() ?? newDraft(this.firstWork)));
    history.replaceState(this.keep(), '');
    // To read a link is not yet to work on it.
    if (!linked) setLatest(this.draft);
    return this.draft.work;
  }

  open(draft: Draft): Work {
    if (draft.id === this.draft.id) return this.draft.work;
    this.draft = draft;
    history.pushState(this.keep(), '', PLAIN_ADDRESS);
    setLatest(draft);
    return draft.work;
  }

  /** Says whether the edit will outlast the tab. A link in the address bar goes, since it is now out of date. */
  edit(work: Work): boolean {
    const saved = save({ ...this.draft, work });
    this.draft = saved ?? { ...this.draft, work };
    setLatest(this.draft);
    const [before, entry] = [history.state as Entry, this.keep()];
    // Browsers limit how often the history may change.
    if (location.hash || !entry?.id || entry.id !== before?.id) history.replaceState(entry, '', PLAIN_ADDRESS);
    return saved !== undefined;
  }

  /** Puts the work in the address bar, and gives that link. */
  share(): string {
    history.replaceState(history.state, '', hashOf(this.draft.work));
    return location.href;
  }

  private keep(): Entry {
    return keepInTab(this.draft) ? { id: this.draft.id } : { draft: this.draft };
  }
}
