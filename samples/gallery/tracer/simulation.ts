import { cos, distance, vec2i, vec3f, type Buffer, type Device, type Image } from 'typekernel';
import { disposeAll } from '../simulation.js';
import { Bvh, Sphere } from './geometry.js';
import type { Material } from './materials.js';
import { develop, Nodes, Spheres, trace, type Camera } from './tracer.kernel.js';

const GROUND = -0.5;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

function marble(k: number): Material {
  const color = cos(vec3f(0, 2, 4).add(k * k))
    .mul(0.42)
    .add(0.5);
  if (k % 11 === 3) return { kind: 'lamp', color: color.mul(5) };
  if (k % 7 === 0) return { kind: 'glass', color: vec3f(0.97), index: 1.5 };
  return k % 4 === 1 ? { kind: 'metal', color, roughness: 0.25 } : { kind: 'matte', color };
}

/** Three large balls among a spiral of marbles, on a ground that is a sphere too. */
export function createWorld(): Bvh {
  const ground = new Sphere(vec3f(0, GROUND - 100, 0), 100, { kind: 'matte', color: vec3f(0.45) });
  const resting = (angle: number, reach: number, radius: number, material: Material): Sphere => {
    const height = ground.centre.y + Math.sqrt((ground.radius + radius) ** 2 - reach ** 2);
    return new Sphere(vec3f(reach * Math.cos(angle), height, reach * Math.sin(angle)), radius, material);
  };
  return Bvh.of([
    ground,
    resting(0.2, 0.75, 0.55, { kind: 'metal', color: vec3f(0.9, 0.75, 0.5), roughness: 0.02 }),
    resting(2.3, 0.75, 0.55, { kind: 'glass', color: vec3f(0.97), index: 1.5 }),
    resting(4.4, 0.75, 0.55, { kind: 'matte', color: vec3f(0.75, 0.12, 0.1) }),
    ...Array.from({ length: 120 }, (_, k) => resting(k * GOLDEN_ANGLE, 0.3 * Math.sqrt(k + 22), 0.12, marble(k))),
  ]);
}

export interface Tracer {
  /** Each pixel's mean, row by row. */
  readonly light: Buffer<vec3f>;
  /** Adds a path to each pixel. Once the camera has changed, the mean starts again. */
  step(camera: Camera): void;
  develop(): Image<'rgba8unorm'>;
  dispose(): void;
}

export function createTracer(gpu: Device, world: Bvh, size: readonly [width: number, height: number]): Tracer {
  const spheres = gpu.buffer(Spheres, world.spheres);
  const nodes = gpu.buffer(Nodes, world.nodes);
  const light = gpu.buffer(vec3f, size[0] * size[1]);
  const picture = gpu.image('rgba8unorm', size);
  let [frame, paths] = [0, 0];
  let last: Camera | undefined;

  return {
    light,
    step(camera) {
      paths = last?.focalLength === camera.focalLength && distance(camera.eye, last.eye) === 0 ? paths + 1 : 1;
      last = camera;
      gpu.run(trace, { threads: size }, spheres, nodes, camera, vec2i(...size), frame++, 1 / paths, light);
    },
    develop() {
      gpu.run(develop, { threads: size }, light, picture);
      return picture;
    },
    dispose: () => disposeAll(spheres, nodes, light, picture),
  };
}
