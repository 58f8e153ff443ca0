import { blur, grayscale } from '../../images/images.kernel.js';
import { checkbox, slider } from '../shell/controls.js';
import { element, labelled } from '../shell/dom.js';
import type { Scene, Stage } from '../shell/sample.js';
import { disposeAll } from '../simulation.js';
import { expose, measure, meter } from './exposure.kernel.js';
import { paintLandscape } from './landscape.kernel.js';
import { openPicture, paintPicture, uploadPicture, type OwnPicture } from './picture.js';
import { createFilters } from './simulation.js';

export const kernels = [measure, meter, expose, grayscale, blur, paintLandscape];

/** Longer than the exposure takes to adapt. */
const SETTLING_SECONDS = 10;

const settings = { exposure: true, grayscale: false, blur: 0 };
const fileInput = element('input', { type: 'file', accept: 'image/*' });
const fileProblem = element('p', { className: 'problem', role: 'alert' });
let ownPicture: OwnPicture | undefined;

export const controls = [
  labelled('Your picture', fileInput),
  fileProblem,
  checkbox('Auto-exposure', settings, 'exposure'),
  checkbox('Grayscale', settings, 'grayscale'),
  slider('Blur', settings, 'blur', [0, 8, 1]),
];

async function takeFile({ restart }: Stage): Promise<void> {
  const file = fileInput.files?.[0];
  if (!file) return;
  try {
    ownPicture = await openPicture(file);
    fileProblem.textContent = '';
    restart();
  } catch {
    fileProblem.textContent = `${file.name} is not a picture that this browser can read.`;
  }
}

function histogramView(bins: Uint32Array): HTMLElement {
  const tallest = Math.max(...bins, 1);
  const bars = Array.from(bins, (count) => element('span', { style: `height: ${(100 * count) / tallest}%` }));
  return element('div', { className: 'histogram', role: 'img', ariaLabel: 'Histogram of the brightness' }, ...bars);
}

export async function start(stage: Stage): Promise<Scene> {
  const { gpu, canvas } = stage;
  fileInput.onchange = () => takeFile(stage);
  const picture = ownPicture ? uploadPicture(stage, ownPicture) : paintPicture(stage);
  const { width, height } = picture;
  const filters = createFilters(gpu, picture);
  const shown = gpu.image('rgba8unorm', [width, height]);
  let [time, drawnAt] = [0, 0];

  return {
    canvas,
    caption: `${width} × ${height} pixels`,
    threads: width * height,
    otherThreads: { meter: 1 },
    isFlat: true,
    panel: histogramView(await filters.bins.read()),
    step: (dt) => (time += dt),
    draw(_, isPaused) {
      const filtered = filters.step(isPaused ? SETTLING_SECONDS : time - drawnAt, settings);
      drawnAt = time;
      // The original shows to the left of a line that sweeps to and fro.
      const divide = Math.round(width * (0.3 + 0.2 * Math.sin(time)));
      gpu.copy(filtered, shown);
      gpu.copy(picture.region([0, 0], [divide, height]), shown.region([0, 0], [divide, height]));
      gpu.present(shown, canvas);
    },
    dispose: () => disposeAll(filters, picture, shown),
  };
}
