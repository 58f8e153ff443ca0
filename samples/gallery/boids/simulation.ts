import { createRandom, curlNoise, randomFloat, u32, vec3f, type Buffer, type Device } from 'typekernel';
import { histogram, scan, sort } from 'typekernel/primitives';
import { disposeAll, type Simulation } from '../simulation.js';
import { Boid, findCells, SIDE, steer, type Rules } from './boids.kernel.js';

export const RULES: Rules = { cohesion: 30, alignment: 6 };

function hatch(id: number): Boid {
  const random = createRandom(1, id);
  const pos = vec3f(randomFloat(random), randomFloat(random), randomFloat(random))
    .sub(0.5)
    .mul(vec3f(2.4, 1.4, 2.4));
  return { pos, vel: curlNoise(pos) };
}

export async function createFlock(
  gpu: Device,
  count: number,
  rules = RULES,
): Promise<Simulation & { positions: Buffer<Boid> }> {
  const boids = gpu.buffer(
    Boid,
    Array.from({ length: count }, (_, id) => hatch(id)),
  );
  let seconds = 0;

  const frame = await gpu.graph((graph) => {
    // One cell more than the grid has, whose start is the end of the last.
    const [counts, starts] = [graph.transient(u32, SIDE ** 3 + 1), graph.transient(u32, SIDE ** 3 + 1)];
    const cells = graph.transient(u32, count);
    const next = graph.transient(Boid, count);
    graph.run(findCells, { threads: count }, boids, cells);
    sort(graph, cells, { values: boids });
    histogram(graph, cells, counts, { min: 0, max: counts.length });
    scan(graph, counts, starts);
    graph.run(
      steer,
      { threads: count },
      boids,
      starts,
      next,
      graph.input(() => rules),
      graph.input(() => seconds),
    );
    graph.copy(next, boids);
  });

  return {
    positions: boids,
    step(dt) {
      seconds = dt;
      frame.run();
    },
    dispose: () => disposeAll(frame, boids),
  };
}
