// The two particle steps, as GLSL for the hand-written and three.js versions, and as plain JavaScript to check them all.
import { vec3f } from 'typekernel';
import { advanced, type Particle } from '../../samples/particles/particles.kernel.js';

export const [WIDTH, HEIGHT] = [1000, 500];
export const COUNT = WIDTH * HEIGHT;
export const DT = 1 / 64;
export const GRAVITY = -9.75;

export type Step = 'fall' | 'curl';

const CURL = `
uint permute(uint s) { uint w = ((s >> ((s >> 28) + 4u)) ^ s) * 277803737u; return (w >> 22) ^ w; }
uint hash(uint x) { return permute(x * 747796405u + 0x2c564b05u); }
float draw(inout uint state, uint increment) {
  state = state * 747796405u + increment;
  return float(permute(state) >> 8) / 16777216.0;
}
vec3 gradient(uint bits) { return vec3(uvec3(bits, bits >> 3, bits >> 6) & 7u) * 0.25 - 0.875; }
vec3 curlAt(vec3 point) {
  vec3 origin = floor(point), t = point - origin, bump = t * (t - 1.0), curl = vec3(0);
  vec3 faded = t * t * t * (t * (t * 6.0 - 15.0) + 10.0), slope = bump * bump * 30.0;
  for (int corner = 0; corner < 8; corner++) {
    ivec3 offset = ivec3(corner & 1, (corner >> 1) & 1, corner >> 2);
    uvec3 cell = uvec3(ivec3(origin) + offset);
    vec3 side = vec3(offset) * 2.0 - 1.0, w = side * (faded - 0.5) + 0.5, to = t - vec3(offset);
    uint bits = hash(cell.x * 0x1e3779b1u + cell.y * 0x45d9f3b5u + cell.z * 0x27d4eb2fu);
    vec3 a = gradient(bits), b = gradient(bits >> 9), c = gradient(bits >> 18);
    curl += cross(side * slope * w.yzx * w.zxy, vec3(dot(a, to), dot(b, to), dot(c, to)));
    curl += vec3(c.y - b.z, a.z - c.x, b.x - a.y) * (w.x * w.y * w.z);
  }
  return curl;
}
void advance(int id, inout vec3 pos, inout vec3 vel, inout float life) {
  if (life <= 0.0) {
    uint key = hash(uint(id)), state = hash(hash(uint(frame)) + key * 747796405u), increment = key | 1u;
    pos.x = draw(state, increment);
    pos.y = draw(state, increment);
    pos.z = draw(state, increment);
    pos = pos * 8.0 - 4.0;
    vel = vec3(0);
    life = draw(state, increment);
  } else {
    vel = mix(vel, curlAt(pos), 4.0 * dt);
    pos += vel * dt;
    life -= dt;
  }
}`;

const FALL = `
void advance(int id, inout vec3 pos, inout vec3 vel, inout float life) {
  vel += gravity * dt;
  pos += vel * dt;
  if (pos.y < 0.0) vel.y = -vel.y;
  life -= dt;
}`;

/** Declares the uniforms `frame`, `dt` and `gravity`, and the function `advance`. */
export const glslOf = (work: Step): string =>
  `uniform int frame;\nuniform float dt;\nuniform vec3 gravity;${work === 'curl' ? CURL : FALL}`;

/** A particle is eight floats: position, padding, velocity, life. */
export function initialParticles(): Float32Array {
  let seed = 1;
  // Few bits, so that the falling particles' arithmetic is exact, and no bounce hangs on a rounding.
  const random = (): number => ((seed = (seed * 48271) % 2147483647) % 1024) / 256;
  return Float32Array.from({ length: 8 * COUNT }, (_, k) =>
    k % 8 === 3 ? 0 : k % 8 === 7 ? random() / 4 : random() - 1,
  );
}

function fallen({ pos, vel, life }: Particle): Particle {
  const faster = vel.add(vec3f(0, GRAVITY * DT, 0));
  const moved = pos.add(faster.mul(DT));
  return { pos: moved, vel: moved.y < 0 ? faster.with({ y: -faster.y }) : faster, life: life - DT };
}

/** Throws unless some hundreds of the particles are where that many steps take them. */
export function check(work: Step, before: Float32Array, after: Float32Array, steps: number): void {
  for (let id = COUNT - 1; id >= 0; id -= 997) {
    const [x, y, z, , vx, vy, vz, life] = before.subarray(8 * id);
    let p: Particle = { pos: vec3f(x, y, z), vel: vec3f(vx, vy, vz), life };
    for (let frame = 0; frame < steps; frame++) p = work === 'curl' ? advanced(p, id, frame, DT) : fallen(p);
    [p.pos.x, p.pos.y, p.pos.z, 0, p.vel.x, p.vel.y, p.vel.z, p.life].forEach((right, k) => {
      const got = after[8 * id + k];
      if (k !== 3 && !(Math.abs(got - right) < 1e-3))
        throw new Error(`Float ${k} of particle ${id} is ${got}, not ${right}`);
    });
  }
}

// Where textures hold four floats, a particle is two texels: position, and velocity with life.
export const half = (particles: Float32Array, which: number): Float32Array =>
  Float32Array.from({ length: 4 * COUNT }, (_, k) => particles[8 * (k >> 2) + 4 * which + (k & 3)]);
export const joined = (halves: ArrayLike<number>[]): Float32Array =>
  Float32Array.from({ length: 8 * COUNT }, (_, k) => halves[(k >> 2) & 1][4 * (k >> 3) + (k & 3)]);
