// The loop of frames.
import { clamp } from 'typekernel';
import { LONGEST_STEP } from '../simulation.js';
import { byId } from './dom.js';
import { Orbit } from './orbit.js';
import { isPaused } from './pause.js';
import type { Sample } from './sample.js';
import type { Session } from './session.js';

const READOUT_MILLISECONDS = 500;

/** Steps and draws until `signal` stops it. While paused, it draws only when the view or a setting has changed. */
export async function animate({ gpu, scene }: Session, { view }: Sample, signal: AbortSignal): Promise<void> {
  const [stage, readout] = [byId('stage'), byId('frame-time')];
  const orbit = new Orbit(view);
  if (!scene.isFlat) orbit.listenTo(stage, signal);
  const density = gpu.backend === 'cpu' ? 1 : Math.min(devicePixelRatio, 2);
  let drawn = '';
  byId('controls').addEventListener('input', () => (drawn = ''), { signal });

  let cancel = (): void => {};
  signal.addEventListener('abort', () => cancel());
  const nextFrame = (): Promise<number> =>
    new Promise((resolve) => {
      if (signal.aborted) return resolve(0);
      const request = requestAnimationFrame(resolve);
      cancel = () => {
        cancelAnimationFrame(request);
        resolve(0);
      };
    });

  let last = await nextFrame();
  let [since, frames, dt] = [last, 0, LONGEST_STEP / 2];
  while (!signal.aborted) {
    const paused = isPaused();
    const [width, height] = [stage.clientWidth, stage.clientHeight].map((side) =>
      Math.max(Math.round(side * density), 1),
    );
    const eye = orbit.advance(paused ? 0 : dt);
    const wanted = [eye.x, eye.y, eye.z, width, height].join();
    if (!paused) scene.step(dt);
    if (!paused || wanted !== drawn) {
      drawn = wanted;
      await scene.draw({ eye, width, height }, paused);
    }
    const now = await nextFrame();
    if (signal.aborted) return;
    dt = clamp((now - last) / 1000, 0.001, LONGEST_STEP);
    last = now;
    frames++;
    if (!paused && now - since < READOUT_MILLISECONDS) continue;
    const text = paused ? 'Paused' : `${((now - since) / frames).toFixed(1)} ms`;
    if (readout.textContent !== text) readout.textContent = text;
    [since, frames] = [now, 0];
  }
}
