import { focalLength } from '../drawing/camera.js';
import { slider } from '../shell/controls.js';
import type { Scene, Stage } from '../shell/sample.js';
import { createTracer, createWorld } from './simulation.js';
import { Camera, develop, trace } from './tracer.kernel.js';

export const kernels = [trace, develop];

const settings = { zoom: 1 };
export const controls = [slider('Zoom', settings, 'zoom', [0.5, 4, 0.1])];

export function start({ gpu, canvas, scaled }: Stage): Scene {
  const height = Math.ceil(Math.sqrt(scaled(600 ** 2)));
  const width = Math.ceil(1.5 * height);
  const world = createWorld();
  const tracer = createTracer(gpu, world, [width, height]);

  return {
    canvas,
    caption: `${width} × ${height} paths a frame, among ${world.spheres.length} spheres`,
    threads: width * height,
    // Nothing moves. Each picture that is drawn has one more path in every pixel.
    step() {},
    draw({ eye }) {
      // The eye stays above the ground.
      tracer.step(new Camera(eye.with({ y: Math.max(eye.y, 0) }), settings.zoom * focalLength({ eye, width, height })));
      gpu.present(tracer.develop(), canvas);
    },
    dispose: () => tracer.dispose(),
  };
}
