import type { BackendName } from 'typekernel';
import { SAMPLES } from './samples.js';
import { Choices } from './shell/choices.js';
import { byId } from './shell/dom.js';
import { play } from './shell/player.js';
import { addressOf, readSettings, type Settings } from './shell/settings.js';
import { showSources } from './shell/sources.js';
import { showControls } from './shell/stage.js';

const choices = new Choices(choose);
let shown: Settings | undefined;
let current = new AbortController();

function choose(change: Partial<Settings>): void {
  const address = addressOf({ ...shown!, ...change });
  if (address !== addressOf(shown!)) history.pushState(null, '', address);
  else if (!document.getElementById('failure')) return;
  show();
}

/** For the buttons in an error message, which go with it. */
function chooseBackend(backend: BackendName): void {
  choose({ backend });
  choices.backends.focus();
}

/** Shows what the address asks for. It does not wait for the sample before, which may still be downloading. */
function show(): void {
  const { settings, problems } = readSettings(location.search);
  current.abort();
  current = new AbortController();
  if (settings.sample !== shown?.sample) showControls([]);
  shown = settings;
  choices.show(settings);
  byId('notice').textContent = problems.join(' ');
  void showSources(SAMPLES[settings.sample]);
  void play(settings, { signal: current.signal, restart: show, chooseBackend });
}

addEventListener('popstate', show);
show();
