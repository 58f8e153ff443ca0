// Work in the browser's storage. A tab keeps its own copy of each draft that it opens, and edited ones outlast the tab.
import { workOf, type Work } from './work.js';

export interface Draft {
  readonly id: string;
  readonly work: Work;
  /** When it last went to `localStorage`. */
  readonly saved?: number;
}

type Store = 'localStorage' | 'sessionStorage';

const PREFIX = 'typekernel-draft:';
const CURRENT = 'typekernel-current-draft';

/** Storage may be blocked or full, or hold what something else wrote. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const read = (store: Store, id: string): Draft | undefined =>
  attempt(() => {
    const { work, saved } = JSON.parse(window[store].getItem(PREFIX + id)!) as Draft;
    return { id, work: workOf(work), saved };
  });

const write = (store: Store, draft: Draft): boolean =>
  attempt(() => {
    window[store].setItem(PREFIX + draft.id, JSON.stringify(draft));
    return true;
  }) ?? false;

export const newDraft = (work: Work): Draft => ({ id: crypto.getRandomValues(new Uint32Array(2)).join('-'), work });

/** The newest first. */
export function savedDrafts(): Draft[] {
  return (attempt(() => Object.keys(localStorage)) ?? [])
    .flatMap((key) => (key.startsWith(PREFIX) && read('localStorage', key.slice(PREFIX.length))) || [])
    .sort((a, b) => (b.saved ?? 0) - (a.saved ?? 0));
}

/** A saved draft, to go on with in this tab. Another tab's is copied, so that neither writes over the other. */
export function adopt(draft: Draft): Draft {
  const own = read('sessionStorage', draft.id);
  return own && own.saved === draft.saved ? own : newDraft(draft.work);
}

/** This tab's draft of that id. */
export const recall = (id: string): Draft | undefined => read('sessionStorage', id);

/** Keeps a draft for this tab alone, and says whether it could. */
export const keepInTab = (draft: Draft): boolean => write('sessionStorage', draft);

/** Gives the draft as it was saved, or nothing if it could not be. */
export function save(draft: Draft): Draft | undefined {
  const stored = read('localStorage', draft.id);
  // A duplicated tab has the same drafts, and may have saved this one since.
  const own = stored && stored.saved !== draft.saved ? newDraft(draft.work) : draft;
  const saved = { ...own, saved: Date.now() };
  return write('localStorage', saved) ? saved : undefined;
}

export const discard = ({ id }: Draft): void => attempt(() => localStorage.removeItem(PREFIX + id));

export const setLatest = ({ id }: Draft): void => attempt(() => sessionStorage.setItem(CURRENT, id));

/** What this tab worked on last, or else any tab. */
export function latestDraft(): Draft | undefined {
  const own = recall(attempt(() => sessionStorage.getItem(CURRENT)) ?? '');
  return own ?? savedDrafts().map(adopt).at(0);
}
