import { vec2i, vec3f, type Buffer, type Device } from 'typekernel';
import { disposeAll, type Simulation } from '../simulation.js';
import { Knot, relax, shade, type Weave } from './cloth.kernel.js';

export interface Cloth extends Simulation {
  readonly positions: Buffer<Knot>;
  readonly colors: Buffer<vec3f>;
  readonly weave: Weave;
}

export const DEFAULTS = { wind: 5, gusts: 1 };

/** A flag, held along its first column. */
export async function createCloth(gpu: Device, columns: number, rows: number, settings = DEFAULTS): Promise<Cloth> {
  const weave = { size: vec2i(columns, rows), spacing: 3 / columns };
  const threads = columns * rows;
  const flat = Array.from({ length: threads }, (_, id) => ({
    pos: vec3f((id % columns) - columns / 2, Math.floor(id / columns) - 0.4 * rows, 0).mul(weave.spacing),
    vel: vec3f(0),
  }));
  const knots = gpu.buffer(Knot, flat);
  const colors = gpu.buffer(vec3f, threads);
  let [time, seconds] = [0, 0];

  const frame = await gpu.graph((graph) => {
    const spare = graph.transient(Knot, threads);
    const wind = graph.input(() =>
      vec3f(settings.wind, 0.4, settings.gusts * (1.2 * Math.sin(2.3 * time) + 0.8 * Math.sin(5.9 * time))),
    );
    // A pull travels one knot in a step, so a finer cloth takes more steps.
    const pairs = Math.ceil(columns / 2);
    const dt = graph.input(() => seconds / (2 * pairs));
    for (let pair = 0; pair < pairs; pair++) {
      graph.run(relax, { threads }, knots, spare, weave, wind, dt);
      graph.run(relax, { threads }, spare, knots, weave, wind, dt);
    }
    graph.run(shade, { threads }, knots, colors, weave);
  });

  return {
    positions: knots,
    colors,
    weave,
    step(dt) {
      // Longer steps would stretch the cloth, so a slow machine shows it in slow motion.
      seconds = Math.min(dt, 1 / 60);
      time += seconds;
      frame.run();
    },
    dispose: () => disposeAll(frame, knots, colors),
  };
}
