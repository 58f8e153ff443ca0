import { SAMPLES } from './samples.js';
import { byId, element, messageOf, tabs } from './shell/dom.js';
import { play } from './shell/player.js';
import { BACKENDS, readSettings, type Settings } from './shell/settings.js';
import { showSources } from './shell/sources.js';

/** A sample that loses its device this often is itself the likely cause. */
const MOST_LOSSES = 3;

let current = new AbortController();
let finished = Promise.resolve();

function addressWith(name: string, value: string): string {
  const query = new URLSearchParams(location.search);
  query.set(name, value);
  return `?${query}`;
}

function go(address: string): void {
  history.pushState(null, '', address);
  show();
}

function showChoices(settings?: Settings): void {
  const links = Object.entries(SAMPLES).map(([name, { title }]) => {
    const href = settings ? addressWith('sample', name) : `?sample=${name}`;
    const onclick = (event: MouseEvent): void => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(href);
    };
    return element('a', { href, onclick, ariaCurrent: name === settings?.sample ? 'page' : null }, title);
  });
  byId('samples').replaceChildren(...links);
  if (!settings) return;
  const { title, summary } = SAMPLES[settings.sample];
  links.find((link) => link.ariaCurrent)?.scrollIntoView({ block: 'nearest', inline: 'center' });
  byId('backends').replaceChildren(...tabs(BACKENDS, settings.backend, (name) => go(addressWith('backend', name))));
  byId('title').textContent = title;
  byId('summary').textContent = summary;
  document.title = `${title} · typekernel`;
}

function clearStage(notice: string, className = ''): void {
  for (const id of ['stage', 'panel', 'backend', 'frame-time', 'caption']) byId(id).replaceChildren();
  Object.assign(byId('notice'), { textContent: notice, className });
}

async function keepPlaying(signal: AbortSignal): Promise<void> {
  const settings = readSettings(location.search);
  showChoices(settings);
  showSources(SAMPLES[settings.sample]).catch((error) => byId('notice').append(messageOf(error)));
  clearStage('');
  for (let losses = 1; !signal.aborted; losses++) {
    const loss = await play(settings, signal, show);
    if (!loss) return;
    if (losses > MOST_LOSSES)
      throw new Error(`The device was lost ${losses} times. Try another backend. ${loss.message}`);
    clearStage('The device was lost, so the sample has started again on a new one.');
  }
}

/** Shows what the address asks for, once the sample before it has let go of its device. */
function show(): void {
  current.abort();
  const { signal } = (current = new AbortController());
  finished = finished.then(() => keepPlaying(signal)).catch((error) => clearStage(messageOf(error), 'problem'));
}

addEventListener('popstate', show);
showChoices();
show();
