import { element } from '../shell/dom.js';

const STEPS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 };

/** Makes a button open a list of buttons. Unlike a `select`, it chooses nothing as the arrow keys go through it. */
export function attachMenu(opener: HTMLButtonElement, entries: (close: () => void) => HTMLElement[]): void {
  const list = element('div', { className: 'menu', popover: 'auto' });
  opener.after(list);
  opener.popoverTargetElement = list;

  function close(): void {
    list.hidePopover();
    opener.focus();
  }

  list.addEventListener('beforetoggle', ({ newState }) => {
    if (newState !== 'open') return;
    list.replaceChildren(...entries(close));
    const { bottom, left } = opener.getBoundingClientRect();
    list.style.top = `${bottom + scrollY + 4}px`;
    list.style.setProperty('--left', `${left}px`);
  });

  opener.onkeydown = list.onkeydown = (event) => {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    list.togglePopover(true);
    const buttons = [...list.querySelectorAll<HTMLElement>('button:not(.discard)')];
    const focused = buttons.indexOf(document.activeElement as HTMLElement);
    buttons.at((Math.max(focused, step > 0 ? -1 : 0) + step) % buttons.length)?.focus();
  };
}
