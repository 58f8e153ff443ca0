// What a run has come to: its state or outcome, what it wrote, and its logs.
import { byId, element } from '../shell/dom.js';
import type { Result } from './messages.js';

function resultView({ name, text, picture }: Result): HTMLElement {
  const view = element('div', {}, element('h2', {}, name));
  if (picture) {
    const canvas = view.appendChild(element('canvas', { width: picture.width, height: picture.height }));
    canvas.getContext('2d')?.putImageData(picture, 0, 0);
  }
  view.append(element('pre', {}, text));
  return view;
}

export function showOutcome(verdict?: HTMLElement, results: readonly Result[] = []): void {
  // A button in the verdict goes with it.
  if (byId('outcome').contains(document.activeElement)) byId('run').focus();
  byId('outcome').replaceChildren(...(verdict ? [verdict] : []), ...results.map(resultView));
}

export function addLog(line: string): void {
  if (!byId('logs').firstChild) byId('logs').append(element('h2', {}, 'console'), element('pre'));
  byId('logs').lastElementChild!.append(`${line}\n`);
}

export const clearLogs = (): void => byId('logs').replaceChildren();

export function markOutdated(isOutdated: boolean): void {
  byId('outdated').hidden = !isOutdated;
  byId('results').classList.toggle('stale', isOutdated);
}
