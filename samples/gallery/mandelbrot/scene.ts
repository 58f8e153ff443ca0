import { element } from '../shell/dom.js';
import { slider } from '../shell/controls.js';
import type { Scene, Stage } from '../shell/sample.js';
import { zoom } from './mandelbrot.kernel.js';
import { createDive } from './simulation.js';

export const kernels = [zoom];

const settings = { speed: 1, percentInF32: 33 };
export const controls = [
  slider('Speed', settings, 'speed', [0, 4, 0.25]),
  slider('Percent in f32', settings, 'percentInF32', [0, 100, 1]),
];

export function start({ gpu, canvas, scaled }: Stage): Scene {
  const height = Math.ceil(Math.sqrt(scaled(600 ** 2)));
  const width = Math.ceil(1.5 * height);
  const dive = createDive(gpu, [width, height]);
  const panel = element('p');

  return {
    canvas,
    panel,
    caption: `${width} × ${height} points a frame`,
    threads: width * height,
    isFlat: true,
    step: (dt) => dive.step(settings.speed * dt),
    draw() {
      const depth = dive.render(Math.round((width * settings.percentInF32) / 100));
      gpu.present(dive.picture, canvas);
      panel.textContent = `Magnified ${Number((10 ** depth).toPrecision(2)).toLocaleString('en')} times`;
    },
    dispose: () => dive.picture.dispose(),
  };
}
