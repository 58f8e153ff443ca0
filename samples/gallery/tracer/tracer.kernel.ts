import {
  createRandom,
  cross,
  globalId,
  kernel,
  mix,
  normalize,
  randomFloat,
  smoothstep,
  sqrt,
  struct,
  vec2f,
  vec3f,
  vec4f,
  type f32,
  type Image2D,
  type Random,
  type u32,
  type vec2i,
} from 'typekernel';
import { Bvh, Ray, type BvhNode, type Sphere } from './geometry.js';
import { scatter } from './materials.js';

export const Spheres = struct<Sphere>();
export const Nodes = struct<BvhNode>();

const MOST_BOUNCES = 8;

/** A pinhole at `eye` that looks at the origin. */
export class Camera {
  constructor(
    readonly eye: vec3f,
    /** In pixels. */
    readonly focalLength: f32,
  ) {}

  rayThrough(pixel: vec2i, size: vec2i, random: Random): Ray {
    const jitter = vec2f(randomFloat(random), randomFloat(random));
    const { x, y } = vec2f(pixel).add(jitter).sub(vec2f(size).div(2)).div(this.focalLength);
    const ahead = normalize(this.eye.neg());
    const right = normalize(cross(ahead, vec3f(0, 1, 0)));
    return new Ray(this.eye, normalize(ahead.add(right.mul(x)).add(cross(ahead, right).mul(y))));
  }
}

const sky = ({ y }: vec3f): vec3f => mix(vec3f(0.9, 0.6, 0.45), vec3f(0.2, 0.35, 0.7), smoothstep(-0.1, 0.5, y));

/** The light that one random path brings back along a ray. */
export function radiance(world: Bvh, ray: Ray, random: Random): vec3f {
  let throughput = vec3f(1);
  for (let bounce = 0; bounce < MOST_BOUNCES; bounce++) {
    const hit = world.nearestHit(ray);
    if (!hit) return throughput.mul(sky(ray.direction));
    const { centre, material } = world.spheres[hit.sphere];
    throughput = throughput.mul(material.color);
    if (material.kind === 'lamp') return throughput;
    const point = ray.at(hit.distance);
    const direction = scatter(material, ray.direction, normalize(point.sub(centre)), random);
    if (!direction) break;
    ray = new Ray(point, direction);
  }
  return vec3f(0);
}

/** Follows one path from each pixel, and gives it that weight in the pixel's running mean. */
export const trace = kernel(
  { arrayCapacity: 16 },
  (
    spheres: readonly Sphere[],
    nodes: readonly BvhNode[],
    camera: Camera,
    size: vec2i,
    frame: u32,
    weight: f32,
    light: vec3f[],
  ) => {
    const index = globalId.y * size.x + globalId.x;
    const random = createRandom(frame, index);
    const path = radiance(new Bvh(spheres, nodes), camera.rayThrough(globalId.xy, size, random), random);
    light[index] = mix(light[index], path, weight);
  },
);

export const develop = kernel((light: readonly vec3f[], picture: Image2D<'rgba8unorm'>) => {
  picture.store(globalId.xy, vec4f(sqrt(light[globalId.y * picture.size.x + globalId.x]), 1));
});
