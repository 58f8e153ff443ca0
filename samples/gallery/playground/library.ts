// The menus of examples and of saved drafts.
import { button, byId, element } from '../shell/dom.js';
import { adopt, discard, newDraft, savedDrafts, type Draft } from './drafts.js';
import { EXAMPLES } from './examples.js';
import { attachMenu } from './menu.js';
import { workOf, type Work } from './work.js';

function titleOf({ source }: Work): string {
  const kernels = Array.from(source.matchAll(/\bconst ([\p{ID_Continue}$]+) = kernel\b/gu), ([, name]) => name);
  return (kernels.join(', ') || source.trim() || '(empty)').slice(0, 80);
}

export function offerLibrary(open: (draft: Draft) => void, currentWork: () => Work): void {
  const entry = (label: string, close: () => void, draft: () => Draft): HTMLElement =>
    button(label, () => {
      close();
      open(draft());
    });

  attachMenu(byId('examples'), (close) =>
    Object.entries(EXAMPLES).map(([name, example]) =>
      entry(name, close, () => newDraft(workOf({ ...example, backend: currentWork().backend }))),
    ),
  );

  attachMenu(byId('drafts'), (close) => {
    const rows = savedDrafts().map((draft) => {
      const title = titleOf(draft.work);
      const choice = entry(title, close, () => adopt(draft));
      const when = new Date(draft.saved ?? 0).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
      choice.append(element('small', {}, when));
      const onclick = (): void => {
        if (!confirm(`Delete the draft "${title}" of ${when}?`)) return;
        discard(draft);
        close();
      };
      return element(
        'div',
        {},
        choice,
        element('button', { className: 'discard', ariaLabel: `Delete ${title}`, onclick }, '×'),
      );
    });
    return rows.length > 0 ? rows : [element('p', {}, 'Whatever you edit is kept here.')];
  });
}
