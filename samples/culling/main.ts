import { createRandom, f32, randomInt, u32, vec3f, vec4f, type Device } from 'typekernel';
import { scan } from 'typekernel/primitives';
import { check } from '../check.js';
import { flagVisible, measureVisible, packVisible, writeDrawArguments } from './culling.kernel.js';

const VERTICES = 36;
const EYE = vec3f(0, 0.5, 0);
const FRUSTUM = [
  vec4f(0.8, 0, 0.6, 0),
  vec4f(-0.8, 0, 0.6, 0),
  vec4f(0, 0.8, 0.6, 0),
  vec4f(0, -0.8, 0.6, 0),
  vec4f(0, 0, 1, -1),
  vec4f(0, 0, -1, 400),
];

/** Whole centres, and radii of an odd number of tenths, so that rounding never decides whether a sphere is visible. */
function scatterSpheres(count: number): Float32Array {
  const random = createRandom(1);
  return Float32Array.from({ length: count * 4 }, (_, i) =>
    i % 4 < 3 ? randomInt(random, 1001) - 500 : randomInt(random, 20) / 5 + 0.1,
  );
}

/** Records one frame's culling. A replay is one submit, and the host never learns how many instances are visible. */
export async function buildCulling(gpu: Device, count: number): Promise<{ run(): void; check(): Promise<number> }> {
  const numbers = scatterSpheres(count);
  const spheres = gpu.buffer(vec4f, numbers);
  const visibleIds = gpu.buffer(u32, count);
  const sizes = gpu.buffer(f32, count);
  const draw = gpu.buffer(u32, 4);

  const frame = await gpu.graph((graph) => {
    const flags = graph.transient(u32, count);
    const ends = graph.transient(u32, count);
    const visibleCount = ends.subarray(count - 1);
    graph.run(flagVisible, { threads: count }, spheres, FRUSTUM, flags);
    scan(graph, flags, ends, { inclusive: true });
    graph.run(packVisible, { threads: count }, flags, ends, visibleIds);
    graph.run(writeDrawArguments, { threads: draw.length }, visibleCount, VERTICES, draw);
    graph.run(measureVisible, { threads: visibleCount }, visibleIds, spheres, EYE, sizes);
  });

  return {
    run: () => frame.run(),
    async check() {
      const at = (id: number, axis: number): number => numbers[4 * id + axis];
      const isInside = (id: number, { x, y, z, w }: vec4f): boolean =>
        x * at(id, 0) + y * at(id, 1) + z * at(id, 2) + w >= -at(id, 3);
      const sizeOf = (id: number): number =>
        at(id, 3) / Math.hypot(at(id, 0) - EYE.x, at(id, 1) - EYE.y, at(id, 2) - EYE.z);
      const ids = Array.from({ length: count }, (_, id) => id).filter((id) =>
        FRUSTUM.every((plane) => isInside(id, plane)),
      );
      check('draw arguments', await draw.read(), [VERTICES, ids.length, 0, 0]);
      check('visible ids', await visibleIds.read(0, ids.length), ids);
      check('sizes', await sizes.read(0, ids.length + 1), [...ids.map(sizeOf), 0], 1e-6);
      return ids.length;
    },
  };
}

export async function cullInstances(gpu: Device): Promise<string> {
  const count = 1_000_000;
  const culling = await buildCulling(gpu, count);
  culling.run();
  return `found ${await culling.check()} of ${count} instances visible, and wrote the draw arguments for them`;
}
