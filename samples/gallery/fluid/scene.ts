import { element, labelled } from '../shell/dom.js';
import type { Scene, Stage } from '../shell/sample.js';
import { carryDye, carryVelocity, findDivergence, project, refine, relax } from './fluid.kernel.js';
import { createFluid } from './simulation.js';

export const kernels = [carryVelocity, findDivergence, refine, relax, project, carryDye];

/** Kept outside the scene, so that it outlasts a change of backend. */
const onTorus = element('input', { type: 'checkbox' });

export async function start(stage: Stage): Promise<Scene> {
  const { gpu, canvas, scaled } = stage;
  const side = 2 ** Math.round(Math.log2(scaled(1024 ** 2)) / 2);
  const fluid = createFluid(gpu, side);
  const torus = onTorus.checked ? await (await import('./torus.js')).createTorus(stage, fluid.picture) : undefined;
  onTorus.onchange = stage.restart;

  return {
    canvas,
    caption: `${side} × ${side} cells`,
    panel: element('div', { className: 'controls' }, labelled('As the map of a three.js material', onTorus)),
    step: fluid.step,
    draw: torus?.draw ?? (() => gpu.present(fluid.picture, canvas)),
    dispose() {
      torus?.dispose();
      fluid.dispose();
    },
  };
}
