import { dot, normalize, randomFloat, reflect, refract, vec3f, type f32, type Random } from 'typekernel';

export type Material =
  | { kind: 'matte'; color: vec3f }
  | { kind: 'metal'; color: vec3f; roughness: f32 }
  | { kind: 'glass'; color: vec3f; index: f32 }
  | { kind: 'lamp'; color: vec3f };

function randomDirection(random: Random): vec3f {
  const [z, angle] = [2 * randomFloat(random) - 1, 2 * Math.PI * randomFloat(random)];
  const radius = Math.sqrt(1 - z * z);
  return vec3f(radius * Math.cos(angle), radius * Math.sin(angle), z);
}

function throughGlass(incoming: vec3f, normal: vec3f, index: f32, random: Random): vec3f {
  const isInside = dot(incoming, normal) > 0;
  const [facing, ratio] = isInside ? [normal.neg(), index] : [normal, 1 / index];
  const cosine = -dot(incoming, facing);
  // Schlick's approximation of the part that is reflected.
  const headOn = ((1 - ratio) / (1 + ratio)) ** 2;
  const reflectance = headOn + (1 - headOn) * (1 - cosine) ** 5;
  const isTrapped = ratio ** 2 * (1 - cosine ** 2) > 1;
  return isTrapped || randomFloat(random) < reflectance ? reflect(incoming, facing) : refract(incoming, facing, ratio);
}

/** Where a path goes on from a surface, unless it ends there. The normal points outwards. */
export function scatter(material: Material, incoming: vec3f, normal: vec3f, random: Random): vec3f | null {
  switch (material.kind) {
    case 'matte':
      return normalize(normal.add(randomDirection(random).mul(0.999)));
    case 'metal': {
      const direction = reflect(incoming, normal).add(randomDirection(random).mul(material.roughness));
      return dot(direction, normal) > 0 ? normalize(direction) : null;
    }
    case 'glass':
      return throughGlass(incoming, normal, material.index, random);
    case 'lamp':
      return null;
  }
}
