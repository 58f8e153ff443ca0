import {
  createRandom,
  cross,
  perlinNoise2D,
  randomFloat,
  u32,
  vec2f,
  vec3f,
  vec4f,
  type Buffer,
  type Device,
  type Graph,
} from 'typekernel';
import { compact } from 'typekernel/primitives';
import { flagVisible, writeDrawArguments } from '../../culling/culling.kernel.js';
import { disposeAll, type Simulation } from '../simulation.js';

/** Spheres on a round patch of hills. */
function placeSphere(id: number): vec4f {
  const random = createRandom(1, id);
  const angle = 2 * Math.PI * randomFloat(random);
  const ground = vec2f(Math.cos(angle), Math.sin(angle)).mul(2.2 * Math.sqrt(randomFloat(random)));
  return vec4f(ground.x, 0.45 * perlinNoise2D(ground.mul(1.3)), ground.y, 0.01);
}

export const DEFAULTS = { degrees: 74, far: 1.7 };

/** The six planes of a camera that stands at the origin and has turned by `heading`. */
export function frustumAt(heading: number, { degrees, far } = DEFAULTS): vec4f[] {
  const half = (degrees * Math.PI) / 360;
  const ahead = vec3f(Math.cos(heading), 0, Math.sin(heading));
  const up = vec3f(0, 1, 0);
  const right = cross(ahead, up);
  const sides = [right, right.neg(), up, up.neg()].map((side) =>
    vec4f(side.mul(Math.cos(half)).add(ahead.mul(Math.sin(half))), 0),
  );
  return [...sides, vec4f(ahead, -0.2), vec4f(ahead.neg(), far)];
}

export interface Culling extends Simulation {
  readonly positions: Buffer<vec4f>;
  /** The visible spheres come first. Only `drawArguments` says how many they are: the host never asks. */
  readonly visible: Buffer<vec4f>;
  readonly drawArguments: Buffer<u32>;
  readonly graph: Graph;
}

export async function createCulling(
  gpu: Device,
  count: number,
  verticesEach: number,
  settings = DEFAULTS,
): Promise<Culling> {
  const spheres = gpu.buffer(
    vec4f,
    Array.from({ length: count }, (_, id) => placeSphere(id)),
  );
  const visible = gpu.buffer(vec4f, count);
  const drawArguments = gpu.buffer(u32, 4);
  let time = 0;

  const frame = await gpu.graph((graph) => {
    const flags = graph.transient(u32, count);
    const kept = graph.transient(u32, 1);
    graph.run(
      flagVisible,
      { threads: count },
      spheres,
      graph.input(() => frustumAt(time / 2, settings)),
      flags,
    );
    compact(graph, spheres, flags, visible, kept);
    graph.run(writeDrawArguments, { threads: drawArguments.length }, kept, verticesEach, drawArguments);
  });

  return {
    positions: spheres,
    visible,
    drawArguments,
    graph: frame,
    step(dt) {
      time += dt;
      frame.run();
    },
    dispose: () => disposeAll(frame, spheres, visible, drawArguments),
  };
}
