import { checkbox, slider } from '../shell/controls.js';
import type { Scene, Stage } from '../shell/sample.js';
import { carryDye, carryVelocity, findDivergence, project, refine, relax } from './fluid.kernel.js';
import { createFluid, DEFAULTS } from './simulation.js';

export const kernels = [carryVelocity, findDivergence, refine, relax, project, carryDye];

const settings = { ...DEFAULTS, onTorus: false };
const torusControl = checkbox('As the map of a three.js material', settings, 'onTorus');
export const controls = [slider('Pressure steps', settings, 'relaxations', [0, 6, 1]), torusControl];

export async function start(stage: Stage): Promise<Scene> {
  const { gpu, canvas, scaled } = stage;
  const side = 2 ** Math.round(Math.log2(scaled(1024 ** 2)) / 2);
  const fluid = createFluid(gpu, side, settings);
  torusControl.onchange = stage.restart;
  const torus = settings.onTorus ? await (await import('./torus.js')).createTorus(stage, fluid.picture) : undefined;

  return {
    canvas,
    caption: `${side} × ${side} cells`,
    threads: side ** 2,
    isFlat: !torus,
    step: fluid.step,
    draw: torus?.draw ?? (() => gpu.present(fluid.picture, canvas)),
    dispose() {
      torus?.dispose();
      fluid.dispose();
    },
  };
}
