import { dot, max, min, type f32, type i32, type vec3f } from 'typekernel';
import type { Material } from './materials.js';

/** Nearer hits are the surface that the ray has just left. */
const NEAREST = 1e-3;

export class Ray {
  constructor(
    readonly origin: vec3f,
    /** Of length 1. */
    readonly direction: vec3f,
  ) {}

  at(distance: f32): vec3f {
    return this.origin.add(this.direction.mul(distance));
  }
}

export class Sphere {
  constructor(
    readonly centre: vec3f,
    readonly radius: f32,
    readonly material: Material,
  ) {}

  get bounds(): Box {
    return new Box(this.centre.sub(this.radius), this.centre.add(this.radius));
  }

  /** How far along the ray its surface is. */
  intersect(ray: Ray): f32 | null {
    const middle = dot(this.centre.sub(ray.origin), ray.direction);
    const offset = ray.at(middle).sub(this.centre);
    const halfChordSquared = this.radius ** 2 - dot(offset, offset);
    if (halfChordSquared < 0) return null;
    const halfChord = Math.sqrt(halfChordSquared);
    return [middle - halfChord, middle + halfChord].find((distance) => distance > NEAREST) ?? null;
  }
}

export class Box {
  constructor(
    readonly low: vec3f,
    readonly high: vec3f,
  ) {}

  union(other: Box): Box {
    return new Box(min(this.low, other.low), max(this.high, other.high));
  }

  isHitBy({ origin, direction }: Ray, within: f32): boolean {
    const [a, b] = [this.low, this.high].map((corner) => corner.sub(origin).div(direction));
    const [near, far] = [min(a, b), max(a, b)];
    return Math.max(near.x, near.y, near.z, 0) <= Math.min(far.x, far.y, far.z, within);
  }
}

export type BvhNode =
  { kind: 'branch'; bounds: Box; left: i32; right: i32 } | { kind: 'leaf'; bounds: Box; sphere: i32 };

export interface Hit {
  distance: f32;
  sphere: i32;
}

/** Spheres in a bounding volume hierarchy, whose root is the first node. */
export class Bvh {
  constructor(
    readonly spheres: readonly Sphere[],
    readonly nodes: readonly BvhNode[],
  ) {}

  /** Halves the spheres along their longest side, again and again. It runs on the host. */
  static of(spheres: readonly Sphere[]): Bvh {
    const nodes: BvhNode[] = [];
    const add = (members: number[]): number => {
      const index = nodes.length++;
      const bounds = members.map((k) => spheres[k].bounds).reduce((all, box) => all.union(box));
      const { x, y, z } = bounds.high.sub(bounds.low);
      const axis = [x, y, z].indexOf(Math.max(x, y, z));
      members.sort((a, b) => spheres[a].centre[axis] - spheres[b].centre[axis]);
      const half = members.length >> 1;
      nodes[index] =
        half === 0
          ? { kind: 'leaf', bounds, sphere: members[0] }
          : { kind: 'branch', bounds, left: add(members.slice(0, half)), right: add(members.slice(half)) };
      return index;
    };
    add([...spheres.keys()]);
    return new Bvh(spheres, nodes);
  }

  nearestHit(ray: Ray): Hit | null {
    let nearest: Hit | null = null;
    const open = [0];
    while (open.length > 0) {
      const node = this.nodes[open.pop()!];
      const within: f32 = nearest?.distance ?? Infinity;
      if (!node.bounds.isHitBy(ray, within)) continue;
      if (node.kind === 'branch') {
        open.push(node.left, node.right);
        continue;
      }
      const distance = this.spheres[node.sphere].intersect(ray);
      if (distance !== null && distance < within) nearest = { distance, sphere: node.sphere };
    }
    return nearest;
  }
}
