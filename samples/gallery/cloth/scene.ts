import { gridTriangles } from '../drawing/layer.js';
import { paint } from '../drawing/paint.js';
import type { Scene, Stage } from '../shell/sample.js';
import { relax, shade } from './cloth.kernel.js';
import { createCloth } from './simulation.js';

export const kernels = [relax, shade];

export async function start(stage: Stage): Promise<Scene> {
  const rows = Math.ceil(Math.sqrt(stage.scaled(48 ** 2)));
  const columns = Math.ceil(1.5 * rows);
  const cloth = await createCloth(stage.gpu, columns, rows);
  return paint(stage, cloth, `${columns} × ${rows} knots`, [
    {
      shape: gridTriangles(columns, rows),
      positions: cloth.positions,
      tints: cloth.colors,
      palette: { x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1] },
    },
  ]);
}
