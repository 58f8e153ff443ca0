import type { Scene, Stage } from '../shell/sample.js';
import type { Simulation } from '../simulation.js';
import { canvasPainter } from './canvas.js';
import type { Layer, Painter } from './layer.js';
import { webgl2Painter } from './webgl2.js';
import { webgpuPainter } from './webgpu.js';

function painterFor({ gpu, canvas }: Stage, layers: readonly Layer[]): Painter {
  if (gpu.backend === 'webgpu') return webgpuPainter(gpu.raw as GPUDevice, canvas, layers);
  if (gpu.backend === 'webgl2') return webgl2Painter(gpu.raw as WebGL2RenderingContext, layers);
  return canvasPainter(canvas, layers);
}

/** A scene that draws a simulation's buffers. What a painter allocates goes with the stage's device. */
export function paint(stage: Stage, simulation: Simulation, caption: string, layers: readonly Layer[]): Scene {
  const { canvas } = stage;
  const painter = painterFor(stage, layers);
  return {
    canvas,
    caption,
    threads: simulation.positions.length,
    step: (dt) => simulation.step(dt),
    draw(camera) {
      const { width, height } = camera;
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      painter(camera);
    },
    dispose: () => simulation.dispose(),
  };
}
