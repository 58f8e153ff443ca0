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

function loadPicture({ gpu, scaled }: Stage): Image<'rgba8unorm'> {
  if (ownPicture) return gpu.image('rgba8unorm', ownPicture);
  const height = Math.ceil(Math.sqrt(scaled(1000 ** 2)));
  const size = [Math.ceil(1.5 * height), height] as const;
  const picture = gpu.image('rgba8unorm', size);
  gpu.run(paintLandscape, { threads: size }, picture);
  return picture;
}

/** Shrinks a photograph to what every backend's images can hold. */
async function openPicture(file: File): Promise<ImageBitmap> {
  const whole = await createImageBitmap(file);
  const shrink = Math.min(2048 / Math.max(whole.width, whole.height), 1);
  const [resizeWidth, resizeHeight] = [whole.width, whole.height].map((side) => Math.ceil(side * shrink));
  return createImageBitmap(whole, { resizeWidth, resizeHeight, resizeQuality: 'high' });
}

function histogramView(bins: Uint32Array): HTMLElement {
  const tallest = Math.max(...bins);
  const bars = Array.from(bins, (count) => element('span', { style: `height: ${(100 * count) / tallest}%` }));
  return element('div', { className: 'histogram', role: 'img', ariaLabel: 'Histogram of the brightness' }, ...bars);
}

export async function start(stage: Stage): Promise<Scene> {
  const picture = loadPicture(stage);
  const { width, height } = picture;
  const filters = createFilters(stage.gpu, picture);
  const canvas = element('canvas', { width, height });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const imageData = async (image: typeof picture): Promise<ImageData> =>
    new ImageData(new Uint8ClampedArray((await image.read()).buffer), width);
  const original = await imageData(picture);
  let [filtered, time] = [picture, 0];

  const notice = element('p', { className: 'problem', role: 'alert' });
  controls.file.onchange = async () => {
    const file = controls.file.files?.[0];
    if (!file) return;
    try {
      ownPicture = await openPicture(file);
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
    async draw() {
      // The original shows to the left of a line that sweeps to and fro.
      const divide = Math.round(width * (0.3 + 0.2 * Math.sin(time)));
      context.putImageData(await imageData(filtered), 0, 0);
      context.putImageData(original, 0, 0, 0, 0, divide, height);
    },
    dispose: () => disposeAll(filters, picture),
  };
}
