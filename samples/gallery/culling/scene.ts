import { flagVisible, writeDrawArguments } from '../../culling/culling.kernel.js';
import { DOT_VERTICES } from '../drawing/layer.js';
import { paint } from '../drawing/paint.js';
import type { Scene, Stage } from '../shell/sample.js';
import { GraphView } from './graph-view.js';
import { createCulling } from './simulation.js';

export const kernels = [flagVisible, writeDrawArguments];

export async function start(stage: Stage): Promise<Scene> {
  const count = stage.scaled(200_000);
  const culling = await createCulling(stage.gpu, count, DOT_VERTICES);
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
    async draw(camera) {
      await scene.draw(camera);
      await view.refresh();
    },
  };
}
