import { focalLength } from '../drawing/camera.js';
import { element } from '../shell/dom.js';
import type { Scene, Stage } from '../shell/sample.js';
import { createTracer, createWorld } from './simulation.js';
import { Camera, develop, trace } from './tracer.kernel.js';

export const kernels = [trace, develop];

export function start({ gpu, scaled }: Stage): Scene {
  const height = Math.ceil(Math.sqrt(scaled(600 ** 2)));
  const width = Math.ceil(1.5 * height);
  const world = createWorld();
  const tracer = createTracer(gpu, world, [width, height]);
  const canvas = element('canvas', { width, height });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  let camera: Camera | undefined;

  return {
    canvas,
    caption: `${width} × ${height} paths a frame, among ${world.spheres.length} spheres`,
    step: () => camera && tracer.step(camera),
    async draw({ eye }) {
      // The eye stays above the ground.
      camera = new Camera(eye.with({ y: Math.max(eye.y, 0) }), focalLength({ eye, width, height }));
      const texels = await tracer.develop().read();
      context.putImageData(new ImageData(new Uint8ClampedArray(texels.buffer), width), 0, 0);
    },
    dispose: () => tracer.dispose(),
  };
}
