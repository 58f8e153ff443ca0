// What the stage and the panel beside it show: a scene, the wait for one, or why there is none.
import { byId, element } from './dom.js';
import type { Session } from './session.js';
import { BACKENDS } from './settings.js';

function showMessage(message: HTMLElement): void {
  for (const id of ['panel', 'backend', 'frame-time', 'caption']) byId(id).replaceChildren();
  byId('hint').hidden = true;
  byId('stage').replaceChildren(message);
}

export const showLoading = (): void => showMessage(element('p', { className: 'message' }, 'Loading…'));

/** Gives the message, to which a remedy can be added. */
export function showFailure(headline: string, detail: string): HTMLElement {
  const failure = element(
    'div',
    { id: 'failure', className: 'message', role: 'alert' },
    element('strong', { className: 'problem' }, headline),
    element('p', {}, detail),
  );
  showMessage(failure);
  return failure;
}

export function showScene({ gpu, scene }: Session, title: string): void {
  Object.assign(scene.canvas, { role: 'img', ariaLabel: title });
  byId('stage').replaceChildren(scene.canvas);
  byId('hint').hidden = !!scene.isFlat;
  byId('panel').replaceChildren(scene.panel ?? '');
  byId('backend').textContent = BACKENDS[gpu.backend];
  byId('caption').textContent = scene.caption;
  byId('notice').append(
    ...gpu.passedOver.map(({ backend, reason }) => ` ${BACKENDS[backend]} was passed over: ${reason}.`),
  );
}

/** Controls that are there already stay in place, and so keep the focus. */
export function showControls(controls: readonly HTMLElement[]): void {
  if (byId('controls').firstChild !== controls[0]) byId('controls').replaceChildren(...controls);
}
