import { gridTriangles } from '../drawing/layer.js';
import { paint } from '../drawing/paint.js';
import { slider } from '../shell/controls.js';
import type { Scene, Stage } from '../shell/sample.js';
import { relax, shade } from './cloth.kernel.js';
import { createCloth, DEFAULTS } from './simulation.js';

export const kernels = [relax, shade];

const settings = { ...DEFAULTS };
export const controls = [
  slider('Wind', settings, 'wind', [0, 7, 0.5]),
  slider('Gusts', settings, 'gusts', [0, 2, 0.1]),
];

export async function start(stage: Stage): Promise<Scene> {
  const rows = Math.ceil(Math.sqrt(stage.scaled(48 ** 2)));
  const columns = Math.ceil(1.5 * rows);
  const cloth = await createCloth(stage.gpu, columns, rows, settings);
  return paint(stage, cloth, `${columns} × ${rows} knots`, [
    {
      shape: gridTriangles(columns, rows),
      positions: cloth.positions,
      tints: cloth.colors,
      palette: { x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1] },
    },
  ]);
}
