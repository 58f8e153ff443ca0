import {
  createRandom,
  curlNoise,
  globalId,
  kernel,
  mix,
  randomFloat,
  struct,
  vec3f,
  type f32,
  type i32,
  type u32,
} from 'typekernel';

export interface Particle {
  pos: vec3f;
  vel: vec3f;
  life: f32;
}
export const Particle = struct<Particle>();

function spawn(id: i32, frame: u32): Particle {
  const random = createRandom(frame, id);
  const pos = vec3f(randomFloat(random), randomFloat(random), randomFloat(random)).mul(8).sub(4);
  return { pos, vel: vec3f(0), life: randomFloat(random) };
}

export function advanced(p: Readonly<Particle>, id: i32, frame: u32, dt: f32): Particle {
  if (p.life <= 0) return spawn(id, frame);
  const vel = mix(p.vel, curlNoise(p.pos), 4 * dt);
  return { pos: p.pos.add(vel.mul(dt)), vel, life: p.life - dt };
}

export const advance = kernel((particles: Particle[], frame: u32, dt: f32) => {
  const id = globalId.x;
  particles[id] = advanced(particles[id], id, frame, dt);
});
