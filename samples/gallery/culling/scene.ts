import { flagVisible, writeDrawArguments } from '../../culling/culling.kernel.js';
import { DOT_VERTICES } from '../drawing/layer.js';
import { paint } from '../drawing/paint.js';
import { slider } from '../shell/controls.js';
import type { Scene, Stage } from '../shell/sample.js';
import { GraphView } from './graph-view.js';
import { createCulling, DEFAULTS } from './simulation.js';

export const kernels = [flagVisible, writeDrawArguments];

const settings = { ...DEFAULTS };
export const controls = [
  slider('Field of view', settings, 'degrees', [10, 160, 1]),
  slider('Far plane', settings, 'far', [0.4, 2.4, 0.1]),
];

export async function start(stage: Stage): Promise<Scene> {
  const count = stage.scaled(200_000);
  const culling = await createCulling(stage.gpu, count, DOT_VERTICES, settings);
  const { positions, visible, drawArguments } = culling;
  const radius = 2.2 / Math.sqrt(count);
  const scene = paint(stage, culling, `${count.toLocaleString('en')} instances`, [
    { shape: 'points', positions, tints: positions, palette: { base: [0.2, 0.27, 0.5], y: [0.2, 0.6, 0.9] }, radius },
    {
      shape: 'dots',
      positions: visible,
      tints: visible,
      palette: { base: [0.9, 0.5, 0.12], y: [0.3, 1.6, 0.8] },
      radius: 1.6 * radius,
      drawArguments,
    },
  ]);
  const view = new GraphView(culling.graph);
  return {
    ...scene,
    panel: view.element,
    otherThreads: { writeDrawArguments: drawArguments.length },
    async draw(camera, isPaused) {
      if (isPaused) culling.step(0);
      await scene.draw(camera, isPaused);
      await view.refresh();
    },
  };
}
