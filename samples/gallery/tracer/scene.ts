import { focalLength } from '../drawing/camera.js';
import type { Scene, Stage } from '../shell/sample.js';
import { createTracer, createWorld } from './simulation.js';
import { Camera, develop, trace } from './tracer.kernel.js';

export const kernels = [trace, develop];

export function start({ gpu, canvas, scaled }: Stage): Scene {
  const height = Math.ceil(Math.sqrt(scaled(600 ** 2)));
  const width = Math.ceil(1.5 * height);
  const world = createWorld();
  const tracer = createTracer(gpu, world, [width, height]);
  let camera: Camera | undefined;

  return {
    canvas,
    caption: `${width} × ${height} paths a frame, among ${world.spheres.length} spheres`,
    step: () => camera && tracer.step(camera),
    draw({ eye }) {
      // The eye stays above the ground.
      camera = new Camera(eye.with({ y: Math.max(eye.y, 0) }), focalLength({ eye, width, height }));
      gpu.present(tracer.develop(), canvas);
    },
    dispose: () => tracer.dispose(),
  };
}
