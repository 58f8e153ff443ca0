import type { Image } from 'typekernel';
import { blur, grayscale } from '../../images/images.kernel.js';
import { element, labelled } from '../shell/dom.js';
import type { Scene, Stage } from '../shell/sample.js';
import { disposeAll } from '../simulation.js';
import { expose, measure, meter } from './exposure.kernel.js';
import { paintLandscape } from './landscape.kernel.js';
import { createFilters } from './simulation.js';

export const kernels = [measure, meter, expose, grayscale, blur, paintLandscape];

/** Kept outside the scene, so that they outlast a change of backend. */
let ownPicture: ImageBitmap | undefined;
const controls = {
  file: element('input', { type: 'file', accept: 'image/*' }),
  exposure: element('input', { type: 'checkbox', checked: true }),
  grayscale: element('input', { type: 'checkbox' }),
  blur: element('input', { type: 'range', max: '8', value: '0' }),
};

/** Every backend's images can be this wide. */
const LONGEST_SIDE = 2048;

async function loadPicture({ gpu, scaled }: Stage): Promise<Image<'rgba8unorm'>> {
  if (ownPicture) {
    const { width, height } = ownPicture;
    const shrink = Math.min(LONGEST_SIDE / Math.max(width, height), Math.sqrt(scaled(1.5e6) / (width * height)), 1);
    const [resizeWidth, resizeHeight] = [width, height].map((side) => Math.max(Math.round(side * shrink), 1));
    const shrunk = await createImageBitmap(ownPicture, { resizeWidth, resizeHeight, resizeQuality: 'high' });
    const picture = gpu.image('rgba8unorm', shrunk);
    shrunk.close();
    return picture;
  }
  const height = Math.ceil(Math.sqrt(scaled(1000 ** 2)));
  const size = [Math.ceil(1.5 * height), height] as const;
  const picture = gpu.image('rgba8unorm', size);
  gpu.run(paintLandscape, { threads: size }, picture);
  return picture;
}

function histogramView(bins: Uint32Array): HTMLElement {
  const tallest = Math.max(...bins, 1);
  const bars = Array.from(bins, (count) => element('span', { style: `height: ${(100 * count) / tallest}%` }));
  return element('div', { className: 'histogram', role: 'img', ariaLabel: 'Histogram of the brightness' }, ...bars);
}

export async function start(stage: Stage): Promise<Scene> {
  const { gpu, canvas } = stage;
  const picture = await loadPicture(stage);
  const { width, height } = picture;
  const filters = createFilters(gpu, picture);
  const shown = gpu.image('rgba8unorm', [width, height]);
  let [filtered, time] = [picture, 0];

  const notice = element('p', { className: 'problem', role: 'alert' });
  controls.file.onchange = async () => {
    const file = controls.file.files?.[0];
    if (!file) return;
    try {
      ownPicture = await createImageBitmap(file);
      stage.restart();
    } catch {
      notice.textContent = `${file.name} is not a picture that this browser can read.`;
    }
  };

  return {
    canvas,
    caption: `${width} × ${height} pixels`,
    panel: element(
      'div',
      { className: 'controls' },
      labelled('Your picture', controls.file),
      labelled('Auto-exposure', controls.exposure),
      labelled('Grayscale', controls.grayscale),
      labelled('Blur', controls.blur),
      histogramView(await filters.bins.read()),
      notice,
    ),
    step(dt) {
      const { exposure, grayscale, blur } = controls;
      filtered = filters.step(dt, {
        exposure: exposure.checked,
        grayscale: grayscale.checked,
        blur: blur.valueAsNumber,
      });
      time += dt;
    },
    draw() {
      // The original shows to the left of a line that sweeps to and fro.
      const divide = Math.round(width * (0.3 + 0.2 * Math.sin(time)));
      gpu.copy(filtered, shown);
      gpu.copy(picture.region([0, 0], [divide, height]), shown.region([0, 0], [divide, height]));
      gpu.present(shown, canvas);
    },
    dispose: () => disposeAll(filters, picture, shown),
  };
}
