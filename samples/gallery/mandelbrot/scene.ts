import { element } from '../shell/dom.js';
import type { Scene, Stage } from '../shell/sample.js';
import { zoom } from './mandelbrot.kernel.js';
import { createDive } from './simulation.js';

export const kernels = [zoom];

export function start({ gpu, canvas, scaled }: Stage): Scene {
  const height = Math.ceil(Math.sqrt(scaled(600 ** 2)));
  const width = Math.ceil(1.5 * height);
  const dive = createDive(gpu, [width, height], Math.round(width / 3));
  const panel = element('p');

  return {
    canvas,
    panel,
    caption: `${width} × ${height} points a frame`,
    step: dive.step,
    draw() {
      const depth = dive.render();
      gpu.present(dive.picture, canvas);
      panel.textContent = `Magnified ${Number((10 ** depth).toPrecision(2)).toLocaleString('en')} times`;
    },
    dispose: () => dive.picture.dispose(),
  };
}
