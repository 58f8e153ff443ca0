// Downloads a sample and keeps it running, on a new device if one is lost. If it cannot, it says what would work.
import { TypekernelError, type BackendName } from 'typekernel';
import { SAMPLES } from '../samples.js';
import { LONGEST_STEP } from '../simulation.js';
import { animate } from './animation.js';
import { button, byId, element, messageOf } from './dom.js';
import { isPaused } from './pause.js';
import type { Sample, SampleModule } from './sample.js';
import { alternativesTo, withSession } from './session.js';
import { BACKENDS, type Settings } from './settings.js';
import { showRunning } from './sources.js';
import { showControls, showFailure, showLoading, showScene } from './stage.js';

/** A sample that loses its device this often is itself the likely cause. */
const MOST_LOSSES = 3;
/** Seconds to simulate for a sample that starts paused, since some have nothing to show at first. */
const STILL_SKIP = 0.25;

export interface Playback {
  readonly signal: AbortSignal;
  restart(): void;
  chooseBackend(backend: BackendName): void;
}

/** Resolves when it is stopped or, with the reason, when the device is lost. */
async function playOnce(module: SampleModule, settings: Settings, playback: Playback): Promise<Error | undefined> {
  const sample: Sample = SAMPLES[settings.sample];
  const lost = new AbortController();
  try {
    await withSession(module, settings, playback, async (session) => {
      void session.gpu.lost.then((reason) => lost.abort(reason));
      const skip = settings.skip ?? (isPaused() ? STILL_SKIP : 0);
      for (let time = 0; time < skip; time += LONGEST_STEP) session.scene.step(LONGEST_STEP);
      showScene(session, sample.title);
      showRunning(session);
      const ended = new AbortController();
      await animate(session, sample, AbortSignal.any([playback.signal, lost.signal, ended.signal])).finally(() =>
        ended.abort(),
      );
    });
  } catch (error) {
    if (error instanceof TypekernelError && error.code === 'lost') return error;
    if (!lost.signal.aborted) throw error;
  }
  return lost.signal.reason as Error | undefined;
}

async function keepPlaying(module: SampleModule, settings: Settings, playback: Playback): Promise<void> {
  for (let losses = 1; ; losses++) {
    const loss = await playOnce(module, settings, playback);
    if (!loss || playback.signal.aborted) return;
    if (losses > MOST_LOSSES) throw new Error(`The device was lost ${losses} times. ${loss.message}`);
    showLoading();
    showRunning();
    byId('notice').textContent = 'The device was lost, so the sample has started again on a new one.';
  }
}

function offer(backends: readonly BackendName[], { chooseBackend }: Playback): HTMLElement {
  if (backends.length === 0) return element('p', {}, 'No other backend runs this sample in this browser.');
  const buttons = backends.map((name) => button(BACKENDS[name], () => chooseBackend(name)));
  return element('p', { className: 'remedy' }, 'It works on', ...buttons.flatMap((each) => [' ', each]));
}

export async function play(settings: Settings, playback: Playback): Promise<void> {
  const { title, load }: Sample = SAMPLES[settings.sample];
  let module: SampleModule | undefined;
  showLoading();
  showRunning();
  try {
    module = await load();
    playback.signal.throwIfAborted();
    showControls(module.controls);
    await keepPlaying(module, settings, playback);
  } catch (error) {
    if (playback.signal.aborted) return;
    showRunning();
    if (!module) {
      // A browser remembers that a module failed, until the page is loaded again.
      const retry = button('Try again', () => location.reload());
      return showFailure(`${title} could not be downloaded.`, messageOf(error)).append(retry);
    }
    const where = settings.backend === 'auto' ? '' : ` on ${BACKENDS[settings.backend]}`;
    const reason = messageOf(error).replace(/^No backend will do\.\n\w+: (?=.*$)/, '');
    const failure = showFailure(`${title} cannot run${where} here.`, reason);
    failure.append(offer(await alternativesTo(settings.backend, module, playback), playback));
  }
}
