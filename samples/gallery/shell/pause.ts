// The button that holds every sample still. It starts pressed for a visitor who asks for less motion.
import { byId } from './dom.js';

export const reducedMotion = matchMedia('(prefers-reduced-motion)');
let paused = false;

export const isPaused = (): boolean => paused;

function setPaused(value: boolean): void {
  paused = value;
  byId('pause').textContent = paused ? 'Play' : 'Pause';
}

byId('pause').onclick = () => setPaused(!paused);
reducedMotion.onchange = ({ matches }) => matches && setPaused(true);
setPaused(reducedMotion.matches);
